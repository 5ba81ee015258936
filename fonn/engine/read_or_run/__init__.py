"""Which lines may have been read, and stay exact, and which a run printed. No adapter sees a line that was read."""

from __future__ import annotations

from fonn.adapters.marks import Lines
from fonn.adapters.registry import Formats
from fonn.shell.intent import Intent


def find_runs(intent: Intent, lines: Lines, original: Lines, formats: Formats) -> list[range]:
    """In order, and without overlap. Beside a listing, a run still holds that: no adapter takes it for a tool's.

    `original` is the lines before clean-up, which may have drawn over a line's number or its sign in a patch.
    """
    if not intent.beside_a_view:
        return [range(len(lines))]
    from fonn.engine.read_or_run.beside_a_view import runs_in

    return runs_in(intent, lines, original, formats)
