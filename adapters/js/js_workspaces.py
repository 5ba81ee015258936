"""Workspace runners put a package's name before each line, and interleave packages.

Each package's lines are marked as an output of their own, and the marks are carried back to the real lines.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence

from fonn.adapters.marks import Fold, Kind, Lines, Marks, Place
from fonn.adapters.shared.layout import all_blank
from fonn.adapters.shared.rows import is_blank

# pnpm's `packages/api test: `, Turborepo's `api:test: `, and Yarn's `[api]: `.
_PREFIX = re.compile(r"([@\w./-]{1,100}+[ :]test[\w:-]{0,40}:|\[[@\w./-]{1,100}+\]:)(?: |$)").match
_FEWEST_LINES = 5


def mark_each_package(marks: Marks, lines: Lines, mark_plain: Callable[[Marks, Lines], None]) -> None:
    mark_plain(marks, lines)
    packages: dict[str, list[int]] = {}
    for index, line in enumerate(lines):
        if ":" in line and (prefix := _PREFIX(line)):
            packages.setdefault(prefix[1], []).append(index)
    for name, numbers in packages.items():
        if len(numbers) >= _FEWEST_LINES:
            package = _Package(marks, name, numbers, lines)
            inner = Marks(marks.adapter)
            mark_plain(inner, package.lines)
            package.carry_back(inner)


class _Package:
    def __init__(self, marks: Marks, name: str, numbers: Sequence[int], lines: Lines) -> None:
        self._marks = marks
        self._name = name
        self._width = width = len(name) + 1
        self._numbers = numbers
        self.lines = [lines[number][width:] for number in numbers]

    def carry_back(self, inner: Marks) -> None:
        marks, numbers = self._marks, self._numbers
        reach = -1
        for fold in sorted(inner.folds, key=lambda fold: (fold.start, -fold.stop)):
            # A blank line is not blank behind a prefix, so it has to fold for its neighbours to merge.
            if 0 <= reach < fold.start and all_blank(self.lines, reach, fold.start):
                self._carry_fold(_blank_lines(fold, reach))
            self._carry_fold(fold)
            reach = max(reach, fold.stop)
        for start, stop in inner.claims:
            for piece in self._pieces(start, stop):
                marks.claim(*self._span(piece))
        for tier, unit in inner.ranks:
            marks.rank(tier, [numbers[line] for line in unit])
        for quote in inner.quotes:
            place = Place(numbers[quote.place.line], quote.place.text) if quote.place else None
            marks.quote(numbers[quote.line], quote.text, quote.cause, place)

    def _carry_fold(self, fold: Fold) -> None:
        """The brief label is left behind: the previous failure may be another package's."""
        marks, numbers, count = self._marks, self._numbers, fold.count
        shift = fold.start - fold.same_as if fold.same_as is not None else 0

        def rows(line: str) -> object:
            return is_blank(line[self._width :]) or (fold.rows and fold.rows(line[self._width :]))

        pieces = list(self._pieces(fold.start, fold.stop, shift))
        for piece in pieces:
            share = count if len(pieces) == 1 else len(piece) if count == fold.stop - fold.start else 0
            label = fold.label
            if label.startswith("same ") and numbers[piece.start - 1] != numbers[piece.start] - 1:
                # After another package's line, the marker must say whose failure it continues.
                label = f"{self._name} {label}"
            if fold.kind is Kind.REPEAT:
                marks.repeat(*self._span(piece), numbers[piece.start - shift], label, count=share)
            elif fold.kind is Kind.CONTEXT:
                marks.context(*self._span(piece), label, rows, [numbers[line] for line in fold.anchors], share)
            else:
                marks.noise(*self._span(piece), label, rows, share)

    def _pieces(self, start: int, stop: int, shift: int = 0) -> Iterator[range]:
        """Split a span where another package's lines interrupt it, or its copy `shift` lines earlier."""
        numbers = self._numbers
        for line in range(start + 1, stop):
            if numbers[line] - numbers[line - 1] > 1 or numbers[line - shift] - numbers[line - shift - 1] > 1:
                yield range(start, line)
                start = line
        yield range(start, stop)

    def _span(self, piece: range) -> tuple[int, int]:
        return self._numbers[piece.start], self._numbers[piece.stop - 1] + 1


def _blank_lines(following: Fold, start: int) -> Fold:
    return Fold(following.adapter, Kind.NOISE, start, following.start, following.label)
