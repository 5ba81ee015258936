"""What there is to spend a budget on: the adapters' units by tier, and the other lines by importance."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence

from fonn.adapters.marks import Lines, Tier
from fonn.adapters.shared.rows import is_blank
from fonn.engine.fit.importance import Importance
from fonn.engine.fit.selection import Selection
from fonn.engine.ledger import CLAIMED
from fonn.engine.reduction import Reduction
from fonn.engine.render import Marker

Unit = Sequence[int]
"""Lines that are kept together or not at all."""
FAILURE_TIERS = (Tier.MESSAGE, Tier.NAME, Tier.LESSER_MESSAGE)


class Ranking:
    def __init__(self, reduction: Reduction, markers: Sequence[Marker], selection: Selection) -> None:
        count = len(reduction.shown)
        self.failed = reduction.streams.failed_steps or [range(count)]
        self._failed_starts = [span.start for span in self.failed]
        self.units: dict[Tier, list[Unit]] = {tier: [] for tier in Tier}
        self.of_failures = bytearray(count)
        """The lines that an adapter claims, or ranks as part of a failure."""
        spoken_for = bytearray(count)
        ranks = list(reduction.findings.ranks())
        is_explained = any(tier in FAILURE_TIERS and self.is_in_failed_step(unit[0]) for tier, unit in ranks)
        self.earlier: list[Unit] = []
        """The failures of steps that passed, as `pytest | tee log` does, where no failed step names any."""
        first_owners: dict[tuple[str, ...], str] = {}
        for tier, unit in ranks:
            # What a step that passed printed is seldom the news, whatever its adapter thinks.
            if not self.is_in_failed_step(unit[0]):
                if not is_explained and tier <= Tier.LESSER_MESSAGE:
                    self.earlier.append(unit)
            elif tier is not Tier.SUMMARY and _is_anothers_too(unit, reduction, first_owners):
                self.units[max(tier, Tier.REST)].append(unit)
            else:
                self.units[tier].append(unit)
            _set(spoken_for, unit, 1)
            if tier in FAILURE_TIERS:
                _set(self.of_failures, unit, 1)
        quotes = list(reduction.findings.quotes())
        self.quotes = [quote for quote in quotes if self.is_in_failed_step(quote.line)]
        # A name is quoted, which takes less room than its row.
        for quote in quotes:
            spoken_for[quote.line] = self.of_failures[quote.line] = 1
        self.units[Tier.EXAMPLE] = _one_of_each_first(self.units[Tier.EXAMPLE], reduction.streams.bare)
        header_of: dict[int, int] = {}
        for unit in self.units[Tier.EXAMPLE]:
            header_of.update(dict.fromkeys(unit, unit[0]))
            _set(spoken_for, unit, 0)
        for marker in markers:
            spoken_for[marker.start : marker.stop] = b"\1" * (marker.stop - marker.start)
        free = (line for run in re.finditer(b"\0+", spoken_for) for line in range(*run.span()))
        weighed = [line for line in free if not is_blank(reduction.streams.bare[line])]
        for line in weighed:
            self.of_failures[line] |= reduction.ledger.has(line, CLAIMED)
        self.importance = Importance(reduction.streams.bare, weighed, reduction.streams.failed_steps, selection.cost)
        ranked = self.importance.ranked()
        self.unusual_lines: list[Unit] = [[line] for line in ranked if line not in header_of]
        self.of_examples: list[Unit] = [[header_of[line], line] for line in ranked if line in header_of]
        """For an example that is too long to keep whole: its lines one by one, each with the failure's header."""
        self.further_places: list[Unit] = [
            range(marker.start, marker.stop)
            for marker in markers
            if " again at " in marker.label and self.is_in_failed_step(marker.start)
        ]
        """The markers that tell where else a diagnostic was reported."""

    def is_in_failed_step(self, line: int) -> bool:
        index = bisect_right(self._failed_starts, line) - 1
        return index >= 0 and line in self.failed[index]


def _set(flags: bytearray, unit: Unit, flag: int) -> None:
    if isinstance(unit, range):
        flags[unit.start : unit.stop] = bytes([flag]) * len(unit)
    else:
        for line in unit:
            flags[line] = flag


def _is_anothers_too(unit: Unit, reduction: Reduction, first_owners: dict[tuple[str, ...], str]) -> bool:
    """The jobs of a matrix mostly fail alike. The one that fails in its own way must not wait behind them all."""
    owner = reduction.streams.owners.get(unit[0])
    if owner is None:
        return False
    return first_owners.setdefault(tuple(reduction.streams.bare[line] for line in unit), owner) != owner


def _one_of_each_first(examples: Sequence[Unit], lines: Lines) -> list[Unit]:
    """A test's second set of parameters comes after every other test's first."""
    seen: Counter[str] = Counter()
    rounds = []
    for unit in examples:
        test = re.sub(r"\[.*\]|\d+|[\W_]", "", lines[unit[0]][:500])
        rounds.append((seen[test], unit))
        seen[test] += 1
    return [unit for _, unit in sorted(rounds, key=lambda pair: pair[0])]
