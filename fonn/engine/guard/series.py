"""Folds that hide part of a series: lines that only count, and lines of one shape."""

from __future__ import annotations

import re

from fonn.adapters.generic.counting import LONGEST_PERIOD, NUMBER
from fonn.adapters.marks import Fold, Kind, Lines
from fonn.adapters.shared.rows import shape
from fonn.adapters.shared.trouble import mentions_trouble
from fonn.engine.guard.refusal import Refusal
from fonn.engine.ledger import Ledger
from fonn.engine.streams.stream import Stream


def check(fold: Fold, stream: Stream, ledger: Ledger) -> list[int]:
    """Returns the lines from which the hidden ones follow."""
    staying = _ends_of_shapes(fold, stream.lines) if fold.kind is Kind.SIMILAR else _ends_of_count(fold, stream.lines)
    if not all(map(ledger.is_shown, stream.numbers_at(staying))):
        raise Refusal("a line that the series is told by is hidden")
    return staying


def _ends_of_count(fold: Fold, lines: Lines) -> list[int]:
    for period in range(1, LONGEST_PERIOD + 1):
        before, after = range(fold.start - 2 * period, fold.start), range(fold.stop, fold.stop + period)
        fits = before.start >= 0 and after.stop <= len(lines)
        if fits and all(_counts(lines[first : after.stop : period]) for first in before[:period]):
            return [*before, *after]
    raise Refusal("the lines do not count on by one step, or speak of trouble")


def _counts(rows: Lines) -> bool:
    """Whether each row can be rebuilt from the first two, whose numbers give the steps."""
    if mentions_trouble(rows[0]):
        return False
    first, second = re.split(NUMBER, rows[0]), re.split(NUMBER, rows[1])
    if len(first) != len(second):
        return False
    numbers = [(int(one), int(two) - int(one), len(one)) for one, two in zip(first[1::2], second[1::2], strict=True)]
    padded = [one.startswith("0") and len(one) > 1 for one in first[1::2]]
    rebuilt = list(first)
    for index, row in enumerate(rows):
        rebuilt[1::2] = [
            str(start + index * step).zfill(width if is_padded else 0)
            for (start, step, width), is_padded in zip(numbers, padded, strict=True)
        ]
        if "".join(rebuilt) != row:
            return False
    return True


def _ends_of_shapes(fold: Fold, lines: Lines) -> list[int]:
    """Each hidden line has its shape's first line above it and its last line below it, among the anchors."""
    above = {shape(lines[line]) for line in fold.anchors if line < fold.start}
    below = {shape(lines[line]) for line in fold.anchors if line >= fold.stop}
    hidden = {shape(line) for line in lines[fold.start : fold.stop]}
    if not hidden <= above & below or any(map(mentions_trouble, hidden)):
        raise Refusal("no line of the same shape stays on each side, or the lines speak of trouble")
    return list(fold.anchors)
