"""Failures and diagnostics as data: what a problem says is in its lines, and their number is the tool's own."""

from collections import Counter

import pytest
from support import all_cases, case_text

from fonn.adapters import registry
from fonn.adapters.problem import ERROR, file_of
from fonn.engine import cleanup

CASES = [case for case in all_cases() if not case.decoy]
COUNTING = """exunit minitest
    biome bun cargo cargo_test ctest dotnet_build dotnet_test eslint gcc gradle javac jest maven mocha mypy
    node_test oxlint pest phpstan phpunit playwright pyright pytest rspec ruff tsc unittest vitest webpack"""
# Biome shows only its first twenty, and a title with a newline in it is not read as a row.
UNPLACED = {"biome/check-colour": 1, "node_test/odd-spec": 1}


def problems_of(adapter, lines, command=""):
    return registry.run(adapter, lines, frozenset(command.split())).problems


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


def unplaced(case):
    """For each kind that the tool counts, how many more it counts than there are problems."""
    marks = registry.run(case.adapter, cleanup.clean_lines(case.text), frozenset(case.command.split()))
    stated = Counter()
    for _, count, kinds in marks.totals:
        stated[kinds] += count
    return [count - sum(problem.kind in kinds for problem in marks.problems) for kinds, count in stated.items()]


@pytest.mark.parametrize("adapter", COUNTING.split())
def test_the_problems_add_up_to_the_tools_total(adapter):
    cases = [case for case in CASES if case.adapter == adapter]
    found = {str(case): unplaced(case) for case in cases}
    assert any(found.values())
    whole = {str(case): found[str(case)] for case in cases if "| tail" not in case.command}
    assert {name: counts for name, counts in whole.items() if sum(counts) != UNPLACED.get(name, 0)} == {}
    assert all(count >= 0 for counts in found.values() for count in counts)


@pytest.mark.parametrize("case", ["bun/tail", "maven/full-traces-tail", "playwright/tail", "rspec/tail"])
def test_a_closing_list_tells_of_the_failures_that_were_cut_off(case):
    assert [unplaced(one) for one in CASES if str(one) == case] == [[0]]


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
