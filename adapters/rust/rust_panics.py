"""Rust's panics, each with its message and backtrace: in a failing test's output, or in a program's log."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile

from fonn.adapters.grammar import Grammar
from fonn.adapters.marks import Lines, Marks
from fonn.adapters.problem import Problem
from fonn.adapters.shared.exceptions import Copies, exception_at, names_by_place, whole_exceptions
from fonn.adapters.shared.failures import Failure, Role
from fonn.adapters.shared.frames import Frame, fold_library_frames
from fonn.adapters.shared.layout import end_of_text, with_text

# Before Rust 1.73 the message came first, in quotes on this line.
_PANIC = re.compile(r"thread '.{0,500}?' (?:\(\d+\) )?panicked at (?:'.*', )?(\S+:\d+:\d+):?$").match
_OPENING = re.compile(r"thread '.{0,500}?' panicked at '").match
_CLOSING = re.compile(r"', (\S{1,500}:\d++:\d++)$").search
_FUNCTION = Grammar(r" ++\d++: ++(?:0x[0-9a-f]++ - )?(\S.*)")
_SOURCE = Grammar(r" {6} *+at \S.*:\d++")
_ROWS = Grammar(_FUNCTION, _SOURCE)
_LIBRARY_SOURCE = re.compile(
    r"/rustc/[^/]++/(?:library|src/lib\w++)/|/\.cargo/(?:registry|git)/|/\.rustup/|/lib/rustlib/|"
    r"(?:/sysdeps|\./nptl)/[\w/.-]{1,200}\.[chS]:"
).search
# The project may give a standard type a trait of its own, and `tests/test.rs` is a crate named `test`.
_LIBRARY_FUNCTION = re.compile(
    r"(?!.* as (?!(?:core|std|alloc)[:\[]))<?(?:core|std|alloc|__rustc)[:\[]|rust_begin_unwind|<unknown>|"
    r"test(?:\[\w++\])?::(?:run_test|__rust_begin|assert_test_result|types::)"
).match
_HINTS = ("note: run with `RUST_BACKTRACE", "note: Some details are omitted")
_WRONG_PANIC = ("note: panic did not contain expected ", "note: panic did not include ", "note: expected panic with ")
_BACKTRACE = "stack backtrace:"
_LONGEST_MESSAGE = 40


def end_before_hint(lines: Lines, start: int, stop: int) -> int:
    """Only a process's first panic gets the hint on backtraces, which would set that test apart from its twins.

    The hint stays, so failures that are alike may take two markers, one on each side of it.
    """
    last = end_of_text(lines, start + 1, stop) - 1
    return last if lines[last].startswith(_HINTS[0]) else stop


def has_panic(lines: Lines, body: range) -> bool:
    return any(_panic(lines[index]) or _OPENING(lines[index]) for index in body)


def read_panics(lines: Lines, failure: Failure, body: range) -> None:
    """Describe the failure's parts. With no panic, all that it printed is its message."""
    start, stop = body.start, body.stop
    panics = [(index, row) for index in range(start, stop) if (row := _panic(lines[index]))]
    if not panics:
        failure.add(Role.MESSAGE, start, stop)
        failure.headline = [index for index in range(start, stop) if lines[index]][-1:]
        _read_quoted_message(lines, failure, body)
        return
    failure.add(Role.OUTPUT, start, panics[0][0])
    failure.locations = [index for index, _ in panics]
    failure.place = (panics[0][0], panics[0][1][1])
    for panic, end in pairwise([*failure.locations, stop]):
        after = next((line for line in range(panic + 1, end) if lines[line].startswith((_BACKTRACE, *_HINTS))), end)
        failure.add(Role.MESSAGE, panic + 1, after)
        if not failure.headline:
            opening = [line for line in range(panic + 1, min(panic + 4, after)) if lines[line]]
            failure.headline = opening or [panic]
    _read_quoted_message(lines, failure, body)


def read_wrong_panic(lines: Lines, failure: Failure, printed: Sequence[int]) -> None:
    """Under `should_panic(expected = …)` the panic is no failure. libtest's note is, with both messages under it."""
    notes = [position for position, index in enumerate(printed) if lines[index].startswith(_WRONG_PANIC)]
    if notes:
        note, *below = printed[notes[-1] : notes[-1] + 3]
        failure.headline = [note, *takewhile(lambda index: lines[index].startswith(" "), below)]


