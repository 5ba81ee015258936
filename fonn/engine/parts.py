"""Which lines may have been read, and stay exact, and which a run printed."""

from __future__ import annotations

from collections.abc import Sequence

from fonn.adapters.marks import Lines, Marks
from fonn.shell.intent import Intent


class Parts:
    """Only the lines in `runs` may be folded, cleaned up or cut."""

    def __init__(self, runs: Sequence[range], cleans_redrawn_lines: bool = True) -> None:
        self.runs = runs
        """In order, and without overlap."""
        self.cleans_redrawn_lines = cleans_redrawn_lines
        """Whether a line that was drawn over is cleaned up outside the runs too. No listing redraws its lines."""


def find(intent: Intent, lines: Lines, format_marks: Sequence[Marks]) -> Parts:
    if not intent.careful:
        return Parts([range(len(lines))])
    known = recognised_span(len(lines), format_marks)
    return Parts([known] if known else [])


def recognised_span(line_count: int, format_marks: Sequence[Marks]) -> range:
    """From the first to the last line that an adapter knows as a tool's."""
    edges: list[int] = []
    for marks in format_marks:
        edges += (edge for fold in marks.folds for edge in (fold.start, fold.stop - 1))
        edges += (edge for start, stop in marks.claims for edge in (start, stop - 1))
        edges += (edge for _, unit in marks.ranks if unit for edge in (min(unit), max(unit)))
    return range(max(min(edges), 0), min(max(edges) + 1, line_count)) if edges else range(0)
