"""cargo-nextest: each test counts once, and rows that tell something stay."""

import pytest
from support import case_text, dry_run

from fonn.adapters import registry
from fonn.adapters.problem import FAILURE, WARNING

PASSING = "".join(f"        PASS [   0.01{n}s] ({n}/9) kiln firing::shelf_{n}\n" for n in range(1, 8))


def marks_of(text):
    return registry.run("nextest", text.split("\n"), frozenset())


@pytest.mark.parametrize("case", ["crashes", "retries", "told-again", "no-capture", "tail", "dashes", "rules"])
def test_the_failures_add_up_to_the_total(case):
    marks = marks_of(case_text(f"nextest/{case}"))
    names = [one.name for one in marks.problems if one.kind == FAILURE]
    assert len(names) == len(set(names)) == sum(count for _, count, _ in marks.totals) > 0


def test_a_test_that_passed_at_a_later_try_is_a_warning():
    warnings = [one for one in marks_of(case_text("nextest/retries")).problems if one.kind == WARNING]
    assert [(one.name, one.message) for one in warnings] == [("lights_at_the_second_try", "the burner did not light")]


def test_a_crash_with_no_message_is_told_by_its_status():
    messages = {one.name: one.message for one in marks_of(case_text("nextest/dashes")).problems}
    assert messages["reads_a_null_probe"] == "SEGV"


def test_a_run_that_hangs_keeps_its_last_row_and_the_test_that_started():
    text = dry_run(f"{PASSING}       START [         ] (8/9) kiln firing::door\n", "cargo nextest run").text
    assert "firing::door" in text
    assert "shelf_3" not in text
    assert "shelf_7" in dry_run(PASSING, "cargo nextest run").text


def test_rows_that_a_failing_test_printed_stay():
    printed = "".join(f"    {row}" for row in PASSING.splitlines(keepends=True))
    text = f"{PASSING}        FAIL [   0.100s] (8/9) kiln nested\n  stdout ───\n{printed}"
    assert printed in dry_run(text, "cargo nextest run").text
    assert [one.name for one in marks_of(text).problems] == ["nested"]


def test_each_distinct_crash_is_told_with_its_tests_name_in_a_small_budget():
    text = dry_run(case_text("nextest/last-words"), "cargo nextest run", exit_code=100, budget=2_200).text
    for head in (
        "(t::ab): corrupt index ⏎ (test aborted with signal 6",
        "(t::ab2): missing license ⏎ (test aborted with signal 6",
        "(t::ex1): config missing ⏎ (test failed with exit code 2)",
        "(t::ex2): port in use ⏎ (test failed with exit code 2)",
        "(t::hang): waiting on lock A ⏎ (test timed out)",
        '(such as t::err1); 1: Error: "no file"',
        'did not contain expected string ⏎ panic message: "other" ⏎ expected substring: "zero"',
    ):
        assert head in text


def test_a_crash_has_its_last_words_where_nextest_adds_no_verdict():
    row = "     SIGABRT [   0.035s] till t::ab\n\n--- STDOUT:              till t::ab ---\n\nrunning 1 test\n"
    text = f"{row}test t::ab ... \n--- STDERR:              till t::ab ---\ncorrupt index\n"
    assert [one.message for one in marks_of(text).problems] == ["SIGABRT\ncorrupt index"]
