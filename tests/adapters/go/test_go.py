"""Go: which rows are results, which test a marker means, and what counts as one problem."""

import pytest
from support import case_text, dry_run

from fonn.adapters import registry
from fonn.adapters.problem import FAILURE

NAMES = ("Open", "Close", "Weigh", "Price", "Stack")
PASSING = "".join(f"=== RUN   Test{name}\n--- PASS: Test{name} (0.00s)\n" for name in NAMES)


def delivered(text, command="go test -v ./..."):
    return dry_run(text, command).text


def test_one_name_in_two_packages_is_told_apart():
    assert "like TestNew in example.com/shop/api" in delivered(case_text("go_test/same-names"))


def test_a_result_for_a_test_that_never_started_stays():
    printed = "--- PASS: TestOfThePlugin (0.00s)\n"
    text = delivered(f"{PASSING}=== RUN   TestPlugin\n{printed}--- PASS: TestPlugin (0.00s)\nPASS\nok  \tshop\t0.1s\n")
    assert printed in text
    assert "TestWeigh" not in text


def test_a_test_that_passed_once_and_failed_once_shows_both():
    failing = "=== RUN   TestWeigh\n--- FAIL: TestWeigh (0.00s)\n"
    text = delivered(f"{PASSING}{failing}FAIL\nFAIL\tshop\t0.1s\n", "go test -v -count 2")
    assert "--- PASS: TestWeigh" in text
    assert "TestClose" not in text


def test_goroutines_that_were_asked_for_stay():
    assert "library" in delivered(case_text("go_test/timeout"))
    assert "library" not in delivered(case_text("go_test/timeout"), "GOTRACEBACK=all go test -v ./hang")


def problems_in(text):
    return registry.run("go_test", text.split("\n"), frozenset()).problems


def log_of(*entries):
    rows = "".join(f"    stock_test.go:{line}: {text}\n" for line, text in entries)
    return f"--- FAIL: TestStock (0.00s)\n{rows}FAIL\nFAIL\tshop\t0.1s\n"


@pytest.mark.parametrize(
    "entries",
    [
        [(7, "the shelves differ"), (8, "Got:  [a]"), (9, "Want: [b]")],
        [(7, "wrong count"), (7, "  expected 4"), (7, "  actual 3")],
        [(7, "got 3"), (8, "want 4")],
    ],
)
def test_calls_that_go_on_with_a_message_are_one_problem(entries):
    (problem,) = problems_in(log_of(*entries))
    assert problem.message.split("\n") == [text.strip() for _, text in entries]
    assert problem.raised_at[1] == "stock_test.go:7"


@pytest.mark.parametrize(
    "entries",
    [
        [(7, "got 3, want 4"), (8, "got 5, want 6")],
        [(7, "expected a shelf"), (8, "expected a price")],
        [(7, "wrong count"), (10, "got: an empty shelf")],
    ],
)
def test_separate_checks_are_separate_problems(entries):
    assert {problem.message for problem in problems_in(log_of(*entries))} == {text for _, text in entries}


@pytest.mark.parametrize("style", ["testname", "dots", "verbose", "test-fails", "old-go", "old-go-pkgname"])
def test_each_failure_counts_once_however_often_gotestsum_tells_it(style):
    failures = [one for one in problems_in(case_text(f"go_test/gotestsum-{style}")) if one.kind == FAILURE]
    assert len(failures) == len({one.name for one in failures}) == 14
    assert all(one.message and "FAIL" not in one.message for one in failures)


def test_gotestsums_closing_section_settles_a_log_that_another_package_interrupted():
    log = "    stock_test.go:7: got 3, want 4\n"
    run = f"=== RUN   TestStock\n{log}ok  \tshop/till\t0.1s\n--- FAIL: TestStock (0.00s)\nFAIL\tshop/stock\t0.1s\n"
    closing = f"\n=== Failed\n=== FAIL: stock TestStock (0.00s)\n{log}\nDONE 2 tests, 1 failure in 0.2s\n"
    failures = [(one.name, one.file, one.message) for one in problems_in(run + closing) if one.kind == FAILURE]
    assert failures == [("TestStock", "stock", "got 3, want 4")]


def test_tests_that_gotestsum_skipped_for_one_reason_keep_their_names():
    reason = "    stock_test.go:7: this needs a database, and none is running"
    skips = "".join(f"=== SKIP: stock Test{name} (0.00s)\n{reason}\n\n" for name in NAMES)
    text = delivered(f"=== Skipped\n{skips}DONE 5 tests, 5 skipped in 0.2s\n", "gotestsum")
    assert text.count(reason) == 1
    assert all(f"Test{name}" in text for name in NAMES)


def test_a_lints_problem_has_its_linter():
    problems = registry.run("go", case_text("go/golangci-1").split("\n"), frozenset()).problems
    assert {("gci", "docs/docs.go:90"), ("unused", "docs/docs.go:18:6")} <= {
        (one.code, one.raised_at[1]) for one in problems
    }


def test_a_test_that_hung_is_a_failure_and_a_marker_accounts_for_the_parent():
    text = case_text("go_test/gotestsum-hang")
    (hung,) = (one for one in problems_in(text) if one.name == "TestHang")
    assert (hung.kind, hung.message, hung.file) == (FAILURE, "panic: test timed out after 1s", "c")
    assert sum(one.kind == FAILURE for one in problems_in(text)) == 7
    cut = dry_run(text, "gotestsum", exit_code=1, budget=2_000).text
    assert "TestHang" in cut
    assert "the tool counts 1 parent of what failed too" in cut
    assert "could not place" not in cut


def test_a_test_that_ended_its_process_is_a_failure_with_its_log():
    log = "    stock_test.go:7: no config, leaving\n"
    closing = f"\n=== Failed\n=== FAIL: stock TestStock (unknown)\n{log}\nDONE 1 tests, 1 failure in 0.2s\n"
    problems = problems_in(f"=== RUN   TestStock\n{log}FAIL\tshop/stock\t0.1s\n{closing}")
    assert [(one.kind, one.name, one.message) for one in problems] == [(FAILURE, "TestStock", "no config, leaving")]
