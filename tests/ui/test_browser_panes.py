"""The two panes in a real browser: matches, folds and markers."""

from urllib.parse import urlencode

import pytest
from reports.making import PYTEST, archived, files_under, json_report
from selenium.webdriver import Keys
from support import write_config
from ui.browsing import ORIGINAL, RESULT
from ui.filling import GROUPS, archived_ids, hooked

from fonn.engine.observation import Observation
from fonn.settings import Settings
from fonn.watch.copies import FailedRun, Started
from fonn.watch.notes import note_for

pytestmark = pytest.mark.browser

LEFT, RIGHT = ".pane:nth-last-child(2)", ".pane:last-child"


def opened(browser, text=PYTEST, command="pytest -v", place="", **known):
    decision = archived(text, command=command, **known)
    browser.open(f"#history/{decision.id}{place}")
    browser.sees(".row.footer", "fonn show")
    return decision


def scroll_to_row(browser, row):
    browser.run(f"document.querySelector('#archived {LEFT}').scrollTop = 20 * {row}")


def test_deep_in_a_fold_the_result_pane_shows_its_marker(browser):
    opened(browser, place="/150?search=passed")
    browser.in_view(ORIGINAL, PYTEST.splitlines()[149])
    browser.in_view(RESULT, "153 PASSED rows")


def test_every_match_is_marked_and_the_keys_go_from_one_to_the_next(browser):
    lines = ["tick"] * 3_000
    lines[0], lines[1_500] = "Key and key", f"{'x' * 9_000} key"
    browser.open(f"#history/{archived(chr(10).join(lines), command='./clock').id}/1?search=key")
    browser.sees(".row.found", "Key")
    assert browser.texts(f"{LEFT} mark") == ["Key", "key"]
    for key, position, line in [("m", 2, "1"), ("m", 3, "1501"), ("m", 1, "1"), ("M", 3, "1501")]:
        browser.press(key)
        assert browser.texts(".position") == [f"Match {position} of 3"]
        assert browser.find(f"{LEFT} .found").get_attribute("data-line") == line
        assert browser.is_in_sight(f"{LEFT} mark.chosen")
    browser.find("#archived .next-match").click()
    assert browser.texts(".position") == ["Match 1 of 3"]


def test_o_acts_on_the_fold_in_view(browser):
    opened(browser)
    browser.find("#archived .unfold").click()
    browser.press("n")
    scroll_to_row(browser, 120)
    browser.press("o")
    assert browser.texts(".row.skipped") == ["⋯ 150 more lines"]
    browser.in_view(ORIGINAL, "⋯ 150 more lines")


def test_o_leaves_alone_what_is_out_of_view(browser):
    opened(browser, "tick\n" * 600 + "".join(f"{'z' * number}\n" for number in range(1, 200)), "./clock")
    scroll_to_row(browser, 100)
    rows = browser.rows_in_view(ORIGINAL)
    browser.press("o")
    assert len(browser.texts(".row.skipped")) == 1 and browser.rows_in_view(ORIGINAL) == rows


def test_a_compacted_log_shows_only_the_lines_that_the_model_gets(browser):
    write_config('reads = "compact"')
    message = "".join(f"    Line {number} of the message\n" for number in range(5))
    commits = [f"commit {number:040x}\nAuthor: A <a@example.test>\nDate:   today\n\n{message}" for number in range(40)]
    output_id = hooked("\n".join(commits), "git log")
    browser.open(f"#history/{output_id}")
    browser.sees(".row.footer", "fonn show")
    assert browser.texts(f"{RIGHT} .row:not(.void)") == json_report("explain", output_id)["proposed"].splitlines()
    assert browser.texts(f"{LEFT} .row:not(.void)") == "\n".join(commits).splitlines()
    assert len({box["top"] for box in browser.boxes(".row[data-line='391']")}) == 1


def test_markers_wrap_and_the_panes_stay_level_at_any_width(browser):
    opened(browser)
    overflows = """
    const pane = document.querySelector("#archived .pane:last-child");
    return [...pane.querySelectorAll(".marker")].filter((marker) => {
      const text = new Range();
      text.selectNodeContents(marker);
      const box = text.getBoundingClientRect();
      const isTooWide = box.right > pane.getBoundingClientRect().left + pane.clientWidth + 8;
      return isTooWide || box.bottom > marker.parentNode.getBoundingClientRect().bottom;
    }).length;
    """
    for resize in (lambda: None, browser.narrow):
        resize()
        browser.until(lambda: not browser.run(overflows))
        rows = zip(browser.boxes(".row[data-line='302']"), browser.boxes(".pane"), strict=True)
        left, right = (row["top"] - pane["top"] for row, pane in rows)
        assert left == right


def told_beside_the_run(browser):
    """The note's kept lines, once each is seen to be level with the run's line of that text."""
    levels = """
    const rows = (pane) => [...document.querySelectorAll(`section:not([hidden]) ${pane} .kept`)];
    return [...arguments].map((pane) => rows(pane).map((row) => [row.getBoundingClientRect().top, row.textContent]));
    """
    left, right = browser.run(levels, LEFT, RIGHT)
    assert [(top, text.strip("_ ")) for top, text in left] == [(top, text.strip("_ ")) for top, text in right]
    return [text for _, text in right]


