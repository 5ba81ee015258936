"""PHPUnit's TestDox report: a heading per class, a row per test and a box below each that did not pass."""

from __future__ import annotations

import re

from fonn.adapters.marks import Lines, Marks, Tier
from fonn.adapters.php import php_traces
from fonn.adapters.php.php_failures import mark_php_failures
from fonn.adapters.shared.failures import Failure

# Docker Compose prints such rows too, often just before the tests.
_PASSED = re.compile(r" ✔ (?!(?:Container|Network|Volume|Image|Service) \S+  )").match
_NOT_PASSED = (" ✘ ", " ⚠ ", " ☢ ", " ∅ ", " ↩ ")
_BOXED = tuple(f"   {sign}" for sign in php_traces.BOX)
# A heading with no namespace cannot be told from a test's own print, so it stays.
_CLASS = re.compile(r"[\w ]{1,200} \(\w+\\[\w\\]+\)|\w+\\[\w\\]+").fullmatch
_TIMING = re.compile(r" \[?\d+(?:\.\d+)? ms\]?$")
_RECAP = ("Summary of non-successful tests:", "Summary of tests with errors, failures, or issues:")


def mark_report(marks: Marks, lines: Lines, start: int, stop: int, has_totals: bool) -> None:
    failures: list[Failure] = []
    passed = []
    shown: dict[tuple[str, ...], int] = {}
    in_recap = False
    heading = -1
    index = start
    while index < stop:
        line = lines[index]
        end = index + 1
        if _PASSED(line):
            passed.append(index)
        elif line.startswith(_NOT_PASSED):
            end = _end_of_box(lines, end, stop)
            block = tuple(lines[index:end])
            if shown.setdefault(block, index) < index and in_recap and len(block) > 1:
                # The earlier copy may be a twin, which only a marker names.
                marks.context(index, end, "shown above", set(block).__contains__, (failures[0].start,))
                marks.claim(index, end)
            elif len(block) > 1 or line.startswith(" ✘ "):
                failures.append(_failure(marks, lines, index, end, heading))
        elif line in _RECAP:
            in_recap = True
        elif end < stop and _is_heading(lines, index):
            heading = index
        index = end
    _fold_passed(marks, lines, passed if has_totals else passed[:-1])
    mark_php_failures(marks, lines, failures)


def _end_of_box(lines: Lines, index: int, stop: int) -> int:
    """A message that ends with a newline leaves an empty line inside its box."""
    while index < stop:
        row = index + (not lines[index])
        if row == stop or not lines[row].startswith(_BOXED):
            break
        index = row + 1
    return index


def _is_heading(lines: Lines, index: int) -> bool:
    starts_paragraph = bool(lines[index]) and (index == 0 or not lines[index - 1])
    return starts_paragraph and lines[index + 1].startswith((" ✔ ", *_NOT_PASSED))


def _failure(marks: Marks, lines: Lines, start: int, stop: int, heading: int) -> Failure:
    name = _TIMING.sub("", lines[start][3:]) if lines[start].endswith(("ms", "ms]")) else lines[start][3:]
    failure = Failure(f'"{name}"', start, stop, title=name)
    php_traces.describe(marks, lines, failure, start + 1)
    if lines[start].startswith(" ✘ "):
        failure.names.append((start, name))
        if heading >= 0:
            marks.rank(Tier.NAME, (heading,))
    return failure


def _is_passing_row(line: str) -> object:
    return _PASSED(line) or _CLASS(line)


def _fold_passed(marks: Marks, lines: Lines, passed: list[int]) -> None:
    """Fold passing rows, and the heading of a class that has no others."""
    start = 0
    for position, index in enumerate(passed):
        if position == 0 or passed[position - 1] != index - 1:
            start = index
        if position + 1 == len(passed) or passed[position + 1] != index + 1:
            count = index + 1 - start
            ends_class = lines[index + 1 : index + 2] == [""] and not _continues(lines, index + 2)
            if ends_class and start and _is_heading(lines, start - 1) and _CLASS(lines[start - 1]):
                start -= 1
            marks.noise(start, index + 1, "passing rows", _is_passing_row, count)


def _continues(lines: Lines, index: int) -> bool:
    """Whether rows follow with no new heading, as they do after a test printed a blank line."""
    return index < len(lines) and lines[index].startswith(" ")
