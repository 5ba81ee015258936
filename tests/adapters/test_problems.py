"""Failures and diagnostics as data: what a problem says is in its lines, and their number is the tool's own."""

import re

import pytest
from support import all_cases, case_text

from fonn.adapters import registry
from fonn.adapters.problem import ERROR, FAILURE, file_of
from fonn.engine import cleanup

CASES = [case for case in all_cases() if not case.decoy]
# Each group is a number of failures, in the runner's own totals.
TOTALS = {
    "pytest": r"^(?:=+ )?(?=.* in [\d.]+s)(?:(\d+) failed)?.*?(?:(\d+) errors?)? in [\d.]+s",
    "unittest": r"^FAILED \((?:failures=(\d+))?(?:, )?(?:errors=(\d+))?(?:.*unexpected successes=(\d+))?",
    "jest": r"^Tests: +(\d+) failed",
    "vitest": r"^ +Tests +(\d+) failed",
    "mocha": r"^  (\d+) failing",
    "bun": r"^ (\d+) fail$",
    "deno": r"^FAILED \|.* (\d+) failed",
    "playwright": r"^  (\d+) (?:failed|flaky)$",
    "node_test": r"^[ℹ#] (?:fail|cancelled) (\d+)",
    "cargo_test": r"^test result: FAILED\. \d+ passed; (\d+) failed",
    "rspec": r"^\d+ examples?, (\d+) failures?(?:.* (\d+) errors? occurred)?",
    "phpunit": r"^Tests: \d+, Assertions: \d+(?:, Errors: (\d+))?(?:, Failures: (\d+))?",
    "pest": r"^  Tests: +(\d+) failed",
    "ctest": r"^\d+% tests passed, (\d+) tests? failed",
    "maven": r"^\[ERROR\] Tests run: \d+, Failures: (\d+), Errors: (\d+), Skipped: \d+$",
    "gradle": r"^\d+ tests? completed, (\d+) failed",
    "dotnet_test": r"^(?:Failed! +- Failed: +| +Failed: )(\d+)",
}
# Each group is a number of diagnostics.
DIAGNOSTIC_TOTALS = {
    "mypy": r"^Found (\d+) errors? in",
    "ruff": r"^Found (\d+) errors?\.",
    "tsc": r"^Found (\d+) errors?",
    "eslint": r"^✖ (\d+) problems?",
    "pyright": r"^(\d+) errors?, (\d+) warnings?, (\d+) informations?",
    "oxlint": r"^Found (\d+) warnings? and (\d+) errors?",
    "phpstan": r"^ \[ERROR\] Found (\d+) errors?",
}
# A failing test printed another run, with totals of its own.
UNLIKE_THE_TOTALS = {"cargo_test/failures": 7, "cargo_test/quiet": 6, "phpunit/quoted-run": 2, "pytest/quoted-runs": 2}
# A title with a newline in it is not read as a row.
UNLIKE_THE_TOTALS["node_test/odd-spec"] = 5


def problems_of(adapter, lines, command=""):
    return registry.run(adapter, lines, frozenset(command.split())).problems


def stated(pattern, lines):
    rows = filter(None, map(re.compile(pattern).match, lines))
    return sum(int(number) for row in rows for number in row.groups() if number)


@pytest.mark.parametrize("case", CASES, ids=str)
def test_what_a_problem_says_is_in_its_lines(case):
    lines = cleanup.clean_lines(case.text)
    for problem in problems_of(case.adapter, lines, case.command):
        assert 0 <= problem.span.start < problem.span.stop <= len(lines)
        told = "\n".join(lines[index] for index in problem.message_lines)
        assert [word for word in problem.message.split() if word not in told] == []
        for line, text in filter(None, (problem.raised_at, problem.test_place)):
            assert line in problem.span
            assert text and text in lines[line]
        assert problem.file in "\n".join(lines)
        assert problem.message or problem.name


def total_of(case):
    pattern = (TOTALS | DIAGNOSTIC_TOTALS).get(case.adapter)
    return UNLIKE_THE_TOTALS.get(str(case)) or (pattern and stated(pattern, cleanup.clean_lines(case.text)))


@pytest.mark.parametrize("case", list(filter(total_of, CASES)), ids=str)
def test_the_problems_add_up_to_the_tools_total(case):
    problems = problems_of(case.adapter, cleanup.clean_lines(case.text), case.command)
    if case.adapter in TOTALS:
        problems = [problem for problem in problems if problem.kind == FAILURE]
    if "| tail" in case.command:
        assert 0 < len(problems) <= total_of(case)
    else:
        assert len(problems) == total_of(case)


def test_a_failure_has_its_name_its_message_and_both_places():
    lines = cleanup.clean_lines(case_text("jest/odd"))
    problem = next(problem for problem in problems_of("jest", lines) if problem.name == "extra/gift.test.js")
    assert (problem.kind, problem.file) == (ERROR, "extra/gift.test.js")
    assert problem.message.startswith("Cannot find module './coupons.js'")
    assert (problem.raised_at[1], problem.test_place[1]) == ("src/offers.js:2", "extra/gift.test.js:1")


def test_repeats_of_a_diagnostic_are_problems_too():
    lines = [f'till/{name}.py:7: error: Name "rate" is not defined  [name-defined]' for name in ("a", "b", "c")]
    problems = problems_of("mypy", [*lines, "Found 3 errors in 3 files (checked 3 source files)"])
    assert [(problem.file, problem.raised_at) for problem in problems] == [
        (f"till/{name}.py", (line, f"till/{name}.py:7")) for line, name in enumerate("abc")
    ]
    assert {(problem.kind, problem.code) for problem in problems} == {(ERROR, "name-defined")}


@pytest.mark.parametrize("place", ["v2.c:3:9", "v2.c(3,9)", "v2.c:[3,9]", 'v2.c", line 3', "v2.c:line 3", "v2.c"])
def test_the_file_of_a_place(place):
    assert file_of(place) == "v2.c"
