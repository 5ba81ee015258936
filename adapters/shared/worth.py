"""Whether a marker pays."""

from __future__ import annotations

from fonn.adapters.marks import Lines

# What a marker has besides its label, `[fonn: , lines 100-200]`, with its digits counted twice.
_FRAME = 29
_MARGIN = 1.1


def marker_pays(lines: Lines, start: int, stop: int, label: str) -> bool:
    """Whether the lines cost clearly more tokens than a marker with this label.

    Digits are dearer than letters, and a run of spaces costs about as much as one.
    """
    owed = _MARGIN * (_FRAME + len(label) + sum(map(str.isdigit, label)))
    for index in range(start, stop):
        line = lines[index]
        owed -= len(" ".join(line.split())) + 1
        if owed < 0:
            return True
    return False
