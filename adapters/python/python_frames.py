"""Python's own traceback format, which scripts, logs and several test runners print."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from fonn.adapters.grammar import Grammar
from fonn.adapters.marks import Lines, Marks
from fonn.adapters.problem import Location
from fonn.adapters.python.python_paths import foldable, is_library
from fonn.adapters.shared.failures import Failure, Role
from fonn.adapters.shared.frames import Frame, fold_library_frames, fold_recursion
from fonn.adapters.shared.rows import is_blank

OPENING = "Traceback (most recent call last):"
CHAIN_LINKS = (
    "During handling of the above exception, another exception occurred:",
    "The above exception was the direct cause of the following exception:",
)
_FILE = r'File "([^"]*)", line \d+'
_LOCAL = r"    \w++ = "
# Indentation, an exception group's bars, or a prefix such as pytest's `INTERNALERROR>` or a container's `web-1 |`.
_MARGIN = r"(?:[\w.-]++ *+[|>])?[ |]*"
_FRAME = Grammar(
    rf'{_MARGIN}  File "[^"]*", line \d+(?:,? in [^\s:]+)?',
    r"(?:[\w.-]++ *+[|>]| *+\|)[ |]*    .*",
    rf"{_MARGIN}\[Previous line repeated \d+ more times?\]",
    free=r"    .*",
)
# pytest and unittest leave out the middle of a long value, which may be all that differs.
_ELIDED = r"\S\.\.\.| \.\.\.\S|\[\d+ chars\]"
_DIFFERENCE = r"[-+] (?! *+(?:where|and) )|At index |(?:Left|Right) contains |Extra items |\{.*\} != \{"
_DIFFERENCES_IN_HEADLINE = 4
_LONG_MESSAGE = 8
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

    def innermost_frame(self) -> Frame:
        """The project's, if it has one here."""
        return (self.own_frames() or self.frames)[-1]


def tracebacks(lines: Lines, start: int, stop: int) -> Iterator[Traceback]:
    """Each traceback or stack. Its lines may have a margin."""
    index = start
    while index < stop:
        found = _read(lines, index, stop) if '  File "' in lines[index] else None
        if found:
            if index > start and lines[index - 1].endswith(OPENING):
                found.start -= 1
            yield found
        index = found.stop if found else index + 1


def _read(lines: Lines, start: int, stop: int) -> Traceback | None:
    margin = lines[start][: lines[start].index('File "')]
    if not re.fullmatch(_MARGIN, margin):
        return None
    inside = (margin + "  ", margin + "[Previous line repeated ")
    spans, paths = [], []
    index = start
    while index < stop and lines[index].startswith(margin) and (file := re.match(_FILE, lines[index][len(margin) :])):
        end = index + 1
        # A dump of faulthandler's has no comma before the function, and no source.
        has_source = not lines[index].startswith(" in ", len(margin) + file.end())
        while (
            has_source and end < stop and lines[end].startswith(inside) and not re.match(_FILE, lines[end].lstrip(" |"))
        ):
            end += 1
        spans.append((index, end))
        paths.append(file[1])
        index = end
    return Traceback(start, spans, paths) if spans else None


def fold_frames(marks: Marks, lines: Lines, traceback: Traceback) -> None:
    fold_recursion(marks, lines, traceback.frames)
    fold_library_frames(marks, traceback.frames, traceback.frames[-1], _FRAME)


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
    failure.headline = headline(lines, last.stop, stop)
    if raising is not in_test:
        failure.headline = [raising.start, *failure.headline]
        failure.call = [
            index for index in range(in_test.start + 1, in_test.stop) if not _is_local(lines, index, in_test)
        ]
    frames = (frame for traceback in chain for frame in traceback.frames)
    failure.arguments = [
        index for frame in frames for index in range(frame.start, frame.stop) if _is_local(lines, index, frame)
    ]
    failure.place = location_of(lines, in_test)
    failure.raised_at = location_of(lines, last.innermost_frame())
    return True


def location_of(lines: Lines, frame: Frame) -> Location:
    file = lines[frame.start].rpartition(", in ")[0] or lines[frame.start]
    return frame.start, _with_one_folder(file.partition('"')[2])


def _is_local(lines: Lines, index: int, frame: Frame) -> bool:
    """unittest's `--locals` lists them below the frame's source."""
    return index > frame.start + 1 and re.match(_LOCAL, lines[index]) is not None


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
    """A message's first line, and those that tell the failure where that line does not."""
    later = {index: text for index in range(start + 1, stop) if (text := _without(margin, lines[index]))}
    chosen = {start}
    if lines[start].rstrip().endswith(":"):
        chosen.update(islice(later, 1))
    differences = [index for index, text in later.items() if re.match(_DIFFERENCE, text)]
    if differences and re.search(_ELIDED, lines[start]):
        chosen.update(differences[:_DIFFERENCES_IN_HEADLINE])
    elif len(later) > _LONG_MESSAGE and not differences:
        # What was asserted comes after a page that the message dumps.
        chosen.add(next((index for index, text in later.items() if text.startswith("assert ")), max(later)))
    return sorted(chosen)


def _without(margin: str, line: str) -> str:
    return line.removeprefix(margin.strip()).strip()
