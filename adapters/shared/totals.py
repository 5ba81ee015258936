"""Reading how many problems there were from a tool's own totals."""

import re

from fonn.adapters.marks import Lines, Marks

COUNT = r"\b(\d{1,9})\b"


def read_total(marks: Marks, lines: Lines, index: int, counts: str, *kinds: str) -> None:
    """`counts` is a pattern with one group, a `COUNT`. All that it finds on the line add up."""
    if count := sum(map(int, re.findall(counts, lines[index]))):
        marks.total(index, count, *kinds)
