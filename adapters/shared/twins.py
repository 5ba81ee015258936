"""The old way to describe twins, until no adapter uses it."""

from __future__ import annotations

from collections.abc import Sequence

from fonn.adapters.marks import Lines, Marks
from fonn.adapters.shared.failures import Failure, mark_failures


class NamedFailure(Failure):
    def __init__(self, label: str, start: int, stop: int, title: str, prefix: str = "", kind: str = "") -> None:
        super().__init__(label, start, stop, title=title, prefix=prefix)


def mark_failures_and_twins(marks: Marks, lines: Lines, failures: Sequence[NamedFailure]) -> None:
    mark_failures(marks, lines, failures)
