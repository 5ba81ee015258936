"""What a run has to tell beyond a part of it that the model has seen."""

from __future__ import annotations

from collections.abc import Callable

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
    tally = _tally(census, cutter.failures.count)
    if cutter.selection.is_empty:
        return Untold(tally, "")
    cutter.spend(OF_A_NOTE_WITH_NEWS)
    markers = cutter.selection.markers()
    cuts = [marker for marker in markers if marker.start < marker.stop and not marker.folds]
    outer = {marker.text for marker in cuts if marker.start == 0 or marker.stop == len(reduction.shown)}
    lines = render.body(reduction.shown, markers).splitlines(keepends=True)
    lines = [line for line in lines if line.removesuffix("\n") not in outer]
    if not census.failing:
        lines = _without_seen_ends(lines, {"", *cutter.seen_lines})
    return Untold(tally, "".join(lines))


def _tally(census: Census, groups: int) -> str:
    if not census.failing:
        return ""
    tally = wording.counts_of(census.failing)
    if new := sum(len(one.members) for group in census.failing for one in group.variants if one.is_new):
        tally += f" ({new} new since {census.since})"
    return f"{tally} in {wording.counted(groups, 'group')}"


def _without_seen_ends(lines: list[str], seen: set[str]) -> list[str]:
    """A few lines at either end are kept where they are shorter than a marker, though they were seen."""
    unseen = [index for index, line in enumerate(lines) if squeezed(line) not in seen]
    return lines[unseen[0] : unseen[-1] + 1] if unseen else []
