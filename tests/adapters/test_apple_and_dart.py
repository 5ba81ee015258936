"""The failures of XCTest, Swift Testing and Dart's runner as groups, and what must stay among xcodebuild's steps."""

import pytest
from support import case_text, dry_run

from fonn.adapters import registry
from fonn.engine import cleanup


def marks_of(case):
    return registry.run(case.partition("/")[0], cleanup.clean_lines(case_text(case)), frozenset())


@pytest.mark.parametrize(
    ("case", "count"),
    [
        ("xctest/linux", 10),
        ("xctest/xcode", 7),
        ("swift_testing/linux", 10),
        ("swift_testing/macos", 1),
        ("dart_test/expanded", 7),
        ("dart_test/compact", 3),
        ("dart_test/flutter", 6),
        ("dart_test/github", 6),
    ],
)
def test_the_failures_add_up_to_the_tools_total(case, count):
    marks = marks_of(case)
    assert len(marks.problems) == sum(stated for _, stated, _ in marks.totals) == count


def test_a_crash_is_placed_at_the_projects_first_frame():
    (crash,) = marks_of("xctest/crash").problems
    assert (crash.name, crash.message) == ("TideTests.testTurns", "Fatal error: Index out of range")
    assert crash.raised_at[1] == "Fare.swift:6"


def test_a_widget_tests_message_is_its_first_box_even_with_other_rows_between():
    found = {one.name.partition(": ")[2]: one for one in marks_of("dart_test/flutter").problems}
    assert found["Deck zooms the plan"].message.endswith("Null check operator used on a null value")
    assert found["Deck zooms the plan"].raised_at[1] == "deck_plan.dart:18:31"
    assert found["Deck fits a phone"].message.endswith("overflowed by 42 pixels on the right.")
    assert found["Deck fits a phone"].raised_at[1] == "deck_plan.dart:30:12"


def test_a_script_that_fails_with_no_word_for_it_is_a_problem():
    (problem,) = marks_of("xcodebuild/script").problems
    assert "stamp: command not found" in problem.message


@pytest.mark.parametrize("stranger", ["Lager ist gesperrt", "    Lager ist gesperrt", "Copy of the keys is stale"])
def test_any_text_under_a_step_stays_with_its_heading(stranger):
    lines = case_text("xcodebuild/passing").split("\n")
    heading = next(index for index, line in enumerate(lines) if line.startswith("MkDir "))
    lines.insert(heading + 3, stranger)
    shown = dry_run("\n".join(lines), "xcodebuild").text
    assert stranger in shown
    assert lines[heading] in shown
    assert "WriteAuxiliaryFile" not in shown


def test_in_a_cut_a_linters_warning_comes_before_rows_that_nothing_knows():
    words = ["Cabin", "Cargo", "Crew", "Deck", "Harbour", "Ticket", "Tide", "Gate", "Ramp", "Buoy", "Pier", "Quay"]
    rows = [f"{one} {two} {three} was looked at" for one in words for two in words for three in words]
    warning = "/srv/ferry/Sources/Fare.swift:90:42: warning: a colon belongs next to its name (colon)"
    text = "\n".join([*rows[:800], warning, *rows[800:], ""])
    assert warning in dry_run(text, "./lint.sh", exit_code=3, budget=3_000).text
