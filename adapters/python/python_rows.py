"""The rows of Python's test runners, many of which fold or stay according to their neighbours."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Set
from itertools import groupby

from fonn.adapters.grammar import Grammar
from fonn.adapters.marks import Marks

LAST_ROWS = 3
"""How many rows stay at the end of a run that never finished, to show how far it got."""
FEW_FAILURES = 5
"""Up to this many, failing tests keep their rows among the passing ones, though they are named again below."""


def spans(indexes: Iterable[int]) -> Iterator[range]:
    """Each run of consecutive numbers."""
    for _, group in groupby(enumerate(sorted(indexes)), lambda numbered: numbered[1] - numbered[0]):
        run = [index for _, index in group]
        yield range(run[0], run[-1] + 1)


def fold_chosen(marks: Marks, chosen: Set[int], rows: Grammar, label: str, counted: Set[int] = frozenset()) -> None:
    """Fold each run of `chosen` lines as noise. A run with none of the `counted` lines is only progress."""
    for span in spans(chosen):
        count = sum(index in counted for index in span)
        marks.noise(span.start, span.stop, label if count else "progress", rows, count)
