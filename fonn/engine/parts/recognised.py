"""The lines that adapters know as a tool's."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from fonn.adapters.marks import Marks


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
