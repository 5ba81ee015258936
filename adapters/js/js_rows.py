"""The rows that JavaScript runners print as tests finish, flat or as a tree of suites."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import groupby

from fonn.adapters.grammar import Grammar
from fonn.adapters.marks import Lines, Marks
from fonn.adapters.shared.layout import adjacent, indent
from fonn.adapters.shared.trouble import reports_trouble

PASSING = "passing rows"
SKIPPED = "skipped rows"
FAILING = "failing (detailed below)"
PROGRESS = "progress rows"
ATTACHED = ""
"""A heading or other line that goes with the rows around it, and is not counted."""
STAYS = "stays"

TITLE = r"[^(]*+(?:\((?!\d[\d.]*+ ?m?s\))[^(]*+)*"
"""A title ends at the first time in brackets, so that text which lands after the time is no part of the row."""

# A few skipped tests are worth reading. More are the work of a name filter.
FEW_SKIPPED = 10
_SHORT_ROW = 80


class Rows:
    """Collects the rows to hide by line number, with what each is. A row that stays keeps the headings over it."""

    def __init__(self, lines: Lines) -> None:
        self._lines = lines
        self._kinds: dict[int, str] = {}
        self._headings: dict[int, int] = {}
        self._ends: dict[int, int] = {}
        self._retellings: dict[int, Sequence[int]] = {}

    def hide(self, start: int, kind: str, stop: int | None = None, retold_at: Sequence[int] = ()) -> None:
        """Hide the row at `start`, and the lines up to `stop` that belong to it.

        Those that no grammar can know, such as the rest of a message, are `retold_at` lines that stay.
        """
        if stop is not None:
            self._kinds.update(dict.fromkeys(range(start + 1, stop), ATTACHED))
            self._ends[start] = stop
        if retold_at:
            self._retellings[start] = retold_at
        self._kinds[start] = kind

    def put_under(self, row: int, heading: int) -> None:
        """Say whose the row is: if it stays, so does its suite's or its file's line."""
        self._headings[row] = heading

    def hide_tree(
        self,
        span: range,
        kind_of: Callable[[int], str | None],
        is_heading: Callable[[int], object],
        root: int | None = None,
    ) -> None:
        """Hide a tree's rows and headings. `root` is the line of the file that all of them are under.

        `kind_of` is None for a line that is not a row. A heading is directly above a line one level deeper.
        """
        kinds = {index: kind for index in span if (kind := kind_of(index)) is not None}
        for index in sorted(kinds):
            while index > span.start and index - 1 not in kinds and self._leads(index - 1) and is_heading(index - 1):
                index -= 1
                kinds[index] = ATTACHED
        if not kinds:
            return
        staying = {STAYS}
        if sum(kind == SKIPPED for kind in kinds.values()) <= FEW_SKIPPED:
            staying.add(SKIPPED)
        path: list[int] = []
        for index in range(min(kinds), max(kinds) + 1):
            if index in kinds:
                self._place(index, path, root)
                if kinds[index] == ATTACHED:
                    path.append(index)
                if kinds[index] not in staying:
                    self._kinds[index] = kinds[index]
            elif self._lines[index].startswith("  "):
                # It may be a row that is not understood. It may as well be a print, so it closes no heading.
                self._place(index, list(path), root)

    def _place(self, index: int, path: list[int], root: int | None) -> None:
        """Close the headings on the path that the line is not under, and put it under the last of the others."""
        depth = indent(self._lines[index])
        while path and indent(self._lines[path[-1]]) >= depth:
            path.pop()
        if path:
            self.put_under(index, path[-1])
        elif root is not None:
            self.put_under(index, root)

    def _leads(self, index: int) -> bool:
        line = self._lines[index]
        return indent(line) + 2 == indent(self._lines[index + 1]) and not reports_trouble(line)

    def show(self, index: int) -> None:
        for line in range(index, self._ends.get(index, index + 1)):
            self._kinds.pop(line, None)

    def show_few_skipped(self) -> None:
        skipped = [index for index, kind in self._kinds.items() if kind == SKIPPED]
        if len(skipped) <= FEW_SKIPPED:
            for index in skipped:
                self.show(index)

    def show_last(self, after: int | None = None) -> None:
        """Keep the last row, unless the summary at line `after` follows it: it shows how far the runner got."""
        last = max((index for index, kind in self._kinds.items() if kind in (PASSING, SKIPPED)), default=None)
        if last is not None and (after is None or last > after):
            self.show(last)

    def fold(self, marks: Marks, rows: Grammar) -> None:
        """`rows` vouches for every line that may be hidden. A row that it does not match stays."""
        for row in [index for index, kind in self._kinds.items() if kind != ATTACHED and not rows(self._lines[index])]:
            self.show(row)
        # From the end, so that a heading that comes to stay is looked at in its turn.
        for row in sorted(self._headings, reverse=True):
            if row not in self._kinds:
                self.show(self._headings[row])
        for run in adjacent(self._lines, self._kinds):
            self._fold_run(marks, run, rows)

    def _fold_run(self, marks: Marks, run: list[int], rows: Grammar) -> None:
        kinds = [self._kinds[index] for index in run]
        label = next(filter(None, kinds), "")
        # One short row says more than its marker, and costs no more.
        if not label or (len(run) == 1 and len(self._lines[run[0]]) < _SHORT_ROW):
            return
        labels = {}
        for index, kind in zip(run, kinds, strict=True):
            if kind != ATTACHED:
                label = kind
            labels[index] = label
        for label, group in groupby(run, labels.__getitem__):
            indexes = list(group)
            counted = [index for index in indexes if self._kinds[index] != ATTACHED]
            anchors = {line for index in counted for line in self._retellings.get(index, ())}
            marks.noise(indexes[0], indexes[-1] + 1, label, rows, len(counted), sorted(anchors))
