"""Generic reducer: four or more adjacent lines that differ only in numbers or ids."""

import re
from itertools import groupby

from fonn.adapters.marks import Lines, Marks
from fonn.adapters.shared.rows import looks_like_data, mentions_trouble, shape

# One odd status among its like is what the reader looks for.
_STATUS = re.compile(r"(?i)(?:code|status|exit(?:ed)?|returned|\brc|HTTP(?:/[\d.]++)?)[\s\"':=]{0,4}(-?\d+)")


def mark(marks: Marks, lines: Lines, words: frozenset[str]) -> None:
    start = 0
    for (pattern, _), run in groupby(lines, lambda line: (shape(line), _STATUS.findall(line))):
        stop = start + sum(1 for _ in run)
        # Runs of identical lines are left to their own reducer, whose marker says more.
        varies = stop - start >= 4 and len(set(lines[start:stop])) > 1
        if varies and not (mentions_trouble(pattern) or looks_like_data(lines[start]) or _is_a_test_name(pattern)):
            marks.similar(start + 1, stop - 1)
        start = stop


def _is_a_test_name(line: str) -> bool:
    """`tail` can leave a list of failing tests without its heading."""
    return "test" in line.lower() and " " not in line.strip()
