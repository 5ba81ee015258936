"""Progress that comes under headings, such as a build's goals: a heading stays if anything under it does."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from itertools import groupby

from fonn.adapters.grammar import Grammar
from fonn.adapters.marks import Lines, Marks
from fonn.adapters.shared.layout import all_blank
from fonn.adapters.shared.trouble import mentions_trouble, reports_trouble

_LINES_TO_AN_ERROR = 3


def before_trouble(lines: Lines, rows: Collection[int], harmless: Collection[int] = ()) -> Iterator[int]:
    """The last row of each run that trouble follows. It tells which step went wrong."""
    for index in rows:
        if index + 1 not in rows:
            below = [line for line in range(index + 1, index + 1 + _LINES_TO_AN_ERROR) if line < len(lines)]
            news = [lines[line] for line in below if line not in rows and line not in harmless]
            # A long line that only mentions trouble is a command with a flag such as `-Werror`.
            if any(map(reports_trouble, news)) or any(len(line) < 300 and mentions_trouble(line) for line in news[:1]):
                yield index


class Steps:
    """The rows to fold. An adapter adds them from the top down, and takes back those that turn out to matter."""

    def __init__(self, lines: Lines) -> None:
        self._lines = lines
        self._rows: dict[int, tuple[str, int]] = {}
        self._spacers: set[int] = set()
        self.heading: int | None = None

    def __contains__(self, index: int) -> bool:
        return index in self._rows

    def add(self, index: int, label: str, count: int = 1) -> None:
        self._rows[index] = (label, count)

    def add_spacer(self, index: int, label: str) -> None:
        """A rule folds with the rows around it. Alone, it costs fewer tokens than a marker would."""
        self.add(index, label)
        self._spacers.add(index)

    def add_heading(self, index: int, label: str) -> None:
        self.add(index, label)
        self.heading = index

    def keep(self, index: int | None) -> None:
        if index is not None:
            self._rows.pop(index, None)

    def keep_before_trouble(self, index: int | None, news: int) -> None:
        """Keep the row of a transfer that was under way, if the line that stays after it speaks of trouble."""
        if index is not None and mentions_trouble(self._lines[news]):
            self.keep(index)

    def keep_heading(self) -> None:
        self.keep(self.heading)

    def keep_last(self, after: int | None) -> None:
        """Unless the tool's verdict comes `after` it, the last row shows how far the tool got."""
        last = max(self._rows, default=None)
        if last is not None and (after is None or after < last):
            self.keep(last)
            self.keep_heading()

    def fold(self, marks: Marks, rows: Grammar) -> None:
        for run in self._runs():
            if self._spacers.issuperset(run):
                marks.padding(run[0], run[-1] + 1)
                continue
            for label, group in groupby(run, lambda index: self._rows[index][0]):
                alike = list(group)
                marks.noise(alike[0], alike[-1] + 1, label, rows, sum(self._rows[index][1] for index in alike))

    def _runs(self) -> list[list[int]]:
        runs: list[list[int]] = []
        for index in sorted(self._rows):
            if not runs or (runs[-1][-1] + 1 < index and not all_blank(self._lines, runs[-1][-1] + 1, index)):
                runs.append([])
            runs[-1].append(index)
        return runs


def fold_steps(
    marks: Marks, lines: Lines, rows: Grammar, label: str, staying: Collection[int] = (), totals_at: int | None = None
) -> None:
    """Fold the rows, but for those that tell where something went wrong or how far the tool got."""
    steps = Steps(lines)
    found = {index for index, line in enumerate(lines) if line and rows(line)}
    for index in found:
        steps.add(index, label)
    steps.keep_last(totals_at)
    for index in (*staying, *before_trouble(lines, found)):
        steps.keep(index)
    steps.fold(marks, rows)
