"""Failures in text that no adapter knows: a numbered or tagged heading, and what is indented under it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence

from fonn.adapters.marks import Lines
from fonn.adapters.problem import FAILURE, Location, Problem

_LEVEL = r"\[(?:info|INFO|error|ERROR|warn|WARN|WARNING)\] ?"
_NUMBERED = r"\d{1,4}\) +(?=\S)"
_TAGGED = r"(?:\[(?:E|-|FAIL|FAILED|FAILURE)\]|[✗✘✖✕×❌]|FAIL(?:ED|URE)?:?|not ok \d*) +(?=\S)"
_TAGGED_AT_THE_END = r" +(?:\*{3} (?:FAILED|ABORTED) \*{3}|\[(?:E|FAIL|FAILED)\]|FAILED)(?: \(.{1,40}\))?$"
_HEADING = rf"^(?:{_NUMBERED}|{_TAGGED})|{_TAGGED_AT_THE_END}"
# TAP says why a test failed in the comments that follow it.
_IN_A_COMMENT = r"#\s+Failed test\b"
_MAY_BE_A_HEADING = r"Failed test|\d\) |\[[-E]\]|FAIL|ABORTED|[✗✘✖✕×❌]|not ok"
FILE = r"(?<![\w./\\@-])[\w./\\@-]{1,200}\.[A-Za-z]\w{0,7}"
_PLACE = rf"{FILE}(?::| line |: line )\d+(?::\d+)?"
_A_FRAME = rf"(?:at |from |# |#\d+ )|{_PLACE}(?::in .*|:)?$|[-=_~^*.\s]*$"
_CHANGED_ROW = r"[-+](?![-+]{2} )"
_LONGEST_HEADING = 500
_LONGEST_BLOCK = 200
_LINES_OF_A_MESSAGE = 4


def blocks_in(lines: Lines, free: Sequence[int], exceptions: Mapping[int, Problem]) -> Iterator[Problem]:
    """`free` is the lines, in order, that no adapter speaks for, but for those of the `exceptions`."""
    may_be_a_heading = re.compile(_MAY_BE_A_HEADING).search
    position = 0
    while position < len(free):
        start = free[position]
        position += 1
        if len(lines[start]) > _LONGEST_HEADING or start in exceptions or not may_be_a_heading(lines[start]):
            continue
        indent, text = _indent_and_text(lines[start])
        stop = position
        if re.match(_IN_A_COMMENT, text):
            stop = _end_of_comment(lines, free, position)
        elif re.search(_HEADING, text):
            stop = _end_of_block(lines, free, position, indent)
        # Something must follow the line that names the test.
        if stop > position:
            yield _problem(lines, range(start, free[stop - 1] + 1), exceptions)
            position = stop


def _indent_and_text(line: str) -> tuple[int, str]:
    """A build tool puts a level before each line of the runner that it calls."""
    level = re.match(_LEVEL, line)
    rest = line[level.end() :].expandtabs() if level else line.expandtabs()
    return len(rest) - len(rest.lstrip()), rest.strip()


def _following(lines: Lines, free: Sequence[int], first: int) -> Iterator[tuple[int, int, str]]:
    """Each with its position, indent and text, as far as no other line comes between them."""
    for position in range(first, min(first + _LONGEST_BLOCK, len(free))):
        if free[position] != free[position - 1] + 1:
            return
        yield position, *_indent_and_text(lines[free[position]])


def _end_of_block(lines: Lines, free: Sequence[int], first: int, indent: int) -> int:
    stop = first
    for position, depth, text in _following(lines, free, first):
        # Numbers are aligned at their right, so the next heading may stand further in.
        if text and (depth <= indent or (depth == indent + 1 and re.match(_NUMBERED, text))):
            break
        if text:
            stop = position + 1
    return stop


def _end_of_comment(lines: Lines, free: Sequence[int], first: int) -> int:
    stop = first
    for position, _, text in _following(lines, free, first):
        if not text.startswith("#") or re.match(rf"{_IN_A_COMMENT}|# Looks like ", text):
            break
        stop = position + 1
    return stop


def _problem(lines: Lines, span: range, exceptions: Mapping[int, Problem]) -> Problem:
    name = re.sub(f"^{_NUMBERED}", "", lines[span.start].strip())
    body = span[1:]
    if raised := next((exceptions[line] for line in body if line in exceptions), None):
        told = sorted({*raised.message_lines})
        cause_lines, place = raised.cause_lines, raised.raised_at
        return Problem(FAILURE, span, raised.message, told, cause_lines=cause_lines, name=name, raised_at=place)
    texts = {line: _indent_and_text(lines[line])[1] for line in body}
    if name.startswith("#"):
        texts = {line: text.lstrip("# ") for line, text in texts.items()}
    told = [line for line, text in texts.items() if not re.match(_A_FRAME, text)]
    if any(text.startswith("@@ ") for text in texts.values()):
        told = [line for line in told if re.match(_CHANGED_ROW, lines[line].lstrip())]
    del told[_LINES_OF_A_MESSAGE:]
    place = _first_place({span.start: name} | texts)
    message = "\n".join(texts[line] for line in told)
    return Problem(FAILURE, span, message, told, name=name, raised_at=place, test_place=place)


def _first_place(texts: dict[int, str]) -> Location | None:
    for line, text in texts.items():
        if found := re.search(_PLACE, text[:_LONGEST_HEADING]):
            return line, found[0]
    return None
