"""Whether each diagnostic that a fold hides will have its place listed under one that says the same."""

from __future__ import annotations

from fonn.adapters.marks import Fold, Marks
from fonn.adapters.problem import Problem
from fonn.adapters.shared.worth import LONGEST_LISTED_PLACE
from fonn.engine.groups.group import place_of
from fonn.engine.guard.refusal import Refusal
from fonn.engine.ledger import Ledger
from fonn.engine.streams.stream import Stream


class Listing:
    """One adapter's repeats in one stream."""

    def __init__(self, marks: Marks, stream: Stream, ledger: Ledger) -> None:
        self._lines = stream.lines
        known = [one for one in marks.problems if ledger.gives_a_say(stream.numbers[one.span[0]], marks)]
        self._firsts = {one.span[-1]: one for one in known if one.listed_at is None}
        self._repeat_at = {line: one for one in known if self._can_be_listed(one) for line in one.span}

    def places(self, fold: Fold) -> set[str]:
        """The places and files that the engine lists once this fold is made."""
        repeats = set()
        anchors = set(fold.anchors)
        for line in range(fold.start, fold.stop):
            if line in self._repeat_at:
                repeats.add(self._repeat_at[line])
            elif self._lines[line].strip():
                raise Refusal("it is no part of a diagnostic whose place is listed", [line])
        for first in {self._firsts[one.listed_at] for one in repeats if one.listed_at is not None}:
            if first.span[-1] >= fold.start or anchors.isdisjoint(first.message_lines):
                raise Refusal("the diagnostic under which its place is listed may not stay")
        return {text for one in repeats if one.raised_at for text in (one.raised_at[1], one.file)}

    def _can_be_listed(self, one: Problem) -> bool:
        first = None if one.listed_at is None else self._firsts.get(one.listed_at)
        if first is None or len(place_of(one)) > LONGEST_LISTED_PLACE:
            return False
        return (first.kind, first.message.partition("\n")[0]) == (one.kind, one.message.partition("\n")[0])
