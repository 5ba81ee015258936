"""The manual names everything that a user can reach, and its links lead somewhere."""

import re

import click
import pytest
from support import CASES, ROOT, dry_run

from fonn import hosts, settings
from fonn.adapters import registry
from fonn.commands.cli import COMMANDS, cli
from fonn.engine import cleanup

PAGES = {path: path.read_text(encoding="utf-8") for path in [ROOT / "README.md", *(ROOT / "docs").rglob("*.md")]}


def page(name):
    return PAGES[ROOT / "docs" / f"{name}.md"]


def options_of(command):
    for option in command.params:
        if isinstance(option, click.Option):
            yield from (max(option.opts, key=len), *option.secondary_opts)
    for subcommand in getattr(command, "commands", {}).values():
        yield from options_of(subcommand)


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_has_a_section_with_its_options(name):
    (section,) = re.findall(rf"^## fonn {name}\n(.*?)(?=^## |\Z)", page("commands") + page("reports"), re.M | re.S)
    assert [option for option in options_of(cli.get_command(None, name)) if option not in section] == []


@pytest.mark.parametrize("name", settings.NAMES)
def test_every_setting_has_a_row(name):
    assert f"\n| `{name}` |" in page("settings")


def test_every_adapter_and_host_has_a_row():
    formats = page("any-output") + "".join(text for path, text in PAGES.items() if path.parent.name == "formats")
    assert [name for name in (*registry.CUES, *registry.REDUCERS) if f"\n| `{name}` |" not in formats] == []
    assert [name for name in hosts.NAMES if f"`{name}`" not in page("agents")] == []


def anchors(text):
    return {re.sub(r"[^\w -]", "", title).replace(" ", "-").lower() for title in re.findall(r"^#+ (.*)", text, re.M)}


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_links_lead_somewhere(path):
    for file, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", PAGES[path]):
        target = (path.parent / file).resolve() if file else path
        assert target.exists(), file
        assert not anchor or anchor in anchors(PAGES[target]), f"{file}#{anchor}"


def test_the_readmes_example_is_what_fonn_does():
    sample = (ROOT / "fonn" / "samples" / "pytest.txt").read_text(encoding="utf-8")
    examples = re.findall(r"```text\n(.*?)```", PAGES[ROOT / "README.md"], re.S)
    after = dry_run(sample, "pytest -v").text.replace("XXXXXXXX", "k3f9qh2m")
    for example, text in zip(examples, (sample, after), strict=True):
        assert [line for line in example.splitlines() if line != "…" and line not in text.splitlines()] == []


def lines_missing_from(text, example):
    known = {line.rstrip() for line in cleanup.clean_lines(text)}
    return [line for line in example.splitlines() if line.strip() != "…" and line.rstrip() not in known]


@pytest.mark.parametrize("path", sorted((ROOT / "docs" / "formats").glob("*.md")), ids=lambda path: path.name)
def test_each_before_and_after_is_real(path):
    examples = re.findall(r"<!-- case: (\S+) -->.*?```text\n(.*?)```.*?```text\n(.*?)```", PAGES[path], re.S)
    assert examples
    for case, before, after in examples:
        assert lines_missing_from((CASES / f"{case}.txt").read_bytes().decode(), before) == []
        assert lines_missing_from((CASES / f"{case}.golden").read_bytes().decode(), after) == []


def test_the_example_of_counting_is_what_fonn_does():
    after = re.findall(r"```text\n(.*?)```", page("any-output"), re.S)[1]
    text = "".join(f"put {n} size {7 if n == 333 else n + 1}\n" for n in range(600))
    assert dry_run(text).body == after


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_tables_hold_short_cells(path):
    rows = [line for line in PAGES[path].splitlines() if line.startswith("| ")]
    cells = [re.sub(r"\]\([^)]*\)", "", cell) for row in rows for cell in row.split(" | ")]
    assert [cell for cell in cells if len(cell) > 130] == []
