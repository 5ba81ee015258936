"""Stack traces that Node prints outside any test runner's report."""

from __future__ import annotations

from fonn.adapters.js.js_frames import Stack, fold_context, is_frame, raising_frame
from fonn.adapters.marks import Lines, Marks
from fonn.adapters.shared.layout import with_text
from fonn.adapters.shared.rows import runs

CUES = ("    at ",)


def mark(marks: Marks, lines: Lines, words: frozenset[str]) -> None:
    if "--stack-trace-limit" in words:
        return
    latest: dict[str, range] = {}
    for start, stop, count in runs(lines, 0, len(lines), is_frame):
        if count > 1:
            stack = Stack(start)
            stack.frames = with_text(lines, start, stop)
            fold_context(marks, lines, stack)
            # The raising frame stays, and tells which of the stacks above this one repeats.
            callers = range(raising_frame(lines, stack.frames) + 1, stop)
            earlier = latest.get(lines[callers.start - 1])
            if earlier and lines[earlier.start : earlier.stop] == lines[callers.start : callers.stop]:
                marks.repeat(callers.start, callers.stop, earlier.start, "same callers as before")
            else:
                latest[lines[callers.start - 1]] = callers
