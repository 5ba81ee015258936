"""`git log` without its padding. What follows a commit's message, such as its patch, is not touched."""

from __future__ import annotations

import re

from fonn.adapters.marks import Lines

_COMMIT = re.compile(r"commit [0-9a-f]{7,64}\b")
_PADDED_DATE, _DATE = "Date:   ", "Date: "
_PADDED_INDENT, _INDENT = "    ", " "
_ELSEWHERE, _IN_HEADER, _IN_MESSAGE = range(3)


def unpad(lines: Lines) -> list[str | None]:
    """Drop the blank line before each commit and before its message, and indent the message by one space."""
    shown: list[str | None] = []
    place = _ELSEWHERE
    for line, following in zip(lines, (*lines[1:], ""), strict=True):
        if _COMMIT.match(line):
            place = _IN_HEADER
            shown.append(line)
        elif not line:
            opens_the_message = place == _IN_HEADER and following.startswith(_PADDED_INDENT)
            place = _IN_MESSAGE if opens_the_message else _ELSEWHERE
            shown.append(None if opens_the_message or _COMMIT.match(following) else line)
        elif place == _IN_HEADER and line.startswith(_PADDED_DATE):
            shown.append(_DATE + line.removeprefix(_PADDED_DATE))
        elif place == _IN_MESSAGE and line.startswith(_PADDED_INDENT):
            shown.append(_INDENT + line.removeprefix(_PADDED_INDENT))
        else:
            place = _IN_HEADER if place == _IN_HEADER else _ELSEWHERE
            shown.append(line)
    return shown


def rebuild(rows: Lines) -> list[str]:
    lines: list[str] = []
    place = _ELSEWHERE
    for row in rows:
        if _COMMIT.match(row):
            lines += ["", row] if lines else [row]
            place = _IN_HEADER
        elif place != _ELSEWHERE and row.startswith(_INDENT):
            if place == _IN_HEADER:
                lines.append("")
            lines.append(_PADDED_INDENT + row.removeprefix(_INDENT))
            place = _IN_MESSAGE
        elif place == _IN_HEADER and row:
            lines.append(_PADDED_DATE + row.removeprefix(_DATE) if row.startswith(_DATE) else row)
        else:
            lines.append(row)
            place = _ELSEWHERE
    return lines
