"""Node's stack traces in any output: library frames, recursion, repeats.

They come from an uncaught error, a server's log or a build tool's crash.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from fonn.adapters.js.js_frames import Stack, fold_context, is_frame, is_library, place_of, raising_frame
from fonn.adapters.marks import Lines, Marks
from fonn.adapters.problem import Location
from fonn.adapters.shared.exceptions import Copies, exception_at, names_by_place, whole_exceptions
from fonn.adapters.shared.layout import indent, with_text
from fonn.adapters.shared.rows import is_log_row, runs

CUES = ("    at ",)

_ERROR = re.compile(r"\b\w{0,80}(?:Error|Exception)(?: \[\w++\])?(?::|$)").search
_CAUSE = "[cause]: "
_LONGEST_MESSAGE = 20
_LONGEST_PROPERTIES = 200


def mark(marks: Marks, lines: Lines, words: frozenset[str]) -> None:
    if "--stack-trace-limit" in words:
        return
    exceptions = whole_exceptions(marks, lines)
    callers = Copies(marks, lines, "same callers as above")
    reach = 0
    for start, stop, count in runs(lines, 0, len(lines), is_frame):
        head = _head(lines, range(max(reach, start - _LONGEST_MESSAGE), start))
        reach = max(reach, stop)
        if head is not None:
            reach = _end_of_error(lines, head, stop)
            _mark_error(marks, lines, range(head, reach), exceptions)
        if count > 1:
            stack = Stack(start)
            stack.frames = with_text(lines, start, stop)
            fold_context(marks, lines, stack)
            span = range(raising_frame(lines, stack.frames) + 1, stop)
            if span:
                callers.add(span, names_by_place(_places(lines, span)))


def _head(lines: Lines, above: range) -> int | None:
    """The line that names the error, unless a log's row stands in between."""
    for index in reversed(above):
        if _ERROR(lines[index][:500]):
            return index
        if is_log_row(lines[index]):
            break
    return None


def _end_of_error(lines: Lines, head: int, stop: int) -> int:
    """An error's properties and causes follow its frames, indented, up to a closing brace."""
    depth = indent(lines[head])
    for index in range(stop, min(stop + _LONGEST_PROPERTIES, len(lines))):
        if indent(lines[index]) <= depth:
            return index + 1 if lines[index].strip() == "}" else stop
    return stop


def _mark_error(marks: Marks, lines: Lines, span: range, exceptions: Copies) -> None:
    deepest = max((index for index in span if lines[index].lstrip().startswith(_CAUSE)), default=span.start)
    cause = _message(lines, deepest, span.stop) if deepest > span.start else []
    deepest_first = [*range(deepest, span.stop), *range(span.start, deepest)]
    own = (location for location in _locations(lines, deepest_first) if not is_library(lines[location[0]]))
    told = [*_message(lines, span.start, span.stop), *cause]
    marks.problems.append(exception_at(lines, span, told, cause, next(own, None), _ERROR))
    if not is_log_row(lines[span.start]):
        message = lines[deepest].strip().removeprefix(_CAUSE)
        exceptions.add(span, names_by_place(_places(lines, deepest_first), message))


def _message(lines: Lines, head: int, stop: int) -> list[int]:
    """A cause that is a plain value has no frames, and takes one line."""
    return with_text(lines, head, next((index for index in range(head, stop) if is_frame(lines[index])), head + 1))


def _locations(lines: Lines, indexes: Sequence[int]) -> Iterator[Location]:
    """The project's first."""
    frames = (index for index in indexes if is_frame(lines[index]))
    for index in sorted(frames, key=lambda index: is_library(lines[index])):
        if place := place_of(lines[index]):
            yield index, place


def _places(lines: Lines, indexes: Sequence[int]) -> Iterator[str]:
    for _, place in _locations(lines, indexes):
        yield "/".join(re.split(r"[/\\]", place)[-2:])
