"""A run's problems in groups, and how they compare with the tool's own totals."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence

from fonn.adapters.problem import ERROR, EXCEPTION, FAILURE, SUITE, Problem
from fonn.engine.groups import wording
from fonn.engine.groups.blocks import blocks_in
from fonn.engine.groups.group import Group, groups_of
from fonn.engine.ledger import CLAIMED, EXACT
from fonn.engine.reduction import Reduction

_FAILING = (FAILURE, ERROR)


class Census:
    def __init__(self, reduction: Reduction) -> None:
        self._reduction = reduction
        self.failed = reduction.streams.failed_steps or [range(len(reduction.shown))]
        """The steps of a CI log that failed, or else the whole output."""
        self._failed_starts = [span.start for span in self.failed]
        self.problems = _problems_in(reduction)
        # What a step that passed printed is seldom the news. But `pytest | tee log` passes whatever fails in it.
        relevant = [one for one in self.problems if self.is_in_failed_step(one.span[0])]
        self.is_of_failed_steps = any(one.kind in (*_FAILING, EXCEPTION) for one in relevant)
        self._counted = relevant if self.is_of_failed_steps else self.problems
        self.has_failures = any(one.kind in _FAILING for one in self._counted)
        """Whether a tool says that something failed. Tests that pass log exceptions too."""
        failing = _FAILING if self.has_failures else (EXCEPTION,)
        self.failing = groups_of((one for one in self._counted if one.kind in failing), reduction.streams.bare)
        self._relevant = relevant
        self.since = ""
        """The id of the last run of the same command, once the groups have been compared with it."""

    def logged(self) -> list[Group]:
        """The exceptions that stand beside the failures."""
        found = (one for one in self._relevant if one.kind == EXCEPTION and self.has_failures)
        return groups_of(found, self._reduction.streams.bare)

    def warnings(self) -> list[Group]:
        found = (one for one in self._relevant if one.kind not in (*_FAILING, EXCEPTION, SUITE))
        return groups_of(found, self._reduction.streams.bare)

    def is_in_failed_step(self, line: int) -> bool:
        index = bisect_right(self._failed_starts, line) - 1
        return index >= 0 and line in self.failed[index]

    @property
    def is_complete(self) -> bool:
        """Whether the tool counts its failures, and each of them is in a group."""
        return self.has_failures and any(self._totals()) and not any(self.shortfalls())

    def shortfalls(self) -> Iterator[tuple[int, str]]:
        """For each total of the tool's that the groups do not reach, its line and what is missing."""
        found = Counter(one.kind for one in self._counted)
        stated: Counter[tuple[str, ...]] = Counter()
        last_line = {}
        for line, count, kinds in self._totals():
            stated[kinds] += count
            last_line[kinds] = line
        all_missing = stated.total() - sum(found[kind] for kind in {kind for kinds in stated for kind in kinds})
        for kinds, count in stated.items():
            missing = min(count - sum(found[kind] for kind in kinds), all_missing)
            if missing > 0:
                all_missing -= missing
                total = wording.counted(count, kinds[0] if set(kinds[1:]) <= {SUITE} else "problem")
                yield last_line[kinds], f"the tool counts {total}; fonn could not place {missing} of them in a group"

    def parents(self) -> Iterator[tuple[int, str]]:
        """A tool may count a test whose subtests failed, which is in no group. The last such total, and how many."""
        totals = [(line, count) for line, count, kinds in self._totals() if SUITE in kinds]
        found = Counter(one.kind for one in self._counted)
        count = min(found[SUITE], sum(count for _, count in totals) - found[FAILURE])
        if count > 0:
            yield totals[-1][0], f"the tool counts {wording.counted(count, 'parent')} of what failed too"

    def lines_of_totals(self) -> set[int]:
        return {line for line, _, _ in self._totals()}

    def _totals(self) -> Iterator[tuple[int, int, tuple[str, ...]]]:
        for line, count, kinds in self._reduction.findings.totals():
            is_counted = self.is_in_failed_step(line) or not self.is_of_failed_steps
            if count and is_counted and any(kind in _FAILING for kind in kinds):
                yield line, count, kinds


def _problems_in(reduction: Reduction) -> list[Problem]:
    """Those of the adapters, and the blocks in the rest. An exception under a block's heading is that block's."""
    known = [one for one in reduction.findings.problems() if not reduction.ledger.has(one.span[0], EXACT)]
    exceptions = {line: one for one in known if one.kind == EXCEPTION for line in one.span}
    blocks = list(blocks_in(reduction.streams.bare, _unknown_lines(reduction, known), exceptions))
    taken_in = {exceptions[line] for block in blocks for line in block.span if line in exceptions}
    return sorted([*(one for one in known if one not in taken_in), *blocks], key=lambda one: one.span[0])


def _unknown_lines(reduction: Reduction, known: Sequence[Problem]) -> list[int]:
    taken = bytearray(len(reduction.shown))
    for span in reduction.ledger.spans_with(range(len(taken)), CLAIMED | EXACT):
        taken[span.start : span.stop] = b"\1" * len(span)
    for line in reduction.findings.lines_claimed_by("diff"):
        taken[line] = reduction.ledger.has(line, EXACT)
    for _, unit in reduction.findings.ranks():
        taken[unit[0]] = 1
    for quote in reduction.findings.quotes():
        taken[quote.line] = 1
    for problem in sorted(known, key=lambda one: one.kind != EXCEPTION):
        for line in problem.span:
            taken[line] = problem.kind != EXCEPTION
    return [line for run in re.finditer(b"\0+", taken) for line in range(*run.span())]
