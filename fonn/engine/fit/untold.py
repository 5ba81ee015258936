"""What a run has to tell beyond a part of it that the model has seen."""

from __future__ import annotations

from collections.abc import Callable
from itertools import dropwhile

from fonn.engine import cleanup, render
from fonn.engine.fit.cutter import Cutter
from fonn.engine.fit.steps import OF_A_NOTE, OF_A_NOTE_WITH_NEWS
from fonn.engine.groups import wording
from fonn.engine.groups.census import Census
from fonn.engine.groups.seen import squeezed
from fonn.engine.reduction import Reduction


class Untold:
    def __init__(self, tally: str, text: str) -> None:
        self.tally = tally
        """Such as `29 failures in 3 groups`. Empty where no failure was recognised."""
        self.text = text
        """Kept lines and markers. Empty if nothing is missing."""


def untold(reduction: Reduction, census: Census, seen: str, room: int, measure: Callable[[str], int]) -> Untold:
    if cleanup.has_controls(seen):
        seen = "\n".join(cleanup.clean_lines(seen))
    cutter = Cutter(reduction, census, room, measure, seen)
    cutter.spend(OF_A_NOTE)
    tally = wording.counts_of(census.failing)
    if new := sum(len(one.members) for group in census.failing for one in group.variants if one.is_new):
        tally += f" ({new} new since {census.since})"
    tally += f" in {wording.counted(cutter.failures.count, 'group')}"
    if cutter.selection.is_empty:
        return Untold(tally if census.failing else "", "")
    cutter.spend(OF_A_NOTE_WITH_NEWS)
    markers = cutter.selection.markers()
    cuts = [marker for marker in markers if marker.start < marker.stop and not marker.folds]
    outer = {marker.text for marker in cuts if marker.start == 0 or marker.stop == len(reduction.shown)}
    lines = render.body(reduction.shown, markers).splitlines(keepends=True)
    lines = [line for line in lines if line.removesuffix("\n") not in outer]
    # A few lines at either end are kept where they are shorter than a marker, though they were seen.
    seen_lines = {"", *map(squeezed, seen.splitlines())}
    if not census.failing:
        for _ in range(2):
            lines = list(dropwhile(lambda line: squeezed(line) in seen_lines, reversed(lines)))
    text = "".join(lines)
    return Untold(tally if census.failing else "", text)
