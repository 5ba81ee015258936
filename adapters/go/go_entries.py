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
_SIDE = re.compile(r"(?i)\b(?:got|have|actual|received|want(?:ed|s)?|expect(?:ed)?|diff)\b")
_LABELLED = re.compile(r"\s|\w++(?: \w++)? *+[:=]").match
_CHANGED = re.compile(r"[-+]\s").match
_LONGEST_MESSAGE = 7
_OPENING = 3
_LONGEST_FILE_NAME = 300
_Head = tuple[int, re.Match[str]]


class Entry:
    """One call of `t.Error` or `t.Log`, which Go prints alike, with the calls that go on with its message."""

    def __init__(self, lines: Lines, span: range, heads: list[_Head]) -> None:
        head = heads[0][1]
        self.span = span
        self.excerpts = {index: later[3] for index, later in heads[1:]}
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
            told = sorted({*opening, *self.excerpts, *(_changes(lines, body) or body[: _OPENING - 1])})
        self.message_lines = told[:_LONGEST_MESSAGE]

    def _of_testify(self, lines: Lines, body: list[int]) -> list[int]:
        fields = _fields(lines, body, is_testify=True)
        for index in fields.get("Error Trace", [])[1:]:
            if traced := _TRACED(lines[index][-_LONGEST_FILE_NAME:]):
                self.test_place = (index, traced[0])
        error = fields.get("Error", [])
        stop = next((position for position, index in enumerate(error) if lines[index].endswith("\tDiff:")), len(error))
        return [*error[: min(stop, _LONGEST_MESSAGE - 1)], *fields.get("Messages", [])[:1]] if error else []


def read_entries(lines: Lines, heads: list[_Head], stop: int) -> list[Entry]:
    messages: list[list[_Head]] = []
    for head in heads:
        if messages and _goes_on(messages[-1], head[1]):
            messages[-1].append(head)
        else:
            messages.append([head])
    spans = pairwise([*(message[0][0] for message in messages), stop])
    return [Entry(lines, range(*span), message) for span, message in zip(spans, messages, strict=True)]


def _goes_on(message: list[_Head], head: re.Match[str]) -> bool:
    """Whether a call gives only one more side of a comparison, from the same line of the test or the next.

    Checks that a helper makes are on adjacent lines too, but each has both sides, or the side that the last one had.
    """
    last = message[-1][1]
    (file, number), (last_file, last_number) = head[2].rsplit(":", 1), last[2].rsplit(":", 1)
    if file != last_file or not last[3] or int(number[-9:]) - int(last_number[-9:]) not in (0, 1):
        return False
    side = _only_side(head[3])
    if not side or len(message) == _LONGEST_MESSAGE or any(side == _only_side(one[3]) for _, one in message):
        return False
    return _LABELLED(head[3]) is not None or bool(_only_side(last[3]))


def _only_side(text: str) -> str:
    """The word, such as `got`, that opens the text, unless another follows."""
    sides = _SIDE.findall(text)
    return sides[0].lower() if len(sides) == 1 and text.lstrip().startswith(sides[0]) else ""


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
