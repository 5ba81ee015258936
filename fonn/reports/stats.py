"""What the archived outputs have saved. Sizes are in characters.

The figures are summed from the archive each time, so an output that expires or is forgotten leaves them too.
"""

from __future__ import annotations

import time
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass

from fonn.reports.grouping import format_of, project_of
from fonn.reports.layout import estimated_tokens
from fonn.reports.stats_left_alone import LeftAlone
from fonn.store.archive import Entry
from fonn.store.record import is_note

_GROUP_OF: dict[str, Callable[[Entry], str]] = {
    "day": lambda entry: time.strftime("%Y-%m-%d", time.localtime(entry.created)),
    "project": lambda entry: project_of(entry.folder),
    "agent": lambda entry: entry.agent or "(no agent)",
    "format": lambda entry: format_of(entry.adapters),
}
GROUPINGS = tuple(_GROUP_OF)


def fetched_back(entry: Entry) -> int:
    """In observe mode the model had the original, so a fetch was someone looking, and cost it nothing."""
    return entry.fetched_size if entry.mode == "filter" else 0


def saved_by(entry: Entry) -> int:
    """Negative where the model read more than it would have without fonn. A note is counted apart."""
    if is_note(entry.adapters):
        return 0
    return entry.native_size - entry.proposed_size - fetched_back(entry)


@dataclass
class Totals:
    outputs: int = 0
    original_characters: int = 0
    characters_without_fonn: int = 0
    characters_with_fonn: int = 0
    fetched_characters: int = 0
    saved_characters: int = 0
    fetched_outputs: int = 0
    fetches: int = 0
    longer_outputs: int = 0
    """Those where fonn delivers more than the agent's own preview or cut."""

    def add(self, entry: Entry) -> None:
        fetches = entry.fetches if entry.mode == "filter" else 0
        self.outputs += 1
        self.original_characters += entry.original_size
        self.characters_without_fonn += entry.native_size
        self.characters_with_fonn += entry.proposed_size
        self.fetched_characters += fetched_back(entry)
        self.saved_characters += saved_by(entry)
        self.fetches += fetches
        if fetches:
            self.fetched_outputs += 1
        if entry.proposed_size > entry.native_size:
            self.longer_outputs += 1

    def as_json(self) -> dict[str, object]:
        return asdict(self) | {
            "estimated_tokens_saved": estimated_tokens(self.saved_characters),
            "fetch_rate": round(self.fetched_outputs / self.outputs, 4) if self.outputs else 0,
        }


class Savings:
    """The totals of one mode, whole and by each grouping."""

    def __init__(self) -> None:
        self.total = Totals()
        self._groups: dict[str, dict[str, Totals]] = {grouping: defaultdict(Totals) for grouping in GROUPINGS}

    def add(self, entry: Entry) -> None:
        self.total.add(entry)
        for grouping, group_of in _GROUP_OF.items():
            self._groups[grouping][group_of(entry)].add(entry)

    def by(self, grouping: str) -> list[tuple[str, Totals]]:
        """Days come newest first, other groups by what they saved."""
        groups = self._groups[grouping].items()
        if grouping == "day":
            return sorted(groups, key=lambda group: group[0], reverse=True)
        return sorted(groups, key=lambda group: (-group[1].saved_characters, group[0]))

    def as_json(self) -> dict[str, object]:
        return self.total.as_json() | {
            f"by_{grouping}": [{grouping: name, **totals.as_json()} for name, totals in self.by(grouping)]
            for grouping in GROUPINGS
        }


@dataclass
class Notes:
    """The text that notes have added, after a pipe or after a failure that the agent cut.

    A note that gives only a status archives nothing, and so is not counted.
    """

    notes: int = 0
    added_characters: int = 0
    fetched_characters: int = 0
    fetched_notes: int = 0

    def add(self, entry: Entry) -> None:
        self.notes += 1
        self.added_characters += entry.proposed_size
        self.fetched_characters += fetched_back(entry)
        if entry.fetches and entry.mode == "filter":
            self.fetched_notes += 1

    def as_json(self) -> dict[str, object]:
        return asdict(self) | {"estimated_tokens_added": estimated_tokens(self.added_characters)}


class Stats:
    def __init__(self, entries: Iterable[Entry], left_alone: LeftAlone) -> None:
        self.left_alone = left_alone
        self.filtered = Savings()
        """What models really read less."""
        self.observed = Savings()
        """What observe mode only proposed."""
        self.notes = Notes()
        self.observed_notes = Notes()
        for entry in entries:
            if is_note(entry.adapters):
                notes = self.notes if entry.mode == "filter" else self.observed_notes
                notes.add(entry)
            else:
                savings = self.filtered if entry.mode == "filter" else self.observed
                savings.add(entry)

    @property
    def has_nothing_archived(self) -> bool:
        return not any(
            (self.filtered.total.outputs, self.observed.total.outputs, self.notes.notes, self.observed_notes.notes)
        )

    def as_json(self) -> dict[str, object]:
        return {
            "filtered": self.filtered.as_json(),
            "observed": self.observed.as_json(),
            "notes": {"filtered": self.notes.as_json(), "observed": self.observed_notes.as_json()},
            "left_alone": self.left_alone.as_json(),
        }
