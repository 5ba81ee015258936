"""Lines whose numbers change by a fixed step.

The first two stay to show the step, and the last to show how far it went.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from fonn.adapters.marks import Lines, Marks
from fonn.adapters.shared.data import is_in_columns, is_mostly_source, looks_like_data
from fonn.adapters.shared.rows import without_digits
from fonn.adapters.shared.trouble import mentions_trouble

# A round may be a few lines, as in "fetching 7", "stored 7".
LONGEST_PERIOD = 3
_FEWEST_ROUNDS = 8
_LONGEST_LINE = 500
NUMBER = r"([0-9]{1,18})"
# Each such line is a fact to look up by its own text: a place in a file, or a test that may have failed.
_NAMES_SOMETHING = r"(?i)\.\w{1,5}[:(]\d|\bline \d|(?:test|spec)(?!.*\b(?:ok|pass(?:ed)?)\b)|^\s*(?:\d+\)|[●×])|^\S+$"


def mark(marks: Marks, lines: Lines, spans: Sequence[range]) -> None:
    series = [found for span in spans if len(span) >= _FEWEST_ROUNDS for found in _series_in(lines, span)]
    if series and not is_mostly_source(lines, spans):
        for span, period in series:
            _fold_counts(marks, lines, span, period)


def _series_in(lines: Lines, span: range) -> Iterator[tuple[range, int]]:
    """Each stretch in which the same words come round again, and the number of lines in a round."""
    texts = lines[span.start : span.stop]
    outlines = without_digits(texts)
    start = 0
    while start + _FEWEST_ROUNDS <= len(texts):
        period = _period_at(texts, outlines, start)
        if not period:
            start += 1
            continue
        stop = start + period
        while stop < len(texts) and outlines[stop] == outlines[stop - period]:
            stop += 1
        if _may_fold(lines, span[start], period):
            yield span[start:stop], period
        start = stop


def _period_at(lines: Lines, outlines: list[str], start: int) -> int | None:
    """After how many lines the same words come again, round after round, with other numbers."""
    for period in range(1, LONGEST_PERIOD + 1):
        stop = start + _FEWEST_ROUNDS * period
        if stop <= len(lines) and outlines[start] == outlines[start + period]:
            repeats = outlines[start : stop - period] == outlines[start + period : stop]
            if repeats and lines[start : start + period] != lines[start + period : start + 2 * period]:
                return period
    return None


def _may_fold(lines: Lines, start: int, period: int) -> bool:
    above = lines[start - 1] if start else ""
    if above.endswith(":") and mentions_trouble(above):
        return False
    for line in lines[start : start + period]:
        if len(line) > _LONGEST_LINE or mentions_trouble(line) or re.search(_NAMES_SOMETHING, line):
            return False
        if looks_like_data(line) or is_in_columns(line):
            return False
    return True


def _fold_counts(marks: Marks, lines: Lines, span: range, period: int) -> None:
    """A line that breaks the count stays, and the count is looked for again after it."""
    start = span.start
    while start + _FEWEST_ROUNDS * period <= span.stop:
        stop = _end_of_rounds(lines, range(start, span.stop), period)
        if stop - start < _FEWEST_ROUNDS * period:
            start = max(start + 1, stop - period)
            continue
        marks.counted(start + 2 * period, stop - period)
        start = stop


def _end_of_rounds(lines: Lines, span: range, period: int) -> int:
    """Look twice as far each time: one line of a round may count on for ever, while another breaks at once."""
    length = _FEWEST_ROUNDS * period
    while True:
        limit = min(span.start + length, span.stop)
        stop = min(_end_of_count(lines, first, limit, period) for first in span[:period])
        if stop < limit or limit == span.stop:
            return stop
        length *= 2


def _end_of_count(lines: Lines, first: int, stop: int, period: int) -> int:
    """The first of every `period`th line that is not what the step between the first two leads to."""
    one, two = re.split(NUMBER, lines[first]), re.split(NUMBER, lines[first + period])
    if one[::2] != two[::2]:
        return first + period
    counters = [
        (int(number), int(following) - int(number), len(number) if number.startswith("0") else 0)
        for number, following in zip(one[1::2], two[1::2], strict=True)
    ]
    for rounds, index in enumerate(range(first + period, stop, period), 1):
        one[1::2] = [str(value + rounds * step).zfill(width) for value, step, width in counters]
        if "".join(one) != lines[index]:
            return index
    return stop
