"""What follows a group's head: its other variants, its counts by file, and its members' names or places."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from enum import Enum, auto
from itertools import islice

from fonn.engine.fit.selection import Selection
from fonn.engine.groups import wording
from fonn.engine.groups.group import Group, Variant, is_diagnostic, place_of
from fonn.engine.groups.novelty import UNLIKE, most_novel_first
from fonn.engine.groups.roll import Form, Roll
from fonn.engine.render import Note

_SHORTEST_ENTRY = 8
_MOST_SAVED_BY_PREFIXES = 4


class _Measure(Enum):
    VARIANTS = auto()
    WHOLE_VARIANTS = auto()
    FILES = auto()
    CHARACTERS_OF_NAMES = auto()


class _Extent:
    """How much is told. Variants count across all groups, and files and names in each."""

    def __init__(self) -> None:
        self.amounts = dict.fromkeys(_Measure, 0)
        self.form = Form.SHORT

    def with_amount(self, measure: _Measure, amount: int) -> _Extent:
        other = _Extent()
        other.amounts, other.form = self.amounts | {measure: amount}, self.form
        return other


class Details:
    """`titles` has the groups that have a head, and `needs_a_name` tells the lone failures that nothing names yet."""

    def __init__(
        self,
        titles: Mapping[Group, str],
        since: str,
        selection: Selection,
        needs_a_name: Callable[[Group], bool],
    ) -> None:
        self._titles = titles
        self._since = since
        self._selection = selection
        self._needs_a_name = needs_a_name
        self._extent = _Extent()
        self._rolls: dict[tuple[Group, int], Roll] = {}
        lead_of = {one: group.lead for group in titles for one in group.variants if one is not group.lead}
        found = most_novel_first(list(lead_of), (group.lead for group in titles), selection.budget // _SHORTEST_ENTRY)
        order = sorted(found, key=lambda one: 0 if found[one] >= UNLIKE else 1 + _size_of_news(one, lead_of[one]))
        self.novelties = {variant: found[variant] for variant in order}
        """The variants that lead no group: the unlike ones by novelty, and then the near copies from the shortest."""

    def unlike_variants(self) -> None:
        """The message and place of the variants that are likely another bug than their group's lead."""
        self._grow(_Measure.VARIANTS, sum(novelty >= UNLIKE for novelty in self.novelties.values()))

    def variants(self) -> None:
        self._grow(_Measure.VARIANTS, len(self.novelties))

    def whole_variants(self) -> None:
        self._grow(_Measure.WHOLE_VARIANTS, self._extent.amounts[_Measure.VARIANTS])

    def files(self) -> None:
        """How many of each group are in each file."""
        self._grow(_Measure.FILES, self._selection.room // _SHORTEST_ENTRY)

    def names(self) -> None:
        """All of them in the fullest form that fits, or else as much of each group's as of any other's."""
        most = self._selection.budget * _MOST_SAVED_BY_PREFIXES
        if sum(self._roll(group, ()).size for group in self._titles) <= most:
            for form in Form:
                extent = self._extent.with_amount(_Measure.CHARACTERS_OF_NAMES, most)
                extent.form = form
                if self._selection.set_notes(self, self._notes(extent)):
                    self._extent = extent
                    return
        self._grow(_Measure.CHARACTERS_OF_NAMES, most)

    def restate(self) -> None:
        self._selection.set_notes(self, self._notes(self._extent))

    def _grow(self, measure: _Measure, most: int) -> None:
        def notes(amount: int) -> list[Note]:
            return self._notes(self._extent.with_amount(measure, amount))

        least = self._extent.amounts[measure]
        if most > least:
            self._extent = self._extent.with_amount(measure, self._selection.set_most_notes(self, notes, least, most))

    def _notes(self, extent: _Extent) -> list[Note]:
        told = set(islice(self.novelties, extent.amounts[_Measure.VARIANTS]))
        whole = set(islice(self.novelties, extent.amounts[_Measure.WHOLE_VARIANTS]))
        notes: list[Note] = []
        for group, title in self._titles.items():
            variants = [variant for variant in group.variants if variant in told]
            writer = wording.Variants(title, group.lead, self._since)
            for variant in variants:
                if self.novelties[variant] >= UNLIKE:
                    writer.add_unlike(variant)
            writer.add_near_copies((variant for variant in variants if self.novelties[variant] < UNLIKE), whole)
            texts = writer.packer.finished() + self._members(group, title, variants, extent)
            notes += (Note(group.lead.first.span[-1], text, is_after=True) for text in texts)
        return notes

    def _members(self, group: Group, title: str, told: Sequence[Variant], extent: _Extent) -> list[str]:
        if group.count == 1 and not self._needs_a_name(group):
            return []
        if group.count > 1 and not any(one.name or place_of(one) != group.lead.place for one in group.members):
            return []
        placed = [variant for variant in told if len(variant.members) == 1 and is_diagnostic(variant.first)]
        if placed and len(group.lead.members) == 1:
            placed.append(group.lead)
        if len(placed) == group.count:
            return []
        title = f"the other {group.count - len(placed)} of {title}" if placed else title
        files = extent.amounts[_Measure.FILES] if group.count > 1 else 0
        return self._roll(group, placed).texts(title, files, extent.amounts[_Measure.CHARACTERS_OF_NAMES], extent.form)

    def _roll(self, group: Group, placed: Sequence[Variant]) -> Roll:
        """Without the diagnostics whose place their variant has given."""
        key = (group, len(placed))
        if key not in self._rolls:
            left_out = {variant.first for variant in placed}
            self._rolls[key] = Roll([one for one in group.members if one not in left_out], group.lead.place)
        return self._rolls[key]


def _size_of_news(variant: Variant, lead: Variant) -> int:
    said = lead.message.split("\n")
    return next((len(line) for line in variant.message.split("\n") if line not in said), 0)
