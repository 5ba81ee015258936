"""Vitest: test rows, library frames, repeated failures and logs.

It reads the default, verbose, dot and tree reporters of versions 1 to 4, also as they print for an agent.
"""

from __future__ import annotations

from itertools import pairwise

from fonn.adapters.js.vitest_failures import RULE, find_details, mark_details
from fonn.adapters.js.vitest_progress import END, Progress
from fonn.adapters.marks import Lines, Marks

CUES = ("\n RUN  v", "\n Test Files  ", "⎯⎯[", "\n ✓ ", "\n ❯ ", "\nstdout | ", "\nstderr | ")

_BANNER = (" RUN  v", " DEV  v")
_QUOTED = "(a line of a quoted run)"


def mark(marks: Marks, lines: Lines, words: frozenset[str]) -> None:
    own = list(lines)
    for quoted in _quoted_runs(lines):
        own[quoted.start : quoted.stop] = [_QUOTED] * len(quoted)
        marks.claim(quoted.start, quoted.stop)
    starts = [0, *(index for index, line in enumerate(own) if line and line.startswith(_BANNER))]
    for start, stop in pairwise([*starts, len(lines)]):
        details = list(find_details(own, start, stop))
        Progress(marks, lines, own, details).mark(start, stop)
        mark_details(marks, lines, details)
    for index, line in enumerate(own):
        if line and line.startswith(RULE) and line.endswith("⎯"):
            marks.padding(index, index + 1)


def _quoted_runs(lines: Lines) -> list[range]:
    """Whole runs inside another that ends too: a test printed them, or has them in its message."""
    starts: list[int] = []
    closed: list[range] = []
    quoted: list[range] = []
    for index, line in enumerate(lines):
        if line and line.startswith(_BANNER):
            starts.append(index)
        elif starts and line.startswith(END):
            start = starts.pop()
            while quoted and quoted[-1].start > start:
                quoted.pop()
            inside = []
            while closed and closed[-1].start > start:
                inside.append(closed.pop())
            quoted += reversed(inside)
            closed.append(range(start, index + 1))
    return quoted
