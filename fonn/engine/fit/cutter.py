"""Cutting by importance: the summary, the end, messages, names, examples, then whatever else is worth the room."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator

from fonn.adapters.marks import Tier
from fonn.adapters.shared.rows import is_blank
from fonn.engine import render
from fonn.engine.fit.quoting import PATIENCE, Quoter
from fonn.engine.fit.ranking import FAILURE_TIERS, Ranking, Unit
from fonn.engine.fit.selection import Selection
from fonn.engine.reduction import Reduction
from fonn.engine.render import Marker

# Lines are easier to read than quotes, so quoting must rescue at least this many more messages and names.
_WORTH_QUOTING = 3
# Past this share of the room, the markers between kept lines cost more than quoting those lines would.
_MOST_FOR_CUTS = 0.1
_FEW = 30


def fit(reduction: Reduction, budget: int, measure: Callable[[str], int]) -> list[Marker] | None:
    """Markers with which the text has at most `budget` characters. None if what must stay is longer."""
    # A marker that points at other lines would point at nothing, or at the wrong ones, once those are cut.
    folds = [fold for fold in reduction.folds if fold.adapter != "blocks"]
    markers = render.markers_for(reduction.shown, reduction.streams.bare, folds)
    exact = [(span.start, span.stop) for span in reduction.exact_spans()]
    selection = Selection(reduction.shown, markers, budget, measure)
    if not selection.keep(exact):
        return None
    ranking = Ranking(reduction, markers, selection)
    missed = _Cutter(reduction, ranking, selection).fill(quoting=False)
    is_choppy = ranking.units[Tier.MESSAGE] and selection.size_of_cuts() > budget * _MOST_FOR_CUTS
    if missed < _WORTH_QUOTING and not is_choppy:
        return selection.markers()
    tighter = selection.emptied()
    tighter.keep(exact)
    rescued = missed - _Cutter(reduction, ranking, tighter).fill(quoting=True)
    is_smoother = is_choppy and rescued >= 0 and tighter.size_of_cuts() < selection.size_of_cuts()
    return tighter.markers() if rescued >= _WORTH_QUOTING or is_smoother else selection.markers()


class _Cutter:
    def __init__(self, reduction: Reduction, ranking: Ranking, selection: Selection) -> None:
        self._reduction = reduction
        self._ranking = ranking
        self._selection = selection
        self._quoter = Quoter(reduction, selection, ranking.quotes)

    def fill(self, quoting: bool) -> int:
        """Spend the budget, and return how many messages and names did not fit.

        Shares keep lines that no adapter knows from crowding out those that one does, and the other way round.
        """
        ranking, quoter = self._ranking, self._quoter
        units = ranking.units
        tell = self._quote_or_keep if quoting else self._keep_unit
        is_explained = any(units[tier] for tier in FAILURE_TIERS)
        errors = [unit for unit in ranking.unusual_lines if ranking.importance.is_grave(unit[-1])]

        self._keep_lines(self._failed_headings(), share=0.1)
        self._keep(sorted(units[Tier.SUMMARY], key=lambda unit: -unit[0]), share=0.2)
        self._keep_tails(share=0.15 if is_explained else 0.35)
        if not is_explained and not self._reduction.streams.failed_steps:
            self._keep_lines(self._without_routine(range(min(len(self._reduction.shown), 20))), 0.05, patience=1)
        self._keep(errors, share=0.05)
        missed = self._tell(Tier.MESSAGE, tell)
        missed += self._tell(Tier.NAME, self._keep_unit) + quoter.names()
        quoter.causes()
        missed += self._tell(Tier.LESSER_MESSAGE, tell)
        self._keep(units[Tier.EXAMPLE], share=0.15)
        quoter.drop_what_is_shown()
        quoter.places()
        self._keep(ranking.of_examples[:_FEW], share=0.15)
        self._keep(ranking.unusual_lines, share=0.15 if is_explained else 0.4)
        self._keep(units[Tier.SUMMARY], share=0.1)
        self._keep(errors, share=0.15)
        self._keep(ranking.earlier, share=0.25)
        self._tell(Tier.WARNING, tell)
        for _ in range(2):
            self._keep(units[Tier.EXAMPLE])
            quoter.drop_what_is_shown()
        self._keep(ranking.of_examples, share=0.6)
        self._keep(ranking.unusual_lines)
        self._keep(ranking.of_examples)
        self._keep(ranking.earlier)
        self._keep(units[Tier.REST])
        self._keep(ranking.further_places)
        quoter.drop_what_is_shown()
        quoter.widen_excerpts()
        self._keep_lines(self._reduction.streams.ci_headings, share=0.1)
        return missed

    def _failed_headings(self) -> Iterator[int]:
        """In a CI log, each failed step's heading and verdict, and the lines that name the jobs."""
        for span in self._reduction.streams.failed_steps:
            yield from (span.start, span.stop - 1)
        if self._reduction.streams.failed_steps:
            yield from self._reduction.streams.ci_job_names

    def _keep_tails(self, share: float) -> None:
        """The end of the output, or of each failed step, back to where an adapter has the say."""
        ends = self._ranking.failed[-10:]
        for span in reversed(ends):
            self._keep_lines(self._without_routine(self._backwards(span)), share / len(ends), patience=1)

    def _backwards(self, span: range) -> Iterator[int]:
        line = span.stop - 1
        # The agent's own cut keeps at most this much of the end.
        while line >= span.start and self._selection.cost(line + 1, span.stop) < self._selection.limit:
            line = self._selection.piece(line)[0]
            if self._ranking.of_failures[line]:
                return
            yield line
            line -= 1

    def _without_routine(self, lines: Iterable[int]) -> Iterator[int]:
        routine, bare = self._ranking.importance.routine, self._reduction.streams.bare
        return (line for line in lines if line not in routine and not is_blank(bare[line]))

    def _tell(self, tier: Tier, tell: Callable[[Unit], bool]) -> int:
        """Returns how many units did not fit."""
        refusals = 0
        for unit in self._ranking.units[tier]:
            if refusals >= PATIENCE or not tell(unit):
                refusals += 1
        return refusals

    def _keep_lines(self, lines: Iterable[int], share: float = 1, patience: int = PATIENCE) -> None:
        self._keep(([line] for line in lines), share, patience)

    def _keep(self, units: Iterable[Unit], share: float = 1, patience: int = PATIENCE) -> None:
        """Keep each unit that fits, within this share of the whole budget."""
        selection, limit, refusals = self._selection, self._selection.limit, 0
        selection.limit = min(limit, selection.size + int(limit * share))
        for unit in units:
            refusals = 0 if self._keep_unit(unit) else refusals + 1
            if refusals >= patience:
                break
        selection.limit = limit

    def _quote_or_keep(self, unit: Unit) -> bool:
        return self._quoter.message(unit) or self._keep_unit(unit)

    def _keep_unit(self, unit: Unit) -> bool:
        if isinstance(unit, range):
            return self._selection.keep([(unit.start, unit.stop)])
        long = [line for line in unit if self._is_long(line)]
        if not self._selection.keep((line, line + 1) for line in unit if line not in long):
            return False
        return all(map(self._quoter.excerpt, long))

    def _is_long(self, line: int) -> bool:
        return self._selection.cost(line, line + 1) > self._quoter.long_line