def _read_quoted_message(lines: Lines, failure: Failure, body: range) -> None:
    """Before Rust 1.73: `panicked at 'message', place`, where the message may have several lines."""
    start, opening = next(((index, row) for index in body if (row := _OPENING(lines[index]))), (body.stop, None))
    closings = ((index, row) for index in range(start, body.stop) if (row := _CLOSING(lines[index])))
    end, closing = next(closings, (start, None))
    if opening and closing:
        failure.headline = with_text(lines, start, end + 1)[:3]
        failure.excerpts[end] = lines[end][: closing.start()]
        failure.excerpts[start] = failure.text_at(lines, start)[opening.end() :]
        failure.raised_at = (end, closing[1])


def mark_panics(marks: Marks, lines: Lines) -> None:
    """For a program that is no test run, and may go on after a thread has panicked."""
    exceptions = whole_exceptions(marks, lines)
    backtraces = Copies(marks, lines, "same backtrace as above")
    for panic, place, end, limit in _panics_in(lines):
        frames = _frames(lines, end + 1) if end < limit and lines[end] == _BACKTRACE else []
        span = range(panic, frames[-1].stop if frames else end)
        told = with_text(lines, panic + 1, end) or [panic]
        marks.problems.append(exception_at(lines, span, told, (), (panic, place)))
        exceptions.add(span, names_by_place([place], lines[told[0]]))
        if frames:
            # The row above names the thread, which may be another each time.
            backtraces.add(range(end, span.stop), names_by_place([place]))


def panics_by_thread(lines: Lines) -> dict[str, Problem]:
    """The first panic of each thread. A test's thread has the test's name."""
    found: dict[str, Problem] = {}
    for panic, place, end, _ in _panics_in(lines):
        told = with_text(lines, panic + 1, end) or [panic]
        found.setdefault(lines[panic].split("'")[1], exception_at(lines, range(panic, end), told, (), (panic, place)))
    return found


def _panics_in(lines: Lines) -> Iterator[tuple[int, str, int, int]]:
    """Each one's line, its place, the end of its message, and the line of the next."""
    panics = [(index, row[1]) for index, line in enumerate(lines) if (row := _panic(line))]
    for (panic, place), (limit, _) in pairwise([*panics, (len(lines), "")]):
        yield panic, place, _end_of_message(lines, panic, limit), limit


def _end_of_message(lines: Lines, panic: int, limit: int) -> int:
    """With no backtrace under it, only an indent shows that a line belongs to the message."""
    if not lines[panic].endswith(":"):
        return panic + 1
    below = range(panic + 2, min(limit, panic + _LONGEST_MESSAGE))
    if backtrace := next((index for index in below if lines[index] == _BACKTRACE), None):
        return backtrace
    return next((index for index in below if not lines[index].startswith(" ")), below.stop)


def fold_backtraces(marks: Marks, lines: Lines) -> None:
    shown: dict[str, int] = {}
    for index, line in enumerate(lines):
        if line == _BACKTRACE and (frames := _frames(lines, index + 1)):
            # The panic's own line names the place that raised; the first frames are the panic machinery.
            fold_library_frames(marks, frames, frames[0], _ROWS)
            first = frames[0]
            earlier = shown.setdefault("\n".join(lines[first.start : first.stop]), first.start)
            if first.library and earlier != first.start:
                marks.repeat(first.start, first.stop, earlier, "library frames", count=1)
        elif line.startswith(_HINTS) and shown.setdefault(line, index) != index:
            marks.repeat(index, index + 1, shown[line], "same hint")


def _panic(line: str) -> re.Match[str] | None:
    return _PANIC(line[:2000]) if line.startswith("thread '") else None


def _frames(lines: Lines, index: int) -> list[Frame]:
    frames = []
    while index < len(lines) and (function := _FUNCTION(lines[index])):
        if index + 1 < len(lines) and _SOURCE(lines[index + 1]):
            path = lines[index + 1].replace("\\", "/")
            frames.append(Frame(index, index + 2, _LIBRARY_SOURCE(path) is not None))
        else:
            frames.append(Frame(index, index + 1, _LIBRARY_FUNCTION(function[1]) is not None))
        index = frames[-1].stop
    return frames
