"""Python tracebacks outside a test runner's report: in a script's output, a build or a log."""

from __future__ import annotations

from fonn.adapters.marks import Lines, Marks, Tier
from fonn.adapters.problem import ERROR, Problem, file_of
from fonn.adapters.python.python_frames import Traceback, fold_frames, location_of, tracebacks

CUES = ('  File "',)


def mark(marks: Marks, lines: Lines, words: frozenset[str]) -> None:
    first_with_text: dict[tuple[str, ...], Traceback] = {}
    last_with_message: dict[str, Traceback] = {}
    for traceback in tracebacks(lines, 0, len(lines)):
        if traceback.has_message(lines, len(lines)):
            first = first_with_text.setdefault(tuple(lines[traceback.start : traceback.stop + 1]), traceback)
            message = lines[traceback.stop]
            marks.problems.append(_problem(lines, traceback))
            if first is traceback:
                _rank(marks, traceback, is_new=message not in last_with_message)
            # The message stays and says which traceback this is, unless another had that message since.
            elif last_with_message[message] is first:
                marks.repeat(traceback.start, traceback.stop, first.start, "same traceback as this error had above")
            last_with_message[message] = first
        fold_frames(marks, lines, traceback)


def _problem(lines: Lines, traceback: Traceback) -> Problem:
    last, place = traceback.stop, location_of(lines, traceback.innermost_frame())
    span = range(traceback.start, last + 1)
    return Problem(ERROR, span, lines[last].strip(), (last,), file=file_of(place[1]), raised_at=place)


def _rank(marks: Marks, traceback: Traceback, *, is_new: bool) -> None:
    if is_new:
        marks.rank(
            Tier.MESSAGE, sorted({traceback.innermost_frame().start, traceback.frames[-1].start, traceback.stop})
        )
    marks.rank(Tier.EXAMPLE, range(traceback.start, traceback.stop + 1))
