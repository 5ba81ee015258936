"""The rows of Python's test runners. Most are chosen by their neighbours, so no pattern alone describes them."""

from __future__ import annotations

from collections.abc import Set
from itertools import groupby

from fonn.adapters.marks import Lines, Marks

LAST_ROWS = 3
"""How many rows stay at the end of a run that never finished, to show how far it got."""
FEW_FAILURES = 5
"""Up to this many, failing tests keep their rows among the passing ones, though they are named again below."""


def fold_chosen(marks: Marks, lines: Lines, chosen: Set[int], label: str, counted: Set[int] = frozenset()) -> None:
    """Fold each run of `chosen` lines as noise. A run with none of the `counted` lines is only progress."""
    rows = {lines[index] for index in chosen}.__contains__
    for _, group in groupby(enumerate(sorted(chosen)), lambda numbered: numbered[1] - numbered[0]):
        run = [index for _, index in group]
        count = sum(index in counted for index in run)
        marks.noise(run[0], run[-1] + 1, label if count else "progress", rows, count)
