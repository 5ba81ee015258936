"""Whether a marker pays."""

from __future__ import annotations

from fonn.adapters.marks import Lines
from fonn.adapters.shared.rows import per_line

# What a marker has besides its label, `[fonn: , lines 100-200]`, with its digits counted twice.
_FRAME = 29
_MARGIN = 1.1


def marker_pays(lines: Lines, start: int, stop: int, label: str) -> bool:
    """Whether the lines cost clearly more tokens than a marker with this label.

    Digits are dearer than letters, and a run of spaces costs about as much as one.
    """
    owed = _MARGIN * (_FRAME + _cost_of_label(label))
    for index in range(start, stop):
        owed -= _cost_of_line(lines[index])
        if owed < 0:
            return True
    return False


def _cost_of_label(label: str) -> int:
    return len(label) + sum(map(label.count, "0123456789"))


@per_line
def _cost_of_line(line: str) -> int:
    return len(" ".join(line.split())) + 1
