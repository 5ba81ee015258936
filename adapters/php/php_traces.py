"""PHP's stack traces, as PHPUnit, Collision and PHP itself print them inside a failure."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import pairwise

from fonn.adapters.grammar import Grammar
from fonn.adapters.marks import Lines, Marks
from fonn.adapters.shared.failures import Failure, Role
from fonn.adapters.shared.frames import Frame, fold_library_frames, fold_recursion

BOX = "│┐├┊╵┴"
"""What TestDox draws to the left of a failure's lines."""

_FRAME = Grammar(
    rf"(?:   [{BOX}] | {{0,2}})(?:"
    r"(?P<place>(?:/|[A-Z]:\\|phar://|phpvfscomposer://)[^:]{1,1000}:\d+)"
    r"|(?<=^  )\d{1,4} {1,3}(?P<numbered>[^:▕]{1,1000}:\d+)"
    r"|#\d+ (?:(?P<file>[^:]{1,1000}|(?:[A-Z]|phar):[^:]{1,1000})\(\d+\): .*|\[internal function\]: .*|\{main\}))"
)
# Collision prints the call below a frame, and a note in place of the frames that it hides.
_DETAIL = Grammar(r" {6}(?:\+\d+ vendor frames|[\w\\@]{1,500}(?:::|\().*)")
_FRAME_ROWS = Grammar(_FRAME, _DETAIL)
# A project may have a `vendor` of its own. Composer's holds `maker/package/`, in small letters.
_LIBRARY = re.compile(
    r"(?:^|(?<!views)/)vendor/(?:[a-z\d_.-]++/[a-z\d_.-]++/|bin/|composer/|autoload)|"
    r"^/usr/(?:share/php|bin)/|^phar:|^\[internal\]|/(?:phpunit|[\w.-]{1,80}\.phar)(?::\d+)?$"
)
_BEHIND_A_RESPONSE = ("The following exception occurred during the", "The following errors occurred during the")
_AFTER_A_PAGE = ("To contain: ", "Not to contain: ")
_LONG_MESSAGE = 8
# A package may be tested where it is installed, under `vendor`.
_TEST_FILE = re.compile(r"/tests/.{0,500}Test\.php(?::\d+)?$", re.IGNORECASE)


def is_library(path: str, project: str = "") -> bool:
    """The folders above the `project` say nothing."""
    path = path.replace("\\", "/").removeprefix(project)
    return bool(_LIBRARY.search(path)) and not _TEST_FILE.search(path)


def _project_under_vendor(lines: Lines) -> str:
    """The project's folder, if that is in one named `vendor`. Its own tests or its own `vendor` show where it is."""
    for line in lines:
        if "vendor" in line and (path := _path_in(line).replace("\\", "/")):
            test = _TEST_FILE.search(path)
            folder = path[: test.start() if test else max(path.rfind("/vendor/"), 0)] + "/"
            if "/vendor/" in folder:
                return folder
    return ""


def _path_in(line: str) -> str:
    found = _FRAME(line)
    return (found["place"] or found["numbered"] or found["file"] or "") if found else ""


def is_empty(line: str) -> bool:
    return not line.strip(BOX + " \t")


def place_in(line: str) -> str:
    """The `file:line` of a frame's row, where it is written that way."""
    found = _FRAME(line)
    return (found["place"] or found["numbered"] or "") if found else ""


def traces(lines: Lines, start: int, stop: int) -> Iterator[list[Frame]]:
    """Each run of frames in the span."""
    trace: list[Frame] = []
    project = _project_under_vendor(lines[start:stop])
    for index in range(start, stop):
        line = lines[index]
        if _FRAME(line):
            path = _path_in(line)
            trace.append(Frame(index, index + 1, not path or is_library(path, project)))
        elif trace and place_in(lines[trace[-1].start]) and _DETAIL(line):
            trace[-1].stop = index + 1
        # Collision leaves a blank line between two frames.
        elif trace and (line or not lines[trace[-1].start].startswith("  ")):
            yield trace
            trace = []
    if trace:
        yield trace


def add_text_and_traces(marks: Marks, lines: Lines, failure: Failure, start: int, stop: int) -> int | None:
    """Describe a span of messages and traces as parts of `failure`, and fold its library frames.

    Returns the line of the first frame, if there is one.
    """
    raised = None
    for trace in traces(lines, start, stop):
        if raised is None:
            raised = trace[0].start
        # The test's own frame is a part of its own: tests that share a cause differ in nothing else.
        own = next((frame for frame in reversed(trace) if not frame.library), trace[0])
        end = trace[-1].stop
        while end < stop and is_empty(lines[end]):
            end += 1
        failure.add(Role.MESSAGE, start, trace[0].start)
        failure.add(Role.FRAMES, trace[0].start, own.start)
        failure.add(Role.FRAMES, own.start, trace[-1].stop)
        if failure.place is None and (place := place_in(lines[own.start])):
            failure.place = (own.start, place)
            failure.locations = (own.start,)
            innermost = next((frame for frame in trace if not frame.library and place_in(lines[frame.start])), own)
            failure.raised_at = (innermost.start, place_in(lines[innermost.start]))
        _fold_frames(marks, lines, trace)
        start = end
    failure.add(Role.MESSAGE, start, stop)
    return raised


def headline(lines: Lines, start: int, stop: int) -> list[int]:
    """A message's first line, and the first changed rows of its diff, which say more than "Failed asserting".

    So does the exception behind a status of 500, which Laravel adds to the message, and what was looked for in a
    page, which comes after all of that page.
    """
    texts = [(index, lines[index].lstrip(BOX + " ")) for index in range(start, stop) if not is_empty(lines[index])]
    chosen = [index for index, _ in texts[:1]]
    chosen += [index for (_, before), (index, _) in pairwise(texts) if before.startswith(_BEHIND_A_RESPONSE)][:1]
    chosen += [index for index, text in texts if text.startswith(_AFTER_A_PAGE)][-1:]
    for sign in "-+":
        chosen += [index for index, text in texts[1:] if text[:1] == sign and not text.startswith(sign * 3)][:1]
    if len(texts) > _LONG_MESSAGE and texts[0][1].startswith("Failed asserting that '"):
        chosen.append(texts[-1][0])
    return sorted(set(chosen))


def describe(marks: Marks, lines: Lines, failure: Failure, body: int) -> None:
    """Fill in a failure whose lines from `body` on are a message and its traces."""
    raised = add_text_and_traces(marks, lines, failure, body, failure.stop)
    if raised is None:
        failure.headline = headline(lines, body, failure.stop)
    else:
        failure.headline = [*headline(lines, body, raised), raised]


def fold_library_frames_in(marks: Marks, lines: Lines, start: int, stop: int) -> None:
    for trace in traces(lines, start, stop):
        _fold_frames(marks, lines, trace)


def _fold_frames(marks: Marks, lines: Lines, trace: list[Frame]) -> None:
    fold_library_frames(marks, trace, trace[0], _FRAME_ROWS)
    fold_recursion(marks, lines, trace)
