"""Folding rows that were chosen by their neighbours, so that no pattern alone describes them."""

from __future__ import annotations

from collections.abc import Set
from itertools import groupby

from fonn.adapters.marks import Lines, Marks


def fold_chosen(marks: Marks, lines: Lines, chosen: Set[int], label: str, counted: Set[int] = frozenset()) -> None:
    """Fold each run of `chosen` lines as noise. A run with none of the `counted` lines is only progress."""
    rows = {lines[index] for index in chosen}.__contains__
    for _, group in groupby(enumerate(sorted(chosen)), lambda numbered: numbered[1] - numbered[0]):
        run = [index for _, index in group]
        count = sum(index in counted for index in run)
        marks.noise(run[0], run[-1] + 1, label if count else "progress", rows, count)
