"""Python's own traceback format, which scripts, logs and several test runners print."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from fonn.adapters.marks import Lines, Marks
from fonn.adapters.python.python_paths import foldable, is_library
from fonn.adapters.shared.failures import Failure, Role
from fonn.adapters.shared.frames import Frame, fold_library_frames, fold_recursion
from fonn.adapters.shared.rows import is_blank

OPENING = "Traceback (most recent call last):"
CHAIN_LINKS = (
    "During handling of the above exception, another exception occurred:",
    "The above exception was the direct cause of the following exception:",
)
_FILE = re.compile(r'File "([^"]*)", line \d+')
# Indentation, an exception group's bars, or a prefix such as pytest's `INTERNALERROR>` or a container's `web-1 |`.
_MARGIN = re.compile(r"(?:[\w.-]++ *+[|>])?[ |]*")
# Python prints one line of source, or since 3.13 a few with carets. A longer frame holds other text.
_LONGEST_FRAME = 13


class Traceback:
    """Adjacent frames, with the opening line above them if there is one."""

    __slots__ = ("frames", "paths", "start", "stop")

    def __init__(self, start: int, spans: list[tuple[int, int]], paths: list[str]) -> None:
        self.start = start
        self.stop = spans[-1][1]
        """The line that names the exception, unless the text was cut or this is only a stack."""
        self.paths = paths
        self.frames = [
            Frame(first, end, folds and end - first <= _LONGEST_FRAME)
            for (first, end), folds in zip(spans, foldable(paths), strict=True)
        ]

    def has_message(self, lines: Lines, stop: int) -> bool:
        return self.stop < stop and not is_blank(lines[self.stop])

    def own_frames(self) -> list[Frame]:
        return [frame for frame, path in zip(self.frames, self.paths, strict=True) if not is_library(path)]


def tracebacks(lines: Lines, start: int, stop: int) -> Iterator[Traceback]:
    """Each traceback or stack. Its lines may have a margin."""
    index = start
    while index < stop:
        found = _read(lines, index, stop) if '  File "' in lines[index] else None
        if found:
            found.start -= index > start and lines[index - 1].endswith(OPENING)
            yield found
        index = found.stop if found else index + 1


def _read(lines: Lines, start: int, stop: int) -> Traceback | None:
    margin = lines[start][: lines[start].index('File "')]
    if not _MARGIN.fullmatch(margin):
        return None
    inside = (margin + "  ", margin + "[Previous line repeated ")
    spans, paths = [], []
    index = start
    while index < stop and lines[index].startswith(margin) and (file := _FILE.match(lines[index], len(margin))):
        end = index + 1
        while end < stop and lines[end].startswith(inside) and not _FILE.match(lines[end].lstrip(" |")):
            end += 1
        spans.append((index, end))
        paths.append(file[1])
        index = end
    return Traceback(start, spans, paths) if spans else None


def fold_frames(marks: Marks, lines: Lines, traceback: Traceback) -> None:
    fold_recursion(marks, lines, traceback.frames)
    margin = lines[traceback.frames[0].start].partition('File "')[0]
    fold_library_frames(marks, traceback.frames, traceback.frames[-1], lambda line: line.startswith(margin))


def read_failure(marks: Marks, lines: Lines, failure: Failure, start: int, stop: int) -> bool:
    """Fill in a failure whose report is a chain of tracebacks, and fold its frames. Tell whether it is one."""
    chain = _chain(lines, start, stop)
    if not chain:
        return False
    last = chain[-1]
    in_test = _test_frame(lines, chain)
    for traceback, end in zip(chain, [*(later.start for later in chain[1:]), stop], strict=True):
        first = traceback.frames[0].start if traceback is chain[0] else traceback.start
        if in_test in traceback.frames:
            failure.add(Role.FRAMES, first, in_test.start)
            failure.add(Role.SOURCE, in_test.start + 1, in_test.stop)
            first = in_test.stop
        failure.add(Role.FRAMES, first, traceback.stop)
        failure.add(Role.MESSAGE, traceback.stop, end)
        fold_frames(marks, lines, traceback)
    raising = last.frames[-1]
    failure.locations = (in_test.start,)
    failure.headline = (*(() if raising is in_test else (raising.start,)), *headline(lines, last.stop, stop))
    file = lines[in_test.start].rpartition(", in ")[0] or lines[in_test.start]
    failure.place = (in_test.start, _with_one_folder(file.partition('"')[2]))
    return True


def _with_one_folder(path: str) -> str:
    """A file's name alone says too little where each package has its `tests.py`."""
    separator = "/" if "/" in path else "\\"
    return separator.join(path.rsplit(separator, 2)[-2:])


def _chain(lines: Lines, start: int, stop: int) -> list[Traceback]:
    """The first traceback and those that it caused. Any other is part of a message."""
    chain: list[Traceback] = []
    for traceback in tracebacks(lines, start, stop):
        caused = traceback.start >= start + 2 and lines[traceback.start - 2] in CHAIN_LINKS
        if traceback.has_message(lines, stop) and (caused or not chain):
            chain.append(traceback)
    return chain


def _test_frame(lines: Lines, chain: Sequence[Traceback]) -> Frame:
    own = chain[-1].own_frames() or chain[-1].frames
    return next((frame for frame in own if ", in test" in lines[frame.start]), own[0])


def headline(lines: Lines, start: int, stop: int, margin: str = " ") -> list[int]:
    """A message's first line, and the next one with text if the first only names the exception."""
    if not lines[start].rstrip().endswith(":"):
        return [start]
    return [start, *[index for index in range(start + 1, min(start + 4, stop)) if lines[index].strip(margin)][:1]]
