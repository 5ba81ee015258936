"""Where a hunk of a unified diff ends, by the counts in its heading."""

from __future__ import annotations

import re
from collections.abc import Iterator

from fonn.adapters.marks import Lines

_HEADING = r"@@ -\d+(?:,(\d{1,9}))? \+\d+(?:,(\d{1,9}))? @@"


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
