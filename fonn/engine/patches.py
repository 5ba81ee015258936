"""Finding each file's part of a git patch."""

from __future__ import annotations

import re

from fonn.adapters.marks import Lines
from fonn.adapters.shared.hunks import end_of_hunk

_HEADER = (
    "index ", "--- ", "+++ ", "old mode ", "new mode ", "new file mode ", "deleted file mode ", "similarity index ",
    "dissimilarity index ", "rename from ", "rename to ", "copy from ", "copy to ", "Binary files ", "mode ",
)  # fmt: skip


class FilePatch:
    def __init__(self, start: int, first_hunk: int, stop: int) -> None:
        self.start = start
        self.first_hunk = first_hunk
        self.stop = stop


def without_colour(line: str) -> str:
    return re.sub(r"\x1b\[[0-9;]*[mK]", "", line) if "\x1b" in line else line


def find(lines: Lines) -> list[FilePatch]:
    found = []
    position = 0
    while position < len(lines):
        # After a file that has no last newline, the patch starts in the middle of a line.
        if "diff --git " not in lines[position] and "diff --cc " not in lines[position]:
            position += 1
            continue
        start = position
        position += 1
        while position < len(lines) and lines[position].startswith(_HEADER):
            position += 1
        first_hunk = position
        while position < len(lines) and lines[position].startswith("@@"):
            position = end_of_hunk(lines, position)
        found.append(FilePatch(start, first_hunk, position))
    return found
