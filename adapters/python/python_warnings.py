"""Warnings in any output: repeats from one place.

Each new process prints them again.
"""

from __future__ import annotations

import re

from fonn.adapters.marks import Lines, Marks, Tier

CUES = ("Warning: ",)

_WARNING = re.compile(r"( *+)[^\s:][^\n]{0,500}?:\d+: \w*Warning: ")


def mark(marks: Marks, lines: Lines, words: frozenset[str]) -> None:
    """A warning folds when the same text from the same place was shown."""
    first_seen: dict[str, int] = {}
    for index, line in enumerate(lines):
        if "Warning: " in line and (warning := _WARNING.match(line)):
            first = first_seen.setdefault(line, index)
            if first == index:
                marks.rank(Tier.WARNING, (index,))
            else:
                length = _repeated_length(lines, first, index, warning[1] + "  ")
                marks.repeat(index, index + length, first, "repeated warnings", count=1)


def _repeated_length(lines: Lines, first: int, index: int, margin: str) -> int:
    """How many lines the warning has, up to its echoed source. Zero, if its text goes on otherwise than before."""
    for offset in range(1, min(index - first + 1, 30)):
        line = lines[index + offset] if index + offset < len(lines) else ""
        is_source = line.startswith(margin) and line[len(margin) : len(margin) + 1].strip()
        if line != lines[first + offset] or (not line and offset > 1 and not lines[index + offset - 1]):
            break
        if is_source:
            return offset + 1
    return 0
