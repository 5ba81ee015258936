"""At the level `similar`: lines that differ only in numbers or ids.

They may be next to each other or interleaved with others.

The first and the last line of each shape stay, and so does every line of a rare one.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import chain, groupby

from fonn.adapters.marks import Lines, Marks
from fonn.adapters.shared.data import is_log_record, looks_like_data
from fonn.adapters.shared.rows import is_blank, shape
from fonn.adapters.shared.trouble import mentions_trouble

_FEWEST_IN_A_ROW = 4
_FEWEST_APART = 10
# One odd status among its like is what the reader looks for.
_STATUS = re.compile(r"(?i)(?:code|status|level|exit(?:ed)?|returned|\brc|HTTP(?:/[\d.]++)?)[\s\"':=]{0,4}(-?\d+)")


def mark(marks: Marks, lines: Lines, spans: Sequence[range]) -> None:
    by_shape: dict[tuple[str, ...], list[int]] = {}
    for index in chain.from_iterable(spans):
        line = lines[index]
        if not is_blank(line):
            by_shape.setdefault((shape(line), *_STATUS.findall(line)), []).append(index)
    ends: dict[int, tuple[int, int]] = {}
    for group in by_shape.values():
        if _is_common(group) and _may_fold(lines[group[0]]):
            ends.update(dict.fromkeys(group[1:-1], (group[0], group[-1])))
    for is_hidden, run in groupby(range(len(lines)), ends.__contains__):
        if is_hidden:
            hidden = list(run)
            anchors = {end for index in hidden for end in ends[index]}
            marks.similar(hidden[0], hidden[-1] + 1, sorted(anchors))


def _is_common(group: list[int]) -> bool:
    if len(group) >= _FEWEST_APART:
        return True
    return len(group) >= _FEWEST_IN_A_ROW and group[-1] - group[0] == len(group) - 1


def _may_fold(line: str) -> bool:
    if mentions_trouble(shape(line)) or _is_a_test_name(line):
        return False
    return is_log_record(line) or not looks_like_data(line)


def _is_a_test_name(line: str) -> bool:
    """`tail` can leave a list of failing tests without its heading."""
    return "test" in line.lower() and " " not in line.strip() and not is_log_record(line)
