"""What PHP's test runners share beyond their traces: one cause that many tests reach by different calls."""

from __future__ import annotations

from collections.abc import Sequence

from fonn.adapters.marks import Lines, Marks
from fonn.adapters.shared.failures import Failure, Role, mark_failures


def mark_php_failures(marks: Marks, lines: Lines, failures: Sequence[Failure]) -> None:
    _tell_each_place_once(lines, failures)
    mark_failures(marks, lines, failures)
    _fold_shared_openings(marks, lines, failures)


def _tell_each_place_once(lines: Lines, failures: Sequence[Failure]) -> None:
    """A method's data sets fail on one line. Under a budget, more of their messages fit without it."""
    goes_without: dict[tuple[str, ...], bool] = {}
    previous = ""
    for failure in failures:
        line, place = failure.place or (None, "")
        # Failures with equal headlines must go on having equal ones.
        headline = tuple(lines[index] for index in failure.headline)
        if line in failure.headline and goes_without.setdefault(headline, place == previous):
            failure.headline, failure.locations = [index for index in failure.headline if index != line], ()
        previous = place


def _fold_shared_openings(marks: Marks, lines: Lines, failures: Sequence[Failure]) -> None:
    """A trace starts where it was raised, so a later failure folds down to the first frame that differs."""
    # A tree of openings: a line, under the line before it, leads to where it was first shown.
    shown: dict[tuple[int | None, str], tuple[int, Failure]] = {}
    for failure in failures:
        start, own_frame = failure.start + 1, _own_frame(failure)
        parent, stop, teller = None, start, failure
        for index in range(start, own_frame):
            parent, first = shown.setdefault((parent, lines[index]), (index, failure))
            if first is not failure:
                stop, teller = index + 1, first
        holds_message = all(part.stop <= stop for part in failure.parts if part.role is Role.MESSAGE)
        # Where all of the two traces but the tests' own frames is equal, their parts fold already.
        is_whole = stop == own_frame and own_frame - failure.start == _own_frame(teller) - teller.start
        if teller is not failure and holds_message and not is_whole and max(failure.headline, default=stop) < stop:
            marks.repeat(start, stop, teller.start + 1, f"same error as {teller.label}", refers_to=teller.label)


def _own_frame(failure: Failure) -> int:
    return failure.place[0] if failure.place else failure.start
