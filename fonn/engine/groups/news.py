"""Which groups the last run of the same command did not have."""

from __future__ import annotations

import re
from collections.abc import Iterator

from fonn.engine.groups import keys, wording
from fonn.engine.groups.census import Census
from fonn.engine.groups.group import Group, Variant, is_diagnostic
from fonn.engine.render import LONGEST_NOTE, Note

# An edit moves lines, and no two runs take the same time.
_MOVING_NUMBERS = r"(?<=\w)(?::|\(|\", line |:line | on line )\d+(?:[:,]\d+)?|\b\d+(?:\.\d+)? ?m?s\b"
_MOST_NOTES = 20


def compare(census: Census, earlier: Census, earlier_id: str) -> None:
    known = {sign for group in earlier.failing for variant in group.variants for sign in _signs(variant)}
    census.since = earlier_id
    for group in census.failing:
        for variant in group.variants:
            variant.is_new = known.isdisjoint(_signs(variant))


def notes(census: Census) -> list[Note]:
    """For a result in which nothing is cut: one above each new group."""
    new = [Group([one for one in group.variants if one.is_new]) for group in census.failing if group.has_news]
    if len(new) > 1 and all(group.is_new for group in census.failing):
        counts = f"{wording.counts_of(new)} in {len(new)} groups"
        return [Note(new[0].members[0].span[0], f"{counts}, all new since {census.since}")]
    found = []
    for group in new[:_MOST_NOTES]:
        text = wording.head(group, "this group", census.since, LONGEST_NOTE // 2)
        found.append(Note(group.members[0].span[0], text))
    if rest := new[_MOST_NOTES:]:
        counts = f"{wording.counted(len(rest), 'more group')} from here on, with {wording.counts_of(rest)}"
        found.append(Note(rest[0].members[0].span[0], f"{counts}, new since {census.since}"))
    return found


def _signs(variant: Variant) -> Iterator[tuple[str, ...]]:
    """A variant was there before if any of these was."""
    first = variant.first
    message = re.sub(_MOVING_NUMBERS, "", keys.steady(variant.message))
    if is_diagnostic(first):
        yield first.code, message
        return
    yield from ((variant.shape, variant.file, one.name) for one in variant.members if one.name)
    yield message, variant.place
    # In a test's own file the same message is often another assertion's.
    if not first.name or first.raised_at != first.test_place:
        yield message, variant.file
