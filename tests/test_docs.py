"""The manual names everything that a user can reach, and its links lead somewhere."""

import re

import click
import pytest
from support import ROOT, dry_run

from fonn import hosts, settings
from fonn.adapters import registry
from fonn.commands.cli import COMMANDS, cli

PAGES = {path: path.read_text(encoding="utf-8") for path in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]}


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
    variable = "" if name == "rules" else f" `FONN_{name.upper()}`"
    assert f"\n| `{name}` |{variable} |" in page("settings")


def test_every_adapter_and_host_has_a_row():
    assert [name for name in (*registry.CUES, *registry.REDUCERS) if f"\n| `{name}` |" not in page("formats")] == []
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