def test_groups_are_listed_and_lead_to_their_markers(playground):
    playground.find("[value=groups]").click()
    playground.sees(".groups button", "group 1 of 3 is 24 failures at bookshop/tax.py:13: AttributeError")
    assert playground.texts(".groups b") == [f"group {number} of 3" for number in (1, 2, 3)]
    playground.sees(".row.marker.group", "group 1: 24 in tests/test_cart.py")
    assert not any("group 3 of 3" in row for row in playground.rows_in_view(RESULT))
    playground.find(".groups li:last-child button").click()
    playground.in_view(RESULT, "group 3 of 3")
    playground.in_view(ORIGINAL, "test_sold_out")


def test_the_playground_shows_the_note_behind_a_tail(playground, home):
    playground.find("[value=piped]").click()
    playground.sees(".detail", "after the last 10 lines")
    playground.sees(".row.marker", "pytest exited 1 before the pipe. 26 failures in 3 groups")
    assert any("AttributeError" in line for line in told_beside_the_run(playground))
    playground.find("#exit-code").send_keys(Keys.BACKSPACE, "0")
    playground.sees(".headline", "No note")
    assert playground.texts(f"{RIGHT} .row:not(.void)") == [] and files_under(home) == {}


def test_an_archived_note_is_level_with_its_run_and_opens_in_the_playground(browser):
    call = Observation("".join(GROUPS.splitlines(keepends=True)[-5:]), command="cd . && pytest -q 2>&1 | tail -n 5")
    note = note_for([FailedRun(["pytest", "-q"], 1, GROUPS, was_cut_off=False)], call, Settings())
    browser.open(f"#history/{archived_ids()[0]}")
    browser.sees(".headline", "Added a note")
    assert browser.texts(f"{RIGHT} .row:not(.void)") == note.splitlines()
    assert any("AttributeError" in line for line in told_beside_the_run(browser))
    browser.find("#replay").click()
    browser.sees("#tried .detail", "after the last 5 lines")
    assert browser.value("#command") == "pytest -q"


A, B = ["pytest", "-q", "a"], ["pytest", "-q", "b"]


@pytest.mark.parametrize(
    ("command", "ran", "fields"),
    [
        ("pytest -q a 2>&1 | tail -n 5; pytest -q b 2>&1 | tail -n 40", [A, B], ("pytest -q b", "40")),
        ("pytest -q b | tail -5; pytest -q b | tail", [B, B], ("pytest -q b", "10")),
        ("ls | tail -3; pytest -q b | tee log | tail --lines=7", [B], ("pytest -q b", "7")),
        ("pytest a | tail -1; true || pytest c | tail -2; pytest -q b | tail -3", [A[::2], B], ("pytest -q b", "3")),
        ("pytest -q b | grep FAILED | tail -5", [B], ("pytest -q b", "")),
        ("true || pytest -q a | tail -5; pytest -q b | tail -9", [B], None),
    ],
    ids=["the second", "twice", "another tail", "one skipped", "another filter", "in doubt"],
)
def test_a_note_opens_in_the_playground_with_its_own_run(browser, command, ran, fields):
    failed = FailedRun(ran[-1], 1, GROUPS, was_cut_off=False)
    failed.roll = [Started(1, "/shop", words) for words in ran]
    failed.started = failed.roll[-1]
    note_for([failed], Observation("26 failed\n", command=command), Settings())
    browser.open(f"#playground?entry={archived_ids()[0]}")
    browser.sees(".size", f"{len(GROUPS):,} characters")
    assert (browser.value("#command"), browser.value("#tail")) == (fields or (command, ""))


def test_the_text_of_the_tail_stands_above_the_note_and_keeps_to_the_budget(playground):
    playground.find("[value=piped]").click()
    playground.sees(".detail", "after the last 10 lines")
    assert playground.texts(".piped .row") == GROUPS.splitlines()[-10:]
    assert playground.boxes(".piped")[0]["bottom"] <= playground.boxes(".panes")[0]["top"]
    playground.find("#tail").send_keys("0")
    playground.find("#budget").send_keys("1500")
    playground.sees(".piped h2", "within the budget of 1,500")
    assert len("\n".join(playground.texts(".piped .row"))) <= 1_500 < len("\n".join(GROUPS.splitlines()[-100:]))
    playground.find("[value=go]").click()
    playground.sees(".row", "TestSubtractiveForms")
    assert playground.texts(".piped") == []


@pytest.mark.parametrize(
    ("typed", "check"),
    [
        ("pytest -q 2>&1 | tail -30", "pytest -q 2>&1 | tail -4"),
        ("pytest -q | tail -n 30; echo done # all", "pytest -q 2>&1 | tail -4; echo done # all"),
        ("pytest -q | head -30", "The playground runs no filter but `tail`. Take the others out."),
    ],
)
def test_the_field_for_tail_takes_the_place_of_the_commands_own(browser, typed, check):
    browser.open(f"#playground?{urlencode({'sample': 'piped', 'command': typed, 'tail': 4})}")
    browser.sees(".headline", "note")
    assert check in browser.texts(".checks .reason")


def test_a_cut_searchs_index_is_shown_as_the_markers_that_it_is(browser):
    hits = "".join(f"src/part_{file}.py:{line}:price = {line}\n" for file in range(12) for line in range(1, 40))
    decision = opened(browser, hits, "grep -rn price src", budget=3_000, native_size=2_000)
    browser.find("#archived .unfold").click()
    assert decision.index and browser.texts(".row.marker")[: len(decision.index)] == list(decision.index)
    assert browser.texts(f"{RIGHT} .row:not(.void)") == decision.proposed.splitlines()
    assert browser.texts(f"{LEFT} .row:not(.void)") == hits.splitlines()
