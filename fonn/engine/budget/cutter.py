"""Cutting by importance: the summary, messages, names, examples, then the rest."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence

from fonn.adapters.marks import Fold, Tier
from fonn.engine import render
from fonn.engine.budget import unknown
from fonn.engine.budget.quoting import PATIENCE, Quoter
from fonn.engine.budget.selection import Selection
from fonn.engine.reduction import Reduction
from fonn.engine.render import Marker

_Unit = Sequence[int]
# Lines are easier to read than quotes, so quoting must rescue at least this many more messages and names.
_WORTH_QUOTING = 3


def fit(reduction: Reduction, folds: Sequence[Fold], budget: int, measure: Callable[[str], int]) -> list[Marker] | None:
    """Markers with which the text has at most `budget` characters. None if what must stay is longer."""
    # "As previous" would point at the wrong failure once the one before is cut.
    markers = render.markers_for(reduction.shown, folds, brief=False)
    cutter = _Cutter(reduction, Selection(reduction.shown, markers, budget, measure))
    if not cutter.keep_what_was_asked_for():
        return None
    missed = cutter.fill(quoting=False)
    if missed >= _WORTH_QUOTING:
        tighter = _Cutter(reduction, Selection(reduction.shown, markers, budget, measure))
        if tighter.keep_what_was_asked_for() and tighter.fill(quoting=True) <= missed - _WORTH_QUOTING:
            cutter = tighter
    return cutter.selection.markers()


class _Cutter:
    def __init__(self, reduction: Reduction, selection: Selection) -> None:
        self.reduction = reduction
        self.count = len(reduction.shown)
        self.known = reduction.recognised_span()
        self.selection = selection
        self.quoter = Quoter(reduction, selection)

    def keep_what_was_asked_for(self) -> bool:
        return self.selection.keep(self.reduction.exact_spans())

    def fill(self, quoting: bool) -> int:
        """Spend the budget, and return how many messages and names did not fit.

        Shares keep lines that no adapter knows from crowding out those that one does.
        """
        known, count = self.known, self.count
        tell = self._quote_or_keep if quoting else self._keep_unit
        troubles = unknown.troubles(self.reduction.shown, self._is_plain_line)
        strange = [line for line in troubles if line not in known]
        self._keep(self._ranked(Tier.SUMMARY))
        self._keep(([line] for line in range(count - 1, known.stop - 1, -1)), share=0.1, patience=1)
        self._keep(([line] for line in range(0 if known else count)), share=0.05, patience=1)
        missed = self._tell(Tier.MESSAGE, tell)
        self._keep(([line] for line in strange), share=0.15)
        missed += self._tell(Tier.NAME, self._keep_unit) + self.quoter.names()
        self.quoter.causes()
        missed += self._tell(Tier.LESSER_MESSAGE, tell)
        self._keep(self._ranked(Tier.EXAMPLE), share=0.15)
        self.quoter.places()
        self._keep(self._ranked(Tier.EXAMPLE))
        self._keep((unknown.around(line, count) for line in strange), share=0.25)
        self._keep([line] for line in troubles)
        self._keep(self._ranked(Tier.REST))
        self._keep(unknown.around(line, count) for line in troubles)
        self._keep_from_both_ends()
        self.quoter.widen_excerpts()
        return missed

    def _is_plain_line(self, line: int) -> bool:
        return not self.reduction.claims.is_claimed(line) and self.selection.piece(line) == (line, line + 1)

    def _ranked(self, tier: Tier) -> Iterator[_Unit]:
        """An adapter has no say over lines inside another's claim, such as a run quoted in a failure."""
        allow = self.reduction.claims.allow
        for marks in self.reduction.marks:
            for rank, unit in marks.ranks:
                if rank is tier and unit and allow(marks.adapter, unit[0], unit[0] + 1) and max(unit) < self.count:
                    yield unit

    def _tell(self, tier: Tier, tell: Callable[[_Unit], bool]) -> int:
        """Returns how many units did not fit."""
        refusals = 0
        for unit in self._ranked(tier):
            refusals += refusals >= PATIENCE or not tell(unit)
        return refusals

    def _keep(self, units: Iterable[_Unit], share: float = 1, patience: int = PATIENCE) -> None:
        """Keep each unit that fits, within this share of the whole budget."""
        selection, limit, refusals = self.selection, self.selection.limit, 0
        selection.limit = min(limit, selection.size + int(limit * share))
        for unit in units:
            refusals = 0 if self._keep_unit(unit) else refusals + 1
            if refusals >= patience:
                break
        selection.limit = limit

    def _quote_or_keep(self, unit: _Unit) -> bool:
        return self.quoter.message(unit) or self._keep_unit(unit)

    def _keep_unit(self, unit: _Unit) -> bool:
        if isinstance(unit, range):
            return self.selection.keep([(unit.start, unit.stop)])
        long = [line for line in unit if self._is_long(line)]
        if not self.selection.keep((line, line + 1) for line in unit if line not in long):
            return False
        return all(map(self.quoter.excerpt, long))

    def _is_long(self, line: int) -> bool:
        return self.selection.cost(line, line + 1) > self.quoter.long_line

    def _keep_from_both_ends(self) -> None:
        selection, count = self.selection, self.count
        # A later failure comes whole or not at all: its end alone would read as part of the failure above the cut.
        told = {line for tier in (Tier.REST, Tier.TOLD) for unit in self._ranked(tier) for line in unit}

        def is_dealt_with(line: int) -> bool:
            """False once the budget is spent."""
            return (
                line in told
                or selection.keep([(line, line + 1)])
                or (self._is_long(line) and self.quoter.excerpt(line))
            )

        head, tail = 0, count
        head_is_open = tail_is_open = True
        while head < tail and (head_is_open or tail_is_open):
            if tail_is_open and (not head_is_open or selection.cost(tail, count) <= selection.cost(0, head)):
                start = selection.piece(tail - 1)[0]
                tail_is_open = is_dealt_with(start)
                tail = start if tail_is_open else tail
            else:
                head_is_open = is_dealt_with(head)
                head = selection.piece(head)[1] if head_is_open else head
