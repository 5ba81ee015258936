"""Failures in text that no adapter knows: a numbered or tagged heading, and what is indented under it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from fonn.adapters.marks import Lines
from fonn.adapters.problem import FAILURE, Location, Problem

_LEVEL = r"\[(?:info|INFO|error|ERROR|warn|WARN|WARNING)\] ?"
_NUMBERED = r"\d{1,4}\) +(?=\S)"
_TAGGED = r"(?:\[(?:E|-|x|FAIL|FAILED|FAILURE|ERROR)\]|[✗✘✖✕×❌]|FAIL(?:ED|URE)?:?|not ok \d*) +(?=\S)"
_TAGGED_AT_THE_END = r" +(?:\*{3} (?:FAILED|ABORTED) \*{3}|\[(?:E|FAIL|FAILED)\]|FAILED)(?: \(.{1,40}\))?$"
_HEADING = re.compile(rf"^(?:{_NUMBERED}|{_TAGGED})|{_TAGGED_AT_THE_END}")
_MAY_BE_A_HEADING = re.compile(r"\d\) |\[[-Ex]\]|FAIL|ABORTED|\[ERROR\]|[✗✘✖✕×❌]|not ok")
_PLACE = r"(?<![\w./\\@-])[\w./\\@-]{1,200}\.[A-Za-z]\w{0,7}(?::| line |: line )\d+(?::\d+)?"
_A_FRAME = rf"(?:at |from |# |#\d+ )|{_PLACE}(?::in .*|:)?$|[-=_~^*\s]*$"
_LONGEST_HEADING = 500
_LONGEST_BLOCK = 200
_LINES_OF_A_MESSAGE = 4


def blocks_in(lines: Lines, free: Sequence[int]) -> Iterator[Problem]:
    """`free` is the lines, in order, that no adapter speaks for."""
    position = 0
    while position < len(free):
        start = free[position]
        position += 1
        if len(lines[start]) > _LONGEST_HEADING or not _MAY_BE_A_HEADING.search(lines[start]):
            continue
        indent, text = _indent_and_text(lines[start])
        if not _HEADING.search(text):
            continue
        stop = _end_of_block(lines, free, position, indent)
        if stop > position:
            yield _problem(lines, range(start, free[stop - 1] + 1), _HEADING.sub("", text).removeprefix("- "))
            position = stop


def _indent_and_text(line: str) -> tuple[int, str]:
    """A build tool puts a level before each line of the runner that it calls."""
    level = re.match(_LEVEL, line)
    rest = line[level.end() :].expandtabs() if level else line.expandtabs()
    return len(rest) - len(rest.lstrip()), rest.strip()


def _end_of_block(lines: Lines, free: Sequence[int], first: int, indent: int) -> int:
    stop = first
    for position in range(first, min(first + _LONGEST_BLOCK, len(free))):
        depth, text = _indent_and_text(lines[free[position]])
        if text and (depth <= indent or (re.match(_NUMBERED, text) and depth <= indent + 1)):
            break
        if text:
            stop = position + 1
    return stop


def _problem(lines: Lines, span: range, name: str) -> Problem:
    texts = {line: _indent_and_text(lines[line])[1] for line in span[1:]}
    told = [line for line, text in texts.items() if not re.match(_A_FRAME, text)][:_LINES_OF_A_MESSAGE]
    place = _first_place(texts)
    message = "\n".join(texts[line] for line in told)
    return Problem(FAILURE, span, message, told, name=name, raised_at=place, test_place=place)


def _first_place(texts: dict[int, str]) -> Location | None:
    for line, text in texts.items():
        if found := re.search(_PLACE, text[:_LONGEST_HEADING]):
            return line, found[0]
    return None
