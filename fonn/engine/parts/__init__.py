"""Which lines may have been read, and stay exact, and which a run printed."""

from __future__ import annotations

from collections.abc import Sequence

from fonn.adapters.marks import Lines, Marks
from fonn.engine.parts.recognised import recognised_span
from fonn.shell.intent import Intent

__all__ = ["Parts", "find", "recognised_span"]


class Parts:
    """Only the lines in `runs` may be folded, cleaned up or cut."""

    def __init__(self, runs: Sequence[range], cleans_redrawn_lines: bool = True) -> None:
        self.runs = runs
        """In order, and without overlap."""
        self.cleans_redrawn_lines = cleans_redrawn_lines
        """Whether a line that was drawn over is cleaned up outside the runs too. No listing redraws its lines."""


def find(intent: Intent, lines: Lines, format_marks: Sequence[Marks], original: Lines = ()) -> Parts:
    """`original` is the lines before clean-up, which may have drawn over a line's number or its sign in a patch."""
    if not intent.may_contain_read:
        return Parts([range(len(lines))])
    if intent.beside_a_view:
        from fonn.engine.parts.beside_a_view import runs_in

        return Parts(runs_in(intent, lines, original or lines, format_marks), cleans_redrawn_lines=False)
    known = recognised_span(len(lines), format_marks)
    return Parts([known] if known else [])
