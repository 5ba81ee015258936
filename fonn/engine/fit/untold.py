"""What a run has to tell beyond a part of it that the model has seen."""

from __future__ import annotations

from collections.abc import Callable

from fonn.engine import render
from fonn.engine.fit.cutter import fit
from fonn.engine.reduction import Reduction


class Untold:
    def __init__(self, tally: str, markers: list[render.Marker], text: str) -> None:
        self.tally = tally
        """Such as `29 failures in 3 groups`. Empty where no failure was recognised."""
        self.markers = markers
        self.text = text
        """Kept lines and markers. Empty if nothing is missing."""


def untold(reduction: Reduction, seen: str, room: int, measure: Callable[[str], int]) -> Untold:
    markers = fit(reduction, room, measure)
    if markers is None or all(line in seen for line in reduction.shown):
        return Untold("", [], "")
    return Untold("", markers, render.body(reduction.shown, markers))
