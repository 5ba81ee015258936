"""The size of a marker: it is short enough to read, and shorter than what it stands for."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

from fonn.adapters.marks import Lines
from fonn.adapters.shared.rows import per_line

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import TypeVar

    _Item = TypeVar("_Item")

LONGEST_MARKER = 400
LONGEST_LABEL = 350
"""The rest of a marker's line is left for its brackets, its line numbers and the name of a stream."""
LONGEST_LISTED_PLACE = 200
"""A repeated diagnostic with a longer place stays, since a list of places would clip it."""
# What a marker has besides its label, `[fonn: , lines 100-200]`, with its digits counted twice.
_FRAME = 29
_MARGIN = 1.1


def marker_pays(lines: Lines, start: int, stop: int, label: str, elsewhere: float = 0) -> bool:
    """Whether the lines cost clearly more tokens than a marker with this label, and what it adds `elsewhere`.

    Digits are dearer than letters, and a run of spaces costs about as much as one.
    """
    owed = _MARGIN * (_FRAME + _cost_of_label(label)) + elsewhere
    for index in range(start, stop):
        owed -= _cost_of_line(lines[index])
        if owed < 0:
            return True
    return False


def in_pieces(
    items: Sequence[_Item], label_of: Callable[[Sequence[_Item]], str]
) -> Iterator[tuple[Sequence[_Item], str]]:
    """Split a list wherever its label would grow too long. Each piece comes with its label."""
    start = 0
    while start < len(items):
        # The step doubles until it overshoots, so that the work stays in proportion to the piece.
        stop, step, growth = start + 1, 1, 2
        while step:
            if stop + step <= len(items) and len(label_of(items[start : stop + step])) <= LONGEST_LABEL:
                stop, step = stop + step, step * growth
            else:
                step, growth = step // 2, 1
        yield items[start:stop], label_of(items[start:stop])
        start = stop


def _cost_of_label(label: str) -> int:
    return len(label) + sum(map(label.count, "0123456789"))


@per_line
def _cost_of_line(line: str) -> int:
    return len(" ".join(line.split())) + 1
