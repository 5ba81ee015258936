"""Terragrunt ends by printing each unit's errors again, indented, and often twice."""

from __future__ import annotations

import re
from collections.abc import Iterator

from fonn.adapters.marks import Lines, Marks

_Rows = list[tuple[int, str]]
_PRINTED = re.compile(r"[\d:.]{12} (?:STDERR|ERROR ) ((?:\[[^\]]++\] )?\S++) (.*)").match
_STARTS = ("╷", "Error: ", "Warning: ")


def fold_retold_errors(marks: Marks, lines: Lines) -> None:
    """One stays if its first telling is not there, as after `tail`."""
    by_unit: dict[str, _Rows] = {}
    retellings: list[_Rows] = []
    is_retelling = False
    for index, line in enumerate(lines):
        if is_retelling and line.startswith("  ") and not line.startswith("  exit status "):
            retellings[-1].append((index, line[2:]))
        elif is_retelling := line.startswith('* Failed to execute "'):
            retellings.append([])
        elif row := _PRINTED(line):
            by_unit.setdefault(row[1], []).append((index, row[2]))
    firsts: dict[tuple[str, ...], list[int]] = {}
    for rows in by_unit.values():
        for text, numbers in _errors(rows):
            firsts.setdefault(text, numbers)
    for rows in retellings:
        for text, numbers in _errors(rows):
            if text in firsts:
                marks.retold(numbers[0], numbers[-1] + 1, "repeated errors", firsts[text], 1)


def _errors(rows: _Rows) -> Iterator[tuple[tuple[str, ...], list[int]]]:
    """The text and the lines of each. Only the retelling has the empty lines."""
    errors: list[_Rows] = []
    for index, text in rows:
        if text.startswith(_STARTS):
            errors.append([])
        if errors and text.strip():
            errors[-1].append((index, text.rstrip()))
    for error in errors:
        yield tuple(text for _, text in error), [index for index, _ in error]
