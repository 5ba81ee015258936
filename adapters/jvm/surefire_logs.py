"""Which of Surefire's lines were printed while only classes that passed were running."""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Iterator
from itertools import accumulate, pairwise

from fonn.adapters.grammar import Grammar
from fonn.adapters.jvm.quiet_logs import fold_quiet_rows, quiet_rows
from fonn.adapters.marks import Lines, Marks
from fonn.adapters.shared.layout import with_text

_RUNNING = Grammar(r"\[INFO\] Running (?P<name>[^\s'].*)|Running (?P<bare>[\w$]++(?>(?:\.[\w$]++)+))")
_RESULT = Grammar(
    r"(?:\[\w++\] )?Tests run: (?P<count>\d++), Failures: (?P<failures>\d++), Errors: (?P<errors>\d++), "
    r"Skipped: (?P<skipped>\d++)(?P<timed>, Time elapsed: [^-]*+(?:--? in (?P<name>.+))?)?"
)
_NEXT_PLUGIN = "[INFO] --- "
_IS_A_CLASS = re.compile(r"[\w$.]++").fullmatch


class _Class:
    """From its `Running` row to its result."""

    def __init__(self, start: int, stop: int) -> None:
        self.start = start
        self.stop = stop
        self.has_passed = False
        self.is_empty = False


def fold_logs_of_passing_classes(marks: Marks, lines: Lines) -> None:
    # In a parallel run, a failure's report may come while other classes are running.
    in_failures = {index for start, stop in marks.claims for index in range(start, stop)}
    for span in _spans_of_passing_classes(lines):
        rows = [index for index in quiet_rows(lines, span) if index not in in_failures]
        fold_quiet_rows(marks, lines, rows, "passing tests")
        # The `Running` row folds over a claim, and otherwise stays to say whose lines are left.
        if rows and rows == with_text(lines, span.start, span.stop):
            marks.claim(span.start, span.stop)


def _spans_of_passing_classes(lines: Lines) -> Iterator[range]:
    """Classes may run in parallel, and nothing says which of them printed a line. So all of them must have passed."""
    classes = sorted(_classes(lines), key=lambda one: one.start)
    _pass_on_to_outer_classes(classes)
    changes: dict[int, list[int]] = {}
    for one in classes:
        changes.setdefault(one.start, [0, 0])[one.has_passed] += 1
        changes.setdefault(one.stop, [0, 0])[one.has_passed] -= 1
    doubtful = passing = 0
    for start, stop in pairwise(sorted(changes)):
        doubtful, passing = doubtful + changes[start][False], passing + changes[start][True]
        if passing and not doubtful:
            yield range(start + 1, stop)


def _pass_on_to_outer_classes(classes: list[_Class]) -> None:
    """An outer class sets up its nested ones, and its tests may count as theirs. Otherwise 0 tests are no pass."""
    never = max((one.stop for one in classes), default=0) + 1
    failing_stops = (never if one.has_passed else one.stop for one in reversed(classes))
    first_failing_stops = list(accumulate(failing_stops, min))[::-1]
    next_starts = [*(one.start for one in classes), never][1:]
    for one, failing_stop, next_start in zip(classes, first_failing_stops, next_starts, strict=True):
        if failing_stop <= one.stop or (one.is_empty and next_start > one.stop):
            one.has_passed = False


def _classes(lines: Lines) -> Iterator[_Class]:
    """One with no result has hung or crashed, and runs to the end."""
    running: dict[str, deque[_Class]] = {}
    phrases: list[str] = []
    is_green = "[INFO] BUILD SUCCESS" in lines and "[INFO] BUILD FAILURE" not in lines
    last_row = last_result = -1
    for index, line in enumerate(lines):
        if "Running " in line and (row := _RUNNING(line)):
            started = _Class(index, len(lines))
            name = row["name"] or row["bare"]
            running.setdefault(name, deque()).append(started)
            if not _IS_A_CLASS(name):
                phrases.append(name)
            yield started
        elif "Tests run: " in line and (row := _RESULT(line)):
            # Early versions do not say whose result it is.
            name = row["name"] or (next(iter(running)) if len(running) == 1 else "")
            is_sound = row["failures"] == row["errors"] == "0"
            if row["timed"] and name in running:
                ended = running[name].popleft()
                if not running[name]:
                    del running[name]
            elif row["timed"] or (is_green and (last_row == last_result >= 0 or not is_sound)):
                # Its start was cut off. Or these are the totals, and the contexts have logged that they close.
                ended = _Class(last_row if is_sound else -1, index)
                yield ended
            else:
                continue
            # The log of a class with a skipped test may say why.
            ended.has_passed = is_sound and (row["skipped"] == "0" or not row["timed"])
            ended.stop, ended.is_empty = index, row["count"] == "0"
            last_result = index if row["timed"] else -1
        elif line.endswith(" T E S T S"):
            # Other plugins say what they are running too. A class may be of a module that is built in parallel.
            while phrases:
                for other in running.pop(phrases.pop(), ()):
                    other.stop = index
        elif not line.startswith(_NEXT_PLUGIN):
            continue
        last_row = index
