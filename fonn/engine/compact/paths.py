"""A list of paths by folder, in its own order: the folder, and its names indented below it."""

from __future__ import annotations

from itertools import groupby

from fonn.adapters.marks import Lines

_INDENT = "  "


def group(lines: Lines) -> list[str]:
    shown = []
    for folder, neighbours in groupby(lines, _folder_of):
        paths = list(neighbours)
        if not folder or len(paths) == 1:
            shown += paths
            continue
        names = [_INDENT + path[len(folder) :] for path in paths]
        shown += [f"{folder}\n{names[0]}", *names[1:]]
    return shown


def _folder_of(line: str) -> str:
    """With its last slash. A line that says more than a path, such as a complaint or a row of columns, has none."""
    if ": " in line or "\t" in line or _INDENT in line or "\x1b" in line or "\0" in line:
        return ""
    name_end = len(line.rstrip("/\\\r"))
    return line[: max(line.rfind("/", 0, name_end), line.rfind("\\", 0, name_end)) + 1]


def rebuild(rows: Lines) -> list[str]:
    lines = []
    folder = ""
    for row, following in zip(rows, (*rows[1:], ""), strict=True):
        if row.startswith(_INDENT):
            lines.append(folder + row.removeprefix(_INDENT))
        elif following.startswith(_INDENT):
            folder = row
        else:
            lines.append(row)
    return lines
