"""Diffs: where a hunk ends, by the counts in its heading, and the changes that tell one from another."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from fonn.adapters.marks import Lines

_HEADING = r"@@ -\d+(?:,(\d{1,9}))? \+\d+(?:,(\d{1,9}))? @@"
_CHANGES_TOLD = 4


def hunks_in(lines: Lines, span: range) -> Iterator[range]:
    """Those that start in the span."""
    stop = span.start
    for index in span:
        if index >= stop and lines[index].startswith("@@ -") and re.match(_HEADING, lines[index]):
            stop = end_of_hunk(lines, index)
            yield range(index, stop)


def end_of_hunk(lines: Lines, heading: int) -> int:
    """A merge's hunk has other counts, and goes on for as long as its lines could belong to it."""
    counts = re.match(_HEADING, lines[heading])
    old_left, new_left = (int(count or 1) for count in counts.groups()) if counts else (len(lines), len(lines))
    position = heading + 1
    while position < len(lines):
        sign = lines[position][:1] or " "
        if sign != "\\" and (sign not in " +-" or (old_left <= 0 and new_left <= 0)):
            break
        if sign in " -":
            old_left -= 1
        if sign in " +":
            new_left -= 1
        position += 1
    return position


def first_changes(lines: Lines, rows: Sequence[int]) -> list[int]:
    """Of a diff's changed rows, the first that it takes out and the first that it puts in."""
    removed = [index for index in rows if lines[index].lstrip().startswith("-")]
    added = [index for index in rows if lines[index].lstrip().startswith("+")]
    each = _CHANGES_TOLD // 2 if removed and added else _CHANGES_TOLD
    return sorted((*removed[:each], *added[:each]))
