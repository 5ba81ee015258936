"""Finding and folding runs of rows."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from functools import lru_cache

from fonn.adapters.grammar import Grammar
from fonn.adapters.marks import Lines, Marks
from fonn.adapters.shared.data import looks_like_data

# Ids come first, so that the digits inside one are not taken for numbers.
_VARYING = r"(?i)\b(?:0x[0-9a-f]+|(?=[a-f]{0,64}\d)[0-9a-f]{4,64})\b|\d+"
# It has a time of day near its start, or starts with its level, or tells of a request.
_LOG_ROW = (
    r"(?=\S).{0,50}?(?<![\d:])(?:\d{4}:)?\d\d:\d\d:\d\d|\[?(?:TRACE|DEBUG|INFO|WARN|WARNING|ERROR|CRITICAL|FATAL)\b|"
    r"(?:\S.{0,80}?\")?(?:GET|HEAD|POST|PUT|PATCH|DELETE) /"
)
DART_COUNTS = r"\d++:\d\d \+\d++(?: ~\d++)?(?: -\d++)?: "
"""The clock, and the tests that passed, were skipped and failed, before each row of Dart's runner."""

per_line = lru_cache(maxsize=8192)
"""For a function of one line's text. A long run prints the same few source lines and frames over and over."""


def shape(line: str) -> str:
    """The line without its numbers and ids."""
    return re.sub(_VARYING, "0", line)


def without_digits(lines: Lines) -> list[str]:
    """A quick outline of each line, for finding those that may differ only in numbers."""
    data = "\n".join(lines).encode("utf-8", "surrogatepass")
    return data.translate(None, b"0123456789").decode("utf-8", "surrogatepass").split("\n")


def is_blank(line: str) -> bool:
    return not line or line.isspace()


def is_log_row(line: str) -> bool:
    """Whether it tells of an event of its own, and so continues no message above it."""
    return re.match(_LOG_ROW, line) is not None


def runs(lines: Lines, start: int, stop: int, rows: Callable[[str], object]) -> Iterator[tuple[int, int, int]]:
    """Yield (start, stop, number of rows) for each run of matching rows. Blank lines inside a run belong to it."""
    first = last = count = 0
    for index in range(start, stop):
        line = lines[index]
        if not line or line.isspace():
            continue
        if rows(line):
            if not count:
                first = index
            last = index
            count += 1
        elif count:
            yield first, last + 1, count
            count = 0
    if count:
        yield first, last + 1, count


def fold_rows(marks: Marks, lines: Lines, start: int, stop: int, rows: Grammar, label: str, keep_last: int = 0) -> None:
    """Fold each run of matching rows as noise, labelled with its count.

    `keep_last` spares the end of the last run: in a run with no summary, it shows how far the tool got.
    """
    found = list(runs(lines, start, stop, rows))
    if found and keep_last:
        first, end, _ = found.pop()
        found += runs(lines, first, end - keep_last, rows)
    for first, end, count in found:
        marks.noise(first, end, label, rows, count)


def fold_identical(marks: Marks, lines: Lines, start: int, stop: int) -> None:
    """Keep the first of three or more identical adjacent lines."""
    first = start
    for index in range(start + 1, stop + 1):
        if index == stop or lines[index] != lines[first]:
            if index - first >= 3 and not looks_like_data(lines[first]):
                label = "more blank lines" if is_blank(lines[first]) else "more identical lines"
                marks.repeat(first + 1, index, first, label, count=index - first - 1)
            first = index
