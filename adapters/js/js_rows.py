"""The rows that JavaScript runners print as tests finish, flat or as a tree of suites."""

from __future__ import annotations

from collections.abc import Callable
from itertools import groupby

from fonn.adapters.marks import Grammar, Lines, Marks
from fonn.adapters.shared.layout import all_blank, indent

PASSING = "passing rows"
SKIPPED = "skipped rows"
FAILING = "failing (detailed below)"
PROGRESS = "progress rows"
ATTACHED = ""
"""A heading or other line that goes with the rows around it, and is not counted."""
STAYS = "stays"

# A few skipped tests are worth reading. More are the work of a name filter.
FEW_SKIPPED = 10


class Rows:
    """Collects the rows to hide by line number, with what each is."""

    def __init__(self, lines: Lines) -> None:
        self._lines = lines
        self._kinds: dict[int, str] = {}

    def hide(self, start: int, kind: str, stop: int = 0) -> None:
        """Hide the row at `start`, and the lines up to `stop` that belong to it."""
        self._kinds.update(dict.fromkeys(range(start + 1, stop), ATTACHED))
        self._kinds[start] = kind

    def hide_tree(self, span: range, kind_of: Callable[[int], str | None], is_heading: Callable[[int], object]) -> None:
        """Hide a tree's rows, and each heading with no row that stays under it.

        `kind_of` is None for a line that is not a row. A heading is directly above a line one level deeper.
        """
        kinds = [kind_of(index) for index in span]
        staying = (STAYS, SKIPPED) if kinds.count(SKIPPED) <= FEW_SKIPPED else (STAYS,)
        below = shown = -1
        for index, kind in zip(reversed(span), reversed(kinds), strict=True):
            depth = indent(self._lines[index])
            if kind is None and depth + 2 == below and is_heading(index):
                kind = STAYS if depth < shown else ATTACHED
            if kind in staying:
                shown = depth
            elif kind is not None:
                self._kinds[index] = kind
            elif depth:
                # It may be a heading that a print parted from its rows.
                shown = min(shown, depth)
            below = -1 if kind is None else depth

    def show(self, index: int) -> None:
        self._kinds.pop(index, None)

    def show_few_skipped(self) -> None:
        skipped = [index for index, kind in self._kinds.items() if kind == SKIPPED]
        for index in skipped if len(skipped) <= FEW_SKIPPED else ():
            del self._kinds[index]

    def show_last(self, after: int = -1) -> None:
        """Keep the last row past line `after`: in a run with no summary, it shows how far the runner got."""
        last = max((index for index, kind in self._kinds.items() if kind in (PASSING, SKIPPED)), default=-1)
        if last > after:
            del self._kinds[last]

    def fold(self, marks: Marks, rows: Grammar) -> None:
        """`rows` matches every line that may be hidden."""
        run: list[int] = []
        for index in sorted(self._kinds):
            if run and not all_blank(self._lines, run[-1] + 1, index):
                self._fold_run(marks, run, rows)
                run = []
            run.append(index)
        self._fold_run(marks, run, rows)

    def _fold_run(self, marks: Marks, run: list[int], rows: Grammar) -> None:
        kinds = [self._kinds[index] for index in run]
        label = next(filter(None, kinds), "")
        # One short row says more than its marker, and costs no more.
        if not label or (len(run) == 1 and len(self._lines[run[0]]) < 80):
            return
        labels = {}
        for index, kind in zip(run, kinds, strict=True):
            labels[index] = label = kind or label
        for label, group in groupby(run, labels.__getitem__):
            indexes = list(group)
            marks.noise(indexes[0], indexes[-1] + 1, label, rows, sum(bool(self._kinds[index]) for index in indexes))


def shrink_coverage(marks: Marks, lines: Lines) -> None:
    """Istanbul's table keeps every row and loses its padding."""
    end = 0
    for index, line in enumerate(lines):
        if index >= end and line.startswith("File ") and "| % Stmts |" in line:
            end = index
            while end < len(lines) and lines[end].count("|") == line.count("|"):
                end += 1
            marks.padding(index - (index > 0 and lines[index - 1].startswith("---")), end, gaps=True)
