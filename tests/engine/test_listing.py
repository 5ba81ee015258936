"""The guard hides a repeated diagnostic only if its place will be listed under one that says the same."""

import pytest
from support import guarded

from fonn.adapters.grammar import Grammar
from fonn.adapters.marks import Marks
from fonn.adapters.problem import WARNING, Problem

ROWS = Grammar(r"till\.c:\d++: remark: .*")
LINES = [f"till.c:{line}: remark: the total is added up twice" for line in (1, 2, 3, 4)]
NOT_LISTED = "it is no part of a diagnostic whose place is listed"
MAY_NOT_STAY = "the diagnostic under which its place is listed may not stay"


def remark(line, listed_at=None, message="twice", file="till.c"):
    place = (line, f"{file}:{line + 1}")
    return Problem(WARNING, range(line, line + 1), message, (line,), file=file, raised_at=place, listed_at=listed_at)


@pytest.mark.parametrize(
    ("problems", "reason"),
    [
        ([remark(0), remark(1, 0), remark(2, 0)], None),
        ([], NOT_LISTED),
        ([remark(0), remark(1, 0)], NOT_LISTED),
        ([remark(0), remark(1, 0), remark(2)], NOT_LISTED),
        ([remark(1, 0), remark(2, 0)], NOT_LISTED),
        ([remark(0), remark(1, 0), remark(2, 1)], NOT_LISTED),
        ([remark(0), remark(1, 0), remark(2, 0, message="thrice")], NOT_LISTED),
        ([remark(0), remark(1, 0), remark(2, 0, file="part/" * 50)], NOT_LISTED),
        ([remark(1, 3), remark(2, 3), remark(3)], MAY_NOT_STAY),
    ],
)
def test_each_hidden_diagnostic_must_be_listed(problems, reason):
    marks = Marks("remarks")
    marks.problems += problems
    marks.listed(1, 3, "named above", ROWS, (0, 3), 2)
    accepted, refusals = guarded(LINES, marks)
    assert [refusal.reason for refusal in refusals] == ([reason] if reason else [])
    assert bool(accepted) is (reason is None)


def test_the_first_diagnostic_must_be_an_anchor():
    marks = Marks("remarks")
    marks.problems += [remark(0), remark(1, 0), remark(2, 0)]
    marks.listed(1, 3, "named above", ROWS, (3,), 2)
    assert [refusal.reason for refusal in guarded(LINES, marks)[1]] == [MAY_NOT_STAY]
