"""The source excerpts under a diagnostic: with a gutter, as rustc, ruff and gcc print them, or bare."""

from __future__ import annotations

import re
from itertools import pairwise

from fonn.adapters.marks import Lines
from fonn.adapters.shared.diagnostics import Diagnostic

GUTTER = re.compile(r" *(?:(\d+) +|\+\+\+ |\.\.\.+ +)?\|").match
ARROW = re.compile(r" *--> (\S.*)").match
_CARETS = re.compile(r"[ \t~]*\^[ ~^]*$").match
_FIX_ROW = re.compile(r"(?: *\d+| ) +[-+~](?: |$)|\.\.\.+$").match
_NOTE = re.compile(r"(?:help|note|info): | += (?:help|note|warning|info): ").match
_UNDERLINES = " |^~-_+/\\"


def is_caret_row(line: str) -> bool:
    return "^" in line and _CARETS(line) is not None


def has_bare_frame(lines: Lines, index: int) -> bool:
    """Whether this line is source with carets under it."""
    return index + 1 < len(lines) and is_caret_row(lines[index + 1])


def label_of(row: re.Match[str]) -> str:
    """What a gutter row says besides source and underlines."""
    return "" if row[1] else row.string[row.end() :].lstrip(_UNDERLINES).rstrip()


def is_body_row(line: str) -> bool:
    return line.startswith((" ", "\t")) or bool(GUTTER(line) or _FIX_ROW(line) or _NOTE(line))


def read_body(lines: Lines, one: Diagnostic) -> list[range]:
    """Take in the frame and notes that follow, up to an empty line. Returns the frame's rows, then each note's."""
    edges = [one.stop]
    stop = one.stop
    while stop < len(lines) and is_body_row(lines[stop]):
        if _NOTE(lines[stop]):
            edges.append(stop)
        stop += 1
    one.stop = stop
    return [range(start, end) for start, end in pairwise([*edges, stop])]


def said_in(lines: Lines, block: range) -> list[str]:
    """The block's words, without source, suggested source and indentation."""
    said = []
    for index in block:
        line = lines[index]
        text = label_of(row) if (row := GUTTER(line)) else "" if _FIX_ROW(line) else line.strip()
        if text:
            said.append(text)
    return said


def text_of(lines: Lines, block: range) -> str:
    """The whole block, whatever the width of its gutter."""
    return "\n".join(lines[index].strip() for index in block)
