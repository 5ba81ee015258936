"""Python's own traceback format, which scripts, logs and several test runners print."""

from __future__ import annotations

import re
from collections.abc import Iterator

from fonn.adapters.failures import Failure, Role
from fonn.adapters.frames import Frame, fold_library_frames, fold_recursion
from fonn.adapters.marks import Lines, Marks
from fonn.adapters.rows import is_blank

OPENING = "Traceback (most recent call last):"
CHAIN_LINKS = (
    "During handling of the above exception, another exception occurred:",
    "The above exception was the direct cause of the following exception:",
)
_LIBRARY = re.compile(r"(?:site|dist)-packages/|/lib(?:64)?/(?:python|pypy)\d[\d.]*t?/|/Python\d*/Lib/|^<frozen ")
_FILE = re.compile(r'File "([^"]*)", line \d+')


def is_library(path: str) -> bool:
    """Whether a file is an installed package's or Python's own. An installed test is still the project's."""
    path = path.replace("\\", "/")
    return _LIBRARY.search(path) is not None and not path.rpartition("/")[2].startswith("test_")


class Traceback:
    """The frames below one opening line, and the line after them, which names the exception."""

    __slots__ = ("frames", "message", "start")

    def __init__(self, start: int, frames: list[Frame]) -> None:
        self.start = start
        self.frames = frames
        self.message = frames[-1].stop


def tracebacks(lines: Lines, start: int, stop: int) -> Iterator[Traceback]:
    """Each traceback that has its exception. One may be indented, or behind an exception group's bars."""
    index = start
    while index < stop:
        frames = _frames(lines, index, stop) if '  File "' in lines[index] else []
        if not frames:
            index += 1
            continue
        if frames[-1].stop < stop and not is_blank(lines[frames[-1].stop]):
            yield Traceback(index - (index > start and lines[index - 1].endswith(OPENING)), frames)
        index = frames[-1].stop


def _frames(lines: Lines, index: int, stop: int) -> list[Frame]:
    margin = lines[index][: lines[index].index('File "')]
    frames: list[Frame] = []
    if margin.strip(" |"):
        return frames
    inside = (margin + "  ", margin + "[Previous line repeated ")
    while index < stop and lines[index].startswith(margin) and (file := _FILE.match(lines[index], len(margin))):
        end = index + 1
        while end < stop and lines[end].startswith(inside) and not _FILE.match(lines[end].lstrip(" |")):
            end += 1
        frames.append(Frame(index, end, is_library(file[1]) and _is_one_statement(lines, index + 1, end)))
        index = end
    return frames


def _is_one_statement(lines: Lines, start: int, stop: int) -> bool:
    """Python prints one line of source, or since 3.13 a few. Anything longer holds other text, which must stay."""
    return stop - start <= 8


def _is_frame_row(line: str) -> bool:
    return line.startswith(("  ", "| "))


def fold_frames(marks: Marks, lines: Lines, traceback: Traceback) -> None:
    fold_recursion(marks, lines, traceback.frames)
    fold_library_frames(marks, traceback.frames, traceback.frames[-1], _is_frame_row)


def describe(failure: Failure, lines: Lines, found: list[Traceback], stop: int) -> None:
    """Fill in a failure whose report, up to `stop`, is a chain of tracebacks."""
    for traceback, end in zip(found, [*(later.start for later in found[1:]), stop], strict=True):
        failure.add(Role.FRAMES, traceback.start, traceback.message)
        failure.add(Role.MESSAGE, traceback.message, end)
    last = found[-1]
    in_test = _test_frame(lines, last.frames).start
    raising = last.frames[-1].start
    failure.locations = (in_test,)
    failure.headline = (*(() if raising == in_test else (raising,)), *headline(lines, last.message, stop))
    if place := re.search(r'[^"/\\]+", line \d+', lines[in_test][-300:]):
        failure.place = (in_test, place[0])


def _test_frame(lines: Lines, frames: list[Frame]) -> Frame:
    own = [frame for frame in frames if not frame.library] or frames
    return next((frame for frame in own if ", in test" in lines[frame.start]), own[0])


def headline(lines: Lines, start: int, stop: int, margin: str = " ") -> list[int]:
    """A message's first line, and the next one with text if the first only names the exception."""
    if not lines[start].rstrip().endswith(":"):
        return [start]
    return [start, *[index for index in range(start + 1, min(start + 4, stop)) if lines[index].strip(margin)][:1]]
