"""Spending a budget: the things that room can go to. `steps` says in which order."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from enum import Flag, auto

from fonn.adapters.marks import Fold, Kind, Tier
from fonn.adapters.shared.rows import is_blank, without_digits
from fonn.engine import render
from fonn.engine.fit.importance import severity
from fonn.engine.fit.long_lines import LongLines
from fonn.engine.fit.ranking import Ranking, Unit
from fonn.engine.fit.selection import PATIENCE, Selection, spans_of, until_spent
from fonn.engine.fit.telling import Telling
from fonn.engine.groups.census import Census
from fonn.engine.groups.packing import Packer
from fonn.engine.groups.seen import is_shown_in, squeezed
from fonn.engine.reduction import Reduction
from fonn.engine.render import Note

_LINES_OF_THE_START = 20
_MOST_ENDS = 10
_SMALL_GAP = 600
_CLOSING_LIST = 2_500
_MOST_TOTALS_ALIKE = 3


class Case(Flag):
    """How well it is known why a run failed."""

    UNEXPLAINED = auto()
    """No failure was recognised."""
    EXPLAINED = auto()
    COUNTED = auto()
    """The groups add up to the tool's own total, so other lines have little left to tell."""
    OPEN = UNEXPLAINED | EXPLAINED
    ANY = OPEN | COUNTED


class Step:
    """`action` may use this share of the budget, or `least` characters if more."""

    def __init__(
        self, action: Callable[[Cutter], None], share: float = 1, *, least: int = 0, cases: Case = Case.ANY
    ) -> None:
        self.action = action
        self.share = share
        self.least = least
        self.cases = cases


