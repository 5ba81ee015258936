"""The source excerpts under a diagnostic: with a gutter, as rustc, ruff and gcc print them, or bare."""

from __future__ import annotations

import re
from itertools import pairwise

from fonn.adapters.grammar import Grammar
from fonn.adapters.marks import Lines
from fonn.adapters.shared.diagnostics import Diagnostic
from fonn.adapters.shared.layout import shared_length

GUTTER = re.compile(r" *(?:(\d+) +|\+\+\+ |\.\.\.+ +)?\|").match
ARROW = re.compile(r" *--> (\S.*)").match
GUTTER_ROWS = Grammar(
    r" *+(?:\d++ ++|\+\+\+ |\.\.\.++ ++)?\|.*",
    r" *+(?:-->|:::) \S.*:\d++:\d++",
    r"(?: *+\d++| ) ++[-+~](?: .*)?|\.\.\.++",
    r"(?:(?:help|note|info): | ++= (?:help|note|warning|info):(?: |$)).*",
    free=r"[ \t].*",
)
"""A frame with a gutter, its suggested source and its notes."""
BARE_ROWS = Grammar(r"[ \t~]*+\^[ ~^]*+", free=r".*")
"""Carets, and the source that is beside them."""
_FIX_ROW = re.compile(r"(?: *(\d+)| ) +([-+~])(?: |$)|\.\.\.+$").match
_WORD = re.compile(r"\w+|\S")
_CHANGE_ROW = re.compile(r" *\|([-+~ ]+)$").match
_CHANGED = re.compile(r"[-+~]+")
_LINE_OF_PLACE = re.compile(r":(\d+)(?::\d+)?$").search
_NOTE = re.compile(r"(?:help|note|info): | += (?:help|note|warning|info): ").match
_UNDERLINES = " |^~-_+/\\"


def is_caret_row(line: str) -> bool:
    return "^" in line and BARE_ROWS(line) is not None


def has_bare_frame(lines: Lines, index: int) -> bool:
    """Whether this line is source with carets under it."""
    return index + 1 < len(lines) and is_caret_row(lines[index + 1])


def label_of(row: re.Match[str]) -> str:
    """What a gutter row says besides source and underlines."""
    if row[1]:
        return ""
    return row.string[row.end() :].lstrip(_UNDERLINES).rstrip()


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
        if row := GUTTER(line):
            said.append(label_of(row))
        elif not _FIX_ROW(line):
            said.append(line.strip())
    return [text for text in said if text]


def other_places(lines: Lines, frame: range, place: str) -> list[str]:
    """The underlined source lines, with their numbers, other than the one at `place`: "value moved here"."""
    own_number = _line_number(place)
    found = []
    for above, index in pairwise(frame):
        source, under = GUTTER(lines[above]), GUTTER(lines[index])
        if not (source and under) or under[1] or source[1] in (None, own_number):
            continue
        underline = lines[index][under.end() :].lstrip(" |")
        # Carets at the end of an underscored rule only close the diagnostic's own span of several lines.
        closes_own_span = underline.startswith("_") and underline.lstrip("_").startswith("^")
        if underline and not closes_own_span:
            found.append(lines[above].strip())
    return found


def edit_in(lines: Lines, block: range, place: str) -> str:
    """The change that a block of suggested source makes, without the source around it. Nothing if it makes none."""
    own_number = _line_number(place)
    removed: list[str] = []
    added: list[str] = []
    numbers = []
    for above, index in pairwise(block):
        line = lines[index]
        if (row := _FIX_ROW(line)) and row[2]:
            numbers.append(row[1])
            side = removed if row[2] == "-" else added
            side.append(line[row.end() :])
        elif (underline := _CHANGE_ROW(line)) and (source := GUTTER(lines[above])):
            for run in _CHANGED.finditer(line, underline.start(1)):
                numbers.append(source[1])
                added.append(lines[above][run.start() : run.end()])
    if not numbers:
        return ""
    change = _change("\n".join(removed), "\n".join(added))
    return repr((change, [number for number in numbers if number != own_number]))


def _change(old: str, new: str) -> tuple[str, str]:
    """What goes and what comes: the words deleted if that is all, else the text between the ends that agree."""
    staying = _WORD.findall(new)[::-1]
    deleted = []
    for word in _WORD.findall(old):
        if staying and staying[-1] == word:
            staying.pop()
        else:
            deleted.append(word)
    if not staying:
        return " ".join(deleted), ""
    start = shared_length(old, new)
    old, new = old[start:], new[start:]
    end = shared_length(old[::-1], new[::-1])
    return old[: len(old) - end], new[: len(new) - end]


def _line_number(place: str) -> str:
    number = _LINE_OF_PLACE(place)
    return number[1] if number else ""


def text_of(lines: Lines, block: range) -> str:
    """The whole block, whatever the width of its gutter."""
    return "\n".join(lines[index].strip() for index in block)
