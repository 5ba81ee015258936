"""The manual is current: its generated pages, its examples, the names that it gives and its links."""

import json
import re
from collections import Counter

import pytest
import reference_pages
from support import CASES, ROOT, case_text, footer_id, run_fonn

from fonn import hosts, settings
from fonn.engine import cleanup
from fonn.engine.note import noted
from fonn.engine.observation import Observation

PAGES = {path: path.read_text(encoding="utf-8") for path in [ROOT / "README.md", *(ROOT / "docs").rglob("*.md")]}
SAMPLE = (ROOT / "fonn" / "samples" / "pytest.txt").read_text(encoding="utf-8")
GENERATED = {"commands.md": reference_pages.commands_page, "format-list.md": reference_pages.formats_page}


def page(name):
    return PAGES[ROOT / "docs" / f"{name}.md"]


@pytest.mark.parametrize("name", GENERATED)
def test_a_generated_page_is_current(name, request):
    path, text = ROOT / "docs" / name, GENERATED[name]()
    if request.config.getoption("--update-goldens"):
        path.write_bytes(text.encode())
    assert path.read_text(encoding="utf-8") == text, "run `pytest tests/test_docs.py --update-goldens`"


def test_every_format_has_a_description():
    assert [name for name in reference_pages.FORMATS if not reference_pages.description(name)] == []


@pytest.mark.parametrize("name", settings.NAMES)
def test_every_setting_has_a_row(name):
    assert f"\n| `{name}` |" in page("settings")


@pytest.mark.parametrize("name", hosts.NAMES)
def test_every_host_has_a_row_with_its_oldest_version(name):
    assert f"| `{name}` | {'.'.join(map(str, hosts.load(name).oldest_version))} |" in page("agents")


def anchors(text):
    return {re.sub(r"[^\w -]", "", title).replace(" ", "-").lower() for title in re.findall(r"^#+ (.*)", text, re.M)}


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_links_lead_somewhere(path):
    for file, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", PAGES[path]):
        target = (path.parent / file).resolve() if file else path
        assert target.exists(), file
        assert not anchor or anchor in anchors(PAGES[target]), f"{file}#{anchor}"


def test_the_readmes_example_is_what_fonn_does():
    run = case_text("pytest/three_bugs")
    before, after = re.findall(r"```text\n(.*?)```", PAGES[ROOT / "README.md"], re.S)
    assert before.splitlines() == run.splitlines()[-3:]
    whole = Observation(run, command="pytest -q", exit_code=1)
    note = noted(whole, before, "pytest exited 1 before the pipe", settings.Settings(), "fonn show")
    pieces = after.replace("k3f9qh2m", footer_id(note)).split("…\n")
    assert re.fullmatch("(?:.*\n)+".join(map(re.escape, pieces)), f"{note}\n")


def lines_missing_from(text, example):
    known = {line.rstrip() for line in cleanup.clean_lines(text)}
    return [line for line in example.splitlines() if line.strip() != "…" and line.rstrip() not in known]


def test_each_before_and_after_is_real():
    """On any page, the two `text` blocks after `<!-- case: pytest/NAME -->` quote that case and its golden."""
    pattern = re.compile(r"<!-- case: (\S+) -->.*?```text\n(.*?)```.*?```text\n(.*?)```", re.S)
    examples = [example for text in PAGES.values() for example in pattern.findall(text)]
    assert examples
    for case, before, after in examples:
        assert lines_missing_from((CASES / f"{case}.txt").read_bytes().decode(), before) == []
        assert lines_missing_from((CASES / f"{case}.golden").read_bytes().decode(), after) == []


def test_the_example_of_explain_is_what_fonn_does():
    (example,) = re.findall(r"```console\n\$ .*?\n(.*?)```", page("reports"), re.S)
    printed = run_fonn("explain", "--command", "pytest -v", "--brief", stdin=SAMPLE).stdout.decode()
    assert lines_missing_from(printed, example) == []


@pytest.mark.parametrize("arguments", [("audit",), ("explain",), ("stats",), ("search", "FAILED")], ids=" ".join)
def test_a_report_has_the_json_keys_that_the_manual_names(arguments):
    run_fonn("filter", stdin=SAMPLE)
    pairs = []
    json.loads(run_fonn(*arguments, "--json", stdin=SAMPLE).stdout, object_pairs_hook=pairs.extend)
    (item,) = re.findall(rf"^- `{arguments[0]}`: (.*(?:\n  .*)*)", page("reports"), re.M)
    assert set(re.findall(r"`(\w+)`", item)) <= dict(pairs).keys()


def test_each_version_is_stated_once():
    versions = Counter(re.findall(r"(?<![\w.])\d+\.\d+\.\d+(?!\.?\d)", "".join(PAGES.values())))
    # The README repeats a headline figure, with the release that it was measured on.
    versions["0.2.0"] -= 1
    assert [version for version, count in versions.items() if count > 1] == []


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_tables_hold_short_cells(path):
    rows = [line for line in PAGES[path].splitlines() if line.startswith("| ")]
    cells = [re.sub(r"\]\([^)]*\)", "", cell) for row in rows for cell in row.split(" | ")]
    assert [cell for cell in cells if len(cell) > 130] == []
