"""How text is laid out: indentation, blank lines and padding."""

import re
from collections.abc import Iterable, Sequence

from fonn.adapters.marks import Lines
from fonn.adapters.shared.rows import is_blank

_SPACING = r"   |\.{4}|([-=_─━═⎯┄―])\1{3}"


def indent(line: str) -> int:
    return len(line) - len(line.lstrip(" "))


def shared_length(one: Sequence[str], other: Sequence[str]) -> int:
    """How far two texts, or lists of words, agree from their starts."""
    shorter = min(len(one), len(other))
    return next((index for index in range(shorter) if one[index] != other[index]), shorter)


def block_end(lines: Lines, start: int, depth: int) -> int:
    """Where the lines from `start` stop being indented by `depth`, less the blank ones at the end."""
    margin = " " * depth
    end = start
    for index in range(start, len(lines)):
        line = lines[index]
        if line and not line.isspace():
            if not line.startswith(margin):
                break
            end = index + 1
    return end


def all_blank(lines: Lines, start: int, stop: int) -> bool:
    return all(map(is_blank, map(lines.__getitem__, range(start, stop))))


def adjacent(lines: Lines, indexes: Iterable[int]) -> list[list[int]]:
    """The line numbers, in runs that only blank lines interrupt."""
    runs: list[list[int]] = []
    for index in sorted(indexes):
        if not runs or (runs[-1][-1] + 1 < index and not all_blank(lines, runs[-1][-1] + 1, index)):
            runs.append([])
        runs[-1].append(index)
    return runs


def with_text(lines: Lines, start: int, stop: int) -> list[int]:
    """The numbers of the span's lines that are not blank."""
    return [index for index in range(start, stop) if lines[index] and not lines[index].isspace()]


def end_of_text(lines: Lines, start: int, stop: int) -> int:
    """Where the span ends without its last blank lines."""
    while start < stop and is_blank(lines[stop - 1]):
        stop -= 1
    return stop


def has_own_spacing(text: str) -> bool:
    """Whether shrinking the padding of a line that holds this text would change the text too."""
    return re.search(_SPACING, text) is not None
