"""What a Go test logged: which entries are errors, and the lines that tell one from another."""

from __future__ import annotations

import re
from itertools import pairwise

from fonn.adapters.marks import Lines
from fonn.adapters.problem import Location
from fonn.adapters.shared.hunks import first_changes
from fonn.adapters.shared.layout import indent, with_text
from fonn.adapters.shared.trouble import mentions_trouble

ENTRY = re.compile(r"( +)(\S+\.go:\d+): ?(.*)").match
_TESTIFY_FIELD = re.compile(r" *+\t(Error Trace|Error|Test|Messages):").match
_TRACED = re.compile(r"[^\s/\\]++(?<=\d)$").search
_QUICKTEST_FIELD = re.compile(r" ++([a-z][\w ()+-]{0,40}):$").match
_COMPARES = re.compile(r"(?i)\b(?:got|want(?:ed)?|have|actual|should|must|wrong|bad)\b|!=").search
_CHANGED = re.compile(r"[-+]\s").match
_LONGEST_MESSAGE = 7
_OPENING = 3
_LONGEST_FILE_NAME = 300


class Entry:
    """One call of `t.Error` or `t.Log`, which Go prints alike."""

    def __init__(self, lines: Lines, span: range, head: re.Match[str]) -> None:
        self.span = span
        self.place: Location = (span.start, head[2])
        self.test_place = self.place
        """testify's trace goes from a helper out to the test."""
        self.is_bare = not head[3]
        """Whether its first line has only its place, as an assertion library's has."""
        body = with_text(lines, span.start + 1, span.stop)
        told = self._of_testify(lines, body) or _of_quicktest(lines, body) if self.is_bare else []
        self.is_error = bool(told) or any(map(_sounds_wrong, (head[3], *(lines[index] for index in body[:_OPENING]))))
        """A guess. A test fails all the same if none of its entries sounds wrong."""
        if not told:
            opening = body[:1] if self.is_bare else [span.start]
            told = sorted({*opening, *(_changes(lines, body) or body[: _OPENING - 1])})
        self.message_lines = told[:_LONGEST_MESSAGE]

    def _of_testify(self, lines: Lines, body: list[int]) -> list[int]:
        fields = _fields(lines, body, is_testify=True)
        for index in fields.get("Error Trace", [])[1:]:
            if traced := _TRACED(lines[index][-_LONGEST_FILE_NAME:]):
                self.test_place = (index, traced[0])
        error = fields.get("Error", [])
        stop = next((position for position, index in enumerate(error) if lines[index].endswith("\tDiff:")), len(error))
        return [*error[: min(stop, _LONGEST_MESSAGE - 1)], *fields.get("Messages", [])[:1]] if error else []


def read_entries(lines: Lines, heads: list[tuple[int, re.Match[str]]], stop: int) -> list[Entry]:
    spans = pairwise([*(index for index, _ in heads), stop])
    return [Entry(lines, range(*span), head) for span, (_, head) in zip(spans, heads, strict=True)]


def _sounds_wrong(text: str) -> bool:
    return mentions_trouble(text) or _COMPARES(text) is not None


def _fields(lines: Lines, body: list[int], *, is_testify: bool) -> dict[str, list[int]]:
    """The lines of each field, from its label on."""
    fields: dict[str, list[int]] = {}
    current: list[int] = []
    for index in body:
        line = lines[index]
        label = _TESTIFY_FIELD(line) if is_testify else _QUICKTEST_FIELD(line)
        if label and (is_testify or indent(line) == indent(lines[body[0]])):
            current = fields.setdefault(label[1], [])
        current.append(index)
    return fields


def _of_quicktest(lines: Lines, body: list[int]) -> list[int]:
    """The error, then the changed rows of a diff, or else the start of each value. A comment names a table's row."""
    fields = _fields(lines, body, is_testify=False)
    if "error" not in fields:
        return []
    told = fields.pop("error")[1:2]
    for name, field in fields.items():
        if name.startswith("diff "):
            return [*told, field[0], *_changes(lines, field)]
    return told + [index for name, field in fields.items() if name not in ("comment", "stack") for index in field[:2]]


def _changes(lines: Lines, body: list[int]) -> list[int]:
    return first_changes(lines, [index for index in body if _CHANGED(lines[index].lstrip())])
