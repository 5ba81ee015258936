"""Which lines may have been read, and stay exact, and which a run printed."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from fonn.adapters.marks import Lines, Marks
from fonn.shell.intent import Intent


class Parts:
    """Only the lines in `runs` may be folded, cleaned up or cut."""

    def __init__(self, runs: Sequence[range], cleans_redrawn_lines: bool = True) -> None:
        self.runs = runs
        """In order, and without overlap."""
        self.cleans_redrawn_lines = cleans_redrawn_lines
        """Whether a line that was drawn over is cleaned up outside the runs too. No listing redraws its lines."""


def find(intent: Intent, lines: Lines, format_marks: Sequence[Marks], original: Lines = ()) -> Parts:
    """`original` is the lines before clean-up, which may have drawn over a line's number or its sign in a patch."""
    if not intent.careful:
        return Parts([range(len(lines))])
    if intent.beside_a_view:
        from fonn.engine.parts.beside_a_view import runs_in

        return Parts(runs_in(intent, lines, original or lines, format_marks), cleans_redrawn_lines=False)
    known = recognised_span(len(lines), format_marks)
    return Parts([known] if known else [])


def recognised_span(line_count: int, format_marks: Sequence[Marks]) -> range:
    """From the first to the last line that an adapter knows as a tool's."""
    return recognised_within(range(line_count), format_marks)


def recognised_within(region: range, format_marks: Sequence[Marks]) -> range:
    start, stop = region.stop, region.start
    for marks in format_marks:
        for span in marked_spans(marks):
            if span.start < region.stop and span.stop > region.start:
                start, stop = min(start, span.start), max(stop, span.stop)
    return range(max(start, region.start), min(stop, region.stop)) if start < stop else range(0)


def marked_spans(marks: Marks) -> Iterator[range]:
    yield from (range(fold.start, fold.stop) for fold in marks.folds)
    yield from (range(start, stop) for start, stop in marks.claims)
    yield from (range(min(unit), max(unit) + 1) for _, unit in marks.ranks if unit)
