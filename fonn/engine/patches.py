"""Finding each file's part of a patch."""

from __future__ import annotations

import re

from fonn.adapters.marks import Lines
from fonn.adapters.shared.hunks import end_of_hunk

_HEADER = (
    "index ", "--- ", "+++ ", "old mode ", "new mode ", "new file mode ", "deleted file mode ", "similarity index ",
    "dissimilarity index ", "rename from ", "rename to ", "copy from ", "copy to ", "Binary files ", "mode ",
    "GIT binary patch",
)  # fmt: skip
_BINARY_DATA = r"(?:(?:literal|delta) \d+|[A-Za-z][!-~]{5,65}|)$"


class FilePatch:
    def __init__(self, start: int, first_hunk: int, stop: int) -> None:
        self.start = start
        self.first_hunk = first_hunk
        self.stop = stop


def without_colour(line: str) -> str:
    return re.sub(r"\x1b\[[0-9;]*[mK]", "", line) if "\x1b" in line else line


def find(lines: Lines, only_gits: bool = True) -> list[FilePatch]:
    """A failing test may print a plain unified diff too, but hardly one with git's header."""
    found = []
    position = 0
    while position < len(lines):
        # After a file that has no last newline, the patch starts in the middle of a line.
        is_gits = "diff --git " in lines[position] or "diff --cc " in lines[position]
        if not is_gits and (only_gits or not _opens_a_plain_patch(lines, position)):
            position += 1
            continue
        start = position
        position += 1
        while position < len(lines) and lines[position].startswith(_HEADER):
            position += 1
        first_hunk = position
        if lines[position - 1] == "GIT binary patch":
            while position < len(lines) and re.match(_BINARY_DATA, lines[position]):
                position += 1
        while position < len(lines) and lines[position].startswith("@@"):
            position = end_of_hunk(lines, position)
        found.append(FilePatch(start, first_hunk, position))
    return found


def _opens_a_plain_patch(lines: Lines, position: int) -> bool:
    """`diff -r` puts its own command first."""
    if not lines[position].startswith(("diff ", "--- ")):
        return False
    position += lines[position].startswith("diff ")
    return [line[:4] for line in lines[position : position + 3]] == ["--- ", "+++ ", "@@ -"]


def path_in(header: Lines) -> str:
    """The file's path after the change, or before it if it was deleted."""
    for start in ("rename to ", "copy to "):
        for line in header:
            if line.startswith(start):
                return line.removeprefix(start).rstrip("\r")
    if "diff --git " in header[0]:
        both = header[0].partition("diff --git ")[2].rstrip("\r")
        old, new = both[: len(both) // 2], both[len(both) // 2 + 1 :]
        if old == new:
            return new
        # They differ in git's prefix alone, unless two files were compared.
        if old.partition("/")[2] != new.partition("/")[2]:
            new = both.rpartition(" ")[2]
        return re.sub(r'^("?)[a-z12]/', r"\1", new)
    if "diff --cc " in header[0]:
        return header[0].partition("diff --cc ")[2].rstrip("\r")
    paths = [line[4:].partition("\t")[0] for line in header if line.startswith(("--- ", "+++ "))]
    return paths[0] if paths[-1] == "/dev/null" else paths[-1]
