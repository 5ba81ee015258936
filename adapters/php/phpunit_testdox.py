"""PHPUnit's TestDox report: a heading per class, a row per test and a box below each that did not pass."""

from __future__ import annotations

import re

from fonn.adapters.grammar import Grammar
from fonn.adapters.marks import Lines, Marks, Tier
from fonn.adapters.php import php_traces
from fonn.adapters.php.php_failures import mark_php_failures
from fonn.adapters.problem import FAILURE, WARNING
from fonn.adapters.shared.failures import Failure

# Docker Compose prints such rows too, often just before the tests.
_PASSED = Grammar(r" ✔ (?!(?:Container|Network|Volume|Image|Service) \S+  ).*")
_NOT_PASSED = (" ✘ ", " ⚠ ", " ☢ ", " ∅ ", " ↩ ")
_BOXED = tuple(f"   {sign}" for sign in php_traces.BOX)
# A heading with no namespace cannot be told from a test's own print, so it stays.
_CLASS = Grammar(r"[\w ]{1,200} \(\w+\\[\w\\]+\)|\w+\\[\w\\]+")
_PASSING = Grammar(_PASSED, _CLASS)
_TIMING = re.compile(r" \[?\d+(?:\.\d+)? ms\]?$")
_RECAP = ("Summary of non-successful tests:", "Summary of tests with errors, failures, or issues:")


def mark_report(marks: Marks, lines: Lines, start: int, stop: int, total: int | None) -> None:
    """`total` is the run's own count of its tests, if it got that far."""
    failures: list[Failure] = []
    passed = []
    shown: dict[tuple[str, ...], int] = {}
    in_recap = False
    heading = None
    index = _start_of_report(lines, start, stop)
    while index < stop:
        line = lines[index]
        end = index + 1
        if _PASSED(line):
            passed.append(index)
        elif line.startswith(_NOT_PASSED):
            end = _end_of_box(lines, end, stop)
            block = tuple(lines[index:end])
            if shown.setdefault(block, index) < index and in_recap and len(block) > 1:
                marks.repeat(index, end, shown[block], "repeated results")
                marks.claim(index, end)
            elif len(block) > 1 or line.startswith(" ✘ "):
                failures.append(_failure(marks, lines, index, end, heading))
        elif line in _RECAP:
            in_recap = True
        elif end < stop and _is_heading(lines, index):
            heading = index
        index = end
    # With more rows than tests, one of them is another program's, and nothing says which.
    if total is None:
        _fold_passed(marks, lines, passed[:-1])
    elif len(passed) + sum(failure.kind == FAILURE for failure in failures) <= total:
        _fold_passed(marks, lines, passed)
    mark_php_failures(marks, lines, failures)


def _start_of_report(lines: Lines, start: int, stop: int) -> int:
    """Since version 10 the report follows the run, so any tick before the run's time is a test's own print."""
    time = next((index for index in range(start, stop) if lines[index].startswith("Time: ")), start)
    following = lines[time : min(time + 6, stop)]
    has_rows = any(line.startswith((" ✔ ", *_NOT_PASSED)) for line in following)
    return time if has_rows and not any(line in _RECAP for line in following) else start


def _end_of_box(lines: Lines, index: int, stop: int) -> int:
    """A message that ends with a newline leaves an empty line inside its box."""
    while index < stop:
        row = index if lines[index] else index + 1
        if row == stop or not lines[row].startswith(_BOXED):
            break
        index = row + 1
    return index


def _is_heading(lines: Lines, index: int) -> bool:
    starts_paragraph = bool(lines[index]) and (index == 0 or not lines[index - 1])
    return starts_paragraph and lines[index + 1].startswith((" ✔ ", *_NOT_PASSED))


def _failure(marks: Marks, lines: Lines, start: int, stop: int, heading: int | None) -> Failure:
    name = _TIMING.sub("", lines[start][3:]) if lines[start].endswith(("ms", "ms]")) else lines[start][3:]
    failure = Failure(f'"{name}"', start, stop, title=name)
    php_traces.describe(marks, lines, failure, start + 1)
    failure.kind = FAILURE if lines[start].startswith(" ✘ ") else WARNING
    failure.scope = "" if heading is None else lines[heading]
    if failure.kind == FAILURE:
        failure.names.append((start, name))
        if heading is not None:
            marks.rank(Tier.NAME, (heading,))
    return failure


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
            marks.noise(start, index + 1, "passing rows", _PASSING, count)


def _continues(lines: Lines, index: int) -> bool:
    """Whether rows follow with no new heading, as they do after a test printed a blank line."""
    return index < len(lines) and lines[index].startswith(" ")
