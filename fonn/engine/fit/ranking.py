"""What there is to spend a budget on beside the groups: the adapters' other units, and other lines by importance."""

from __future__ import annotations

import re
from collections.abc import Sequence

from fonn.adapters import registry
from fonn.adapters.marks import Tier
from fonn.adapters.problem import file_of
from fonn.adapters.shared.rows import is_blank
from fonn.engine.fit.importance import Importance
from fonn.engine.fit.selection import Selection
from fonn.engine.groups.census import Census
from fonn.engine.ledger import CLAIMED
from fonn.engine.reduction import Reduction
from fonn.engine.render import Marker

Unit = Sequence[int]
"""Lines that are kept together or not at all."""
FAILURE_TIERS = (Tier.MESSAGE, Tier.NAME, Tier.LESSER_MESSAGE)
_LONG = 3_000


class Ranking:
    def __init__(self, reduction: Reduction, census: Census, folds: Sequence[Marker], selection: Selection) -> None:
        self._reduction = reduction
        self._census = census
        self._in_a_group = bytearray(len(reduction.shown))
        for problem in census.problems:
            _set(self._in_a_group, problem.span)
        self.of_failures = bytearray(self._in_a_group)
        """The lines of a problem, and those that an adapter claims or ranks as part of a failure."""
        self._spoken_for = bytearray(self._in_a_group)
        for group in census.failing:
            span = group.lead.first.span
            # No example of this size is shown whole, and its message may not be all that it has to tell.
            if isinstance(span, range) and selection.cost(span.start, span.stop) > max(selection.budget // 2, _LONG):
                self._spoken_for[span.start : span.stop] = bytes(len(span))

        self.units: dict[Tier, list[Unit]] = {tier: [] for tier in Tier}
        """Those of the failed steps that are no part of a group."""
        self.earlier: list[Unit] = []
        """The failures of steps that passed, where no failed step names any."""
        self._sort_units()
        has_groups = census.has_failures and census.is_of_failed_steps
        self.is_explained = has_groups or any(self.units[tier] for tier in FAILURE_TIERS)
        """Whether an adapter or a group says why the run failed."""
        if self.is_explained:
            self.earlier = []

        quotes = list(reduction.findings.quotes())
        self.quotes = [one for one in quotes if census.is_in_failed_step(one.line) and not self._in_a_group[one.line]]
        # A name is quoted, which takes less room than its row.
        for quote in quotes:
            self._spoken_for[quote.line] = self.of_failures[quote.line] = 1
        for fold in folds:
            _set(self._spoken_for, range(fold.start, fold.stop))
        # A runner's second telling of its failures is a copy, even where its marker cannot be used.
        for retold in reduction.folds if census.has_failures else ():
            if retold.adapter not in registry.REDUCERS and reduction.ledger.has(retold.start, CLAIMED):
                _set(self._spoken_for, range(retold.start, retold.stop))
                _set(self.of_failures, range(retold.start, retold.stop))
        streams = reduction.streams
        self.importance = Importance(streams.bare, self._free_lines(), streams.failed_steps, selection.cost)
        self.unusual_lines = self.importance.ranked()

    def _sort_units(self) -> None:
        first_owners: dict[tuple[str, ...], str] = {}
        files, bare = self._files_of_headings(), self._reduction.streams.bare
        for tier, unit in self._reduction.findings.ranks():
            if tier is not Tier.SUMMARY and self._in_a_group[unit[-1]]:
                continue
            # Without the rows under it, a file's heading would seem to be that of the next row that is kept.
            if tier is not Tier.SUMMARY and any(_last_column(bare[line]) in files for line in unit[-2:]):
                _set(self._spoken_for, unit)
                continue
            if not self._census.is_in_failed_step(unit[0]):
                if tier <= Tier.LESSER_MESSAGE:
                    self.earlier.append(unit)
            elif tier is not Tier.SUMMARY and _is_anothers_too(unit, self._reduction, first_owners):
                self.units[max(tier, Tier.REST)].append(unit)
            else:
                self.units[tier].append(unit)
            if tier is not Tier.EXAMPLE:
                _set(self._spoken_for, unit)
            if tier in FAILURE_TIERS:
                _set(self.of_failures, unit)

    def _files_of_headings(self) -> set[str]:
        problems = self._census.problems
        return {one.file for one in problems if one.file and one.raised_at and not file_of(one.raised_at[1])}

    def _free_lines(self) -> list[int]:
        """Those that nothing else speaks for, without blank ones and rules."""
        bare = self._reduction.streams.bare
        free = (line for run in re.finditer(b"\0+", self._spoken_for) for line in range(*run.span()))
        lines = [line for line in free if not is_blank(bare[line]) and bare[line].strip(" -=_─━")]
        for line in lines:
            self.of_failures[line] |= self._reduction.ledger.has(line, CLAIMED)
        return lines


def _last_column(line: str) -> str:
    return line.rstrip().rpartition("  ")[2].strip()


def _set(flags: bytearray, unit: Unit) -> None:
    if isinstance(unit, range):
        flags[unit.start : unit.stop] = b"\1" * len(unit)
    else:
        for line in unit:
            flags[line] = 1


def _is_anothers_too(unit: Unit, reduction: Reduction, first_owners: dict[tuple[str, ...], str]) -> bool:
    """The jobs of a matrix mostly fail alike. The one that fails in its own way must not wait behind them all."""
    owner = reduction.streams.owners.get(unit[0])
    if owner is None:
        return False
    return first_owners.setdefault(tuple(reduction.streams.bare[line] for line in unit), owner) != owner
