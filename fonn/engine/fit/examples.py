"""The part of a failure that is most worth showing, where there is no room for all of it."""

from __future__ import annotations

import re
from bisect import bisect_left
from itertools import accumulate

from fonn.adapters.marks import Lines
from fonn.adapters.problem import Problem
from fonn.engine.fit.selection import Selection

_POINTS_AT_A_STATEMENT = r"\s*(?:> +\S|[➜→] +\d)"
_LINES_BEFORE, _MOST_LINES_BEFORE = 3, 20
_FRAME_ABOVE_ITS_SOURCE = r"\d[,:] in \S+$"
_SIZE_OF_A_CUT = 35


def statement_of(problem: Problem, lines: Lines) -> int | None:
    """The line of source at which it failed, if the tool shows that."""
    place = problem.raised_at[0] if problem.raised_at else None
    if place is not None and place + 1 in problem.span and re.search(_FRAME_ABOVE_ITS_SOURCE, lines[place][-300:]):
        is_source = lines[place + 1].startswith("    ") and place + 1 not in problem.message_lines
        return place + 1 if is_source else None
    message = set(problem.message_lines)
    pointed_at = [
        line for line in problem.span if line not in message and re.match(_POINTS_AT_A_STATEMENT, lines[line])
    ]
    near = problem.span[0] if place is None else place
    return min(pointed_at, key=lambda line: (line > near, abs(line - near)), default=None)


def abridged(problem: Problem, lines: Lines, selection: Selection, room: int) -> list[int]:
    """One unbroken stretch from the failing statement through the message and its diff, under the test's heading.

    It is empty if not even the message fits.
    """
    span = problem.span
    pieces = (selection.piece(line) for line in span)
    costs = (selection.cost(*piece) if piece[0] == line else 0 for piece, line in zip(pieces, span, strict=True))
    before = list(accumulate(costs, initial=0))
    message = [bisect_left(span, line) for line in problem.cause_lines or problem.message_lines if line in span] or [0]
    statement = statement_of(problem, lines)
    statements = [] if statement is None else [bisect_left(span, statement)]
    place = problem.raised_at
    places = [bisect_left(span, place[0])] if place and place[0] in span else []
    heading = next((index for index, line in enumerate(span) if re.search(r"\w", lines[line])), 0)
    for_the_heading = before[heading + 1] - before[heading] + _SIZE_OF_A_CUT

    start, stop = message[0], message[0] + 1

    def reach(index: int) -> None:
        nonlocal start, stop
        wider = min(start, index), max(stop, index + 1)
        if before[wider[1]] - before[wider[0]] + (for_the_heading if wider[0] > heading else 0) <= room:
            start, stop = wider

    for index in (message[-1], *statements, *places):
        reach(index)
    if statement is None:
        for index in range(start, max(start - _LINES_BEFORE, 0) - 1, -1):
            reach(index)
    for index in (*range(stop, len(span)), *range(start, max(start - _MOST_LINES_BEFORE, -1), -1)):
        reach(index)
    # Carets mean nothing without the line that they point into.
    while heading < start < message[0] and not re.search(r"\w", lines[span[start]]):
        start += 1
    return [span[heading], *span[start:stop]] if stop - start > 1 else []
