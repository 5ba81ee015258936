"""What follows a group's head: its other variants, its counts by file, and its members' names or places."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from copy import copy
from itertools import islice

from fonn.engine.fit.selection import Selection
from fonn.engine.groups import wording
from fonn.engine.groups.group import Group, Variant, is_diagnostic
from fonn.engine.groups.novelty import UNLIKE, most_novel_first
from fonn.engine.groups.roll import Form, Roll
from fonn.engine.render import Note

_SHORTEST_ENTRY = 8
_MOST_SAVED_BY_PREFIXES = 4


class _Extent:
    """How much is told. Variants count across all groups, and files and names in each."""

    def __init__(self) -> None:
        self.variants = 0
        self.whole_variants = 0
        self.files = 0
        self.characters_of_names = 0
        self.form = Form.SHORT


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
        self._grow("variants", sum(novelty >= UNLIKE for novelty in self.novelties.values()))

    def variants(self) -> None:
        self._grow("variants", len(self.novelties))

    def whole_variants(self) -> None:
        self._grow("whole_variants", self._extent.variants)

    def files(self) -> None:
        """How many of each group are in each file."""
        self._grow("files", self._selection.room // _SHORTEST_ENTRY)

    def names(self) -> None:
        """All of them in the fullest form that fits, or else as much of each group's as of any other's."""
        most = self._selection.budget * _MOST_SAVED_BY_PREFIXES
        if sum(self._roll(group, ()).size for group in self._titles) <= most:
            for form in Form:
                extent = copy(self._extent)
                extent.characters_of_names, extent.form = most, form
                if self._selection.set_notes(self, self._notes(extent)):
                    self._extent = extent
                    return
        self._grow("characters_of_names", most)

    def restate(self) -> None:
        self._selection.set_notes(self, self._notes(self._extent))

    def _grow(self, measure: str, most: int) -> None:
        def notes(value: int) -> list[Note]:
            extent = copy(self._extent)
            setattr(extent, measure, value)
            return self._notes(extent)

        least = getattr(self._extent, measure)
        if most > least:
            setattr(self._extent, measure, self._selection.set_most_notes(self, notes, least, most))

    def _notes(self, extent: _Extent) -> list[Note]:
        told, whole = set(islice(self.novelties, extent.variants)), set(islice(self.novelties, extent.whole_variants))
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
        placed = [variant for variant in told if len(variant.members) == 1 and is_diagnostic(variant.first)]
        if placed and len(placed) + 1 == group.count:
            return []
        title = f"the other {group.count - len(placed)} of {title}" if placed else title
        files = extent.files if group.count > 1 else 0
        return self._roll(group, placed).texts(title, files, extent.characters_of_names, extent.form)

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