class Cutter:
    """`seen` is a part of the run that the model reads in any case."""

    def __init__(
        self, reduction: Reduction, census: Census, budget: int, measure: Callable[[str], int], seen: str = ""
    ) -> None:
        self._reduction = reduction
        self._census = census
        lines, bare = reduction.shown, reduction.streams.bare
        folds = render.markers_for(lines, bare, list(_standing_alone(reduction.folds, census)))
        self.selection = Selection(lines, folds, budget, measure)
        self._ranking = Ranking(reduction, census, folds, self.selection)
        self.seen_lines = {squeezed(line) for line in seen.splitlines()}
        words = " ".join(seen.split())
        is_seen = {group: is_shown_in(words, group) for group in census.failing if seen}
        unseen = [group for group in census.failing if not is_seen.get(group)]
        self.failures = Telling(unseen, "group", census.since, reduction.streams, self.selection)
        self.failures.seen = [group for group in is_seen if is_seen[group]]
        self.logged = Telling(census.logged(), "exception group", "", reduction.streams, self.selection)
        self.warnings = Telling(census.warnings(), "warning group", "", reduction.streams, self.selection)
        self.long_lines = LongLines(lines, self.selection)
        self.least_of_the_end = 0
        self._case = Case.EXPLAINED if self._ranking.is_explained else Case.UNEXPLAINED
        if census.is_complete and not reduction.streams.failed_steps:
            self._case = Case.COUNTED

    def spend(self, steps: Iterable[Step]) -> None:
        budget = self.selection.budget
        for step in steps:
            if self._case in step.cases:
                with self.selection.within(max(budget * step.share, step.least)):
                    step.action(self)

    def failed_steps(self) -> None:
        """In a CI log, each failed step's heading and verdict, and the lines that name the jobs."""
        streams = self._reduction.streams
        self._keep_lines(line for span in streams.failed_steps for line in (span.start, span.stop - 1))
        self._keep_lines(streams.ci_job_names if streams.failed_steps else ())

    def totals(self) -> None:
        """The last first. A long build prints the same sort of total again and again."""
        bare, seen = self._reduction.streams.bare, Counter[str]()
        self._keep_lines(sorted(self._census.lines_of_totals(), reverse=True)[:_MOST_TOTALS_ALIKE])
        units = sorted(self._ranking.units[Tier.SUMMARY], key=lambda unit: -unit[0])
        for unit, outline in zip(units, without_digits([bare[unit[0]] for unit in units]), strict=False):
            seen[outline] += 1
            if seen[outline] <= _MOST_TOTALS_ALIKE or severity(bare[unit[0]]):
                self._keep_unit(unit)

    def shortfalls(self) -> None:
        remarks = (*self._census.parents(), *self._census.shortfalls())
        self.selection.set_notes("shortfalls", [Note(line, text, True) for line, text in remarks])

    def heads(self) -> None:
        self.failures.heads()
        self.selection.describe_cuts(self.failures.contents_of)

    def start(self) -> None:
        if not self._reduction.streams.failed_steps:
            start = range(min(len(self._reduction.shown), _LINES_OF_THE_START))
            self._keep_lines(self._without_routine(start), patience=1)

    def end(self) -> None:
        """The end of the output, or of each failed step, back to the last line of a recognised failure."""
        ends = self._census.failed[-_MOST_ENDS:]
        room = self.selection.room // len(ends)
        for span in reversed(ends):
            with self.selection.within(room):
                for line in self._without_routine(self._backwards(span), span.stop):
                    if not self._keep_whole_or_quote(line):
                        break

    def errors(self) -> None:
        """Lines that report an error and that no adapter knows."""
        self._keep_lines(filter(self._ranking.importance.is_grave, self._ranking.unusual_lines))

    def unusual_lines(self) -> None:
        self._keep_lines(self._ranking.unusual_lines)

    def small_gaps(self) -> None:
        """A few lines between two that were worth keeping mostly belong to the same report."""
        gaps = (range(*gap) for gap in self.selection.gaps_up_to(_SMALL_GAP))
        self._keep(gap for gap in gaps if not any(self._ranking.of_failures[gap.start : gap.stop]))

    def messages(self) -> None:
        self._keep(self._ranking.units[Tier.MESSAGE])

    def lesser_messages(self) -> None:
        self._keep(self._ranking.units[Tier.LESSER_MESSAGE])

    def closing_lists(self) -> None:
        self._keep(self._ranking.units[Tier.NAME])

    def other_names(self) -> None:
        """The names that adapters give of what is in no group, such as a failing file or a planned change."""
        shown = self.selection.shown_text(self._reduction.shown)
        grouped = {name for problem in self._census.problems for name in (problem.name, problem.file)}
        grouped.update(name[: end.start()] for name in list(grouped) for end in re.finditer("/", name))
        lines_of = {quote.text: quote.line for quote in reversed(self._ranking.quotes) if quote.text not in grouped}
        names = [name for name in reversed(lines_of) if name not in shown][: self.selection.room]

        def notes(count: int) -> list[Note]:
            packer = Packer("also named in what was cut: ")
            for name in names[:count]:
                packer.add(name)
            return [Note(lines_of[names[0]], text, is_after=True) for text in packer.finished()]

        self.selection.set_most_notes("names", notes, 0, len(names))

    def other_examples(self) -> None:
        self._keep(self._ranking.units[Tier.EXAMPLE])

    def other_warnings(self) -> None:
        self._keep(self._ranking.units[Tier.WARNING])

    def earlier_steps(self) -> None:
        self._keep(self._ranking.earlier)

    def rest(self) -> None:
        self._keep(self._ranking.units[Tier.REST])

    def step_headings(self) -> None:
        self._keep_lines(self._reduction.streams.ci_headings)

    def end_of_a_log(self) -> None:
        """Whoever asks for a log wants its last rows, routine or not, and gets as much as the agent would show."""
        stop = line = len(self._reduction.shown)
        while line and self.selection.cost(line, stop) < self.least_of_the_end:
            line = self.selection.piece(line - 1)[0]
            if not self._keep_whole_or_quote(line):
                return

    def _backwards(self, span: range) -> Iterator[int]:
        line = span.stop - 1
        # The agent's own cut keeps at most this much of the end.
        while line >= span.start and self.selection.cost(line + 1, span.stop) < self.selection.budget:
            line = self.selection.piece(line)[0]
            if self._ranking.of_failures[line]:
                return
            yield line
            line -= 1

    def _without_routine(self, lines: Iterable[int], end: int = 0) -> Iterator[int]:
        """Rows that differ in more than their numbers are a closing list, and no routine, just before the `end`."""
        importance, bare = self._ranking.importance, self._reduction.streams.bare
        for line in lines:
            is_listed = line < end and line in importance.novel and self.selection.cost(line, end) <= _CLOSING_LIST
            if (is_listed or line not in importance.routine) and not is_blank(bare[line]):
                yield line

    def _keep_lines(self, lines: Iterable[int], patience: int = PATIENCE) -> None:
        self._keep(([line] for line in lines), patience)

    def _keep(self, units: Iterable[Unit], patience: int = PATIENCE) -> None:
        until_spent(map(self._keep_unit, units), patience)

    def _keep_whole_or_quote(self, line: int) -> bool:
        """A range is kept whole, where a long line in a list is only quoted."""
        return self._keep_unit(range(line, line + 1)) or self._keep_unit([line])

    def _keep_unit(self, unit: Unit) -> bool:
        if self.seen_lines and all(squeezed(self._reduction.shown[line]) in self.seen_lines for line in unit):
            return True
        if isinstance(unit, range):
            return self.selection.keep(spans_of(unit))
        long = [line for line in unit if self.long_lines.is_long(line)]
        if not self.selection.keep(spans_of([line for line in unit if line not in long])):
            return False
        return all(map(self.long_lines.quote, long))


def _standing_alone(folds: Sequence[Fold], census: Census) -> Iterator[Fold]:
    """A marker that points at other lines would point at nothing once those are cut. Groups tell repeats instead."""
    telling = sorted({line for one in census.problems for line in (one.span[0], *one.message_lines)})
    for fold in folds:
        is_of_lines_above = fold.kind is Kind.REPEAT and fold.source.stop == fold.start
        if fold.refers_to or fold.adapter == "blocks" or (fold.source and not is_of_lines_above):
            continue
        if bisect_left(telling, fold.start) == bisect_left(telling, fold.stop):
            yield fold
