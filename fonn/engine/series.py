"""The guard's checks of the folds that hide part of a series: lines that only count, and lines of one shape."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable

from fonn.adapters.marks import Fold, Kind, Lines
from fonn.adapters.shared.rows import shape
from fonn.adapters.shared.trouble import mentions_trouble

LONGEST_PERIOD = 3
_NUMBER = r"([0-9]{1,18})"


def holds(fold: Fold, lines: Lines, is_visible: Callable[[int], bool]) -> Iterable[int] | None:
    """The lines that must stay visible for the fold to be true, or None if it is not."""
    if fold.kind is Kind.SIMILAR:
        return _holds_as_similar(fold, lines)
    for period in range(1, LONGEST_PERIOD + 1):
        before, after = range(fold.start - 2 * period, fold.start), range(fold.stop, fold.stop + period)
        fits = before.start >= 0 and after.stop <= len(lines) and all(map(is_visible, before))
        if fits and all(_counts(lines[first : after.stop : period]) for first in before[:period]):
            return (*before, *after)
    return None


def _counts(rows: Lines) -> bool:
    """Whether each row can be rebuilt from the first two, whose numbers give the steps."""
    if mentions_trouble(rows[0]):
        return False
    first, second = re.split(_NUMBER, rows[0]), re.split(_NUMBER, rows[1])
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


def _holds_as_similar(fold: Fold, lines: Lines) -> Iterable[int] | None:
    """Each hidden line has its shape's first line above it and its last line below it, among the anchors."""
    anchors = fold.anchors or (fold.start - 1, fold.stop)
    if not all(0 <= line < len(lines) and not fold.start <= line < fold.stop for line in anchors):
        return None
    above = {shape(lines[line]) for line in anchors if line < fold.start}
    below = {shape(lines[line]) for line in anchors if line >= fold.stop}
    hidden = {shape(line) for line in lines[fold.start : fold.stop]}
    if hidden <= above and hidden <= below and not any(map(mentions_trouble, hidden)):
        return anchors
    return None
