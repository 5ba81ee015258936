"""Cutting by importance, where the agent would cut anyway: summary, messages, names, examples, then the rest."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from fonn import render
from fonn.adapters import unknown
from fonn.adapters.marks import Fold, Quote, Tier
from fonn.adapters.rows import is_blank
from fonn.reduction import Reduction
from fonn.render import Marker
from fonn.selection import Note, Selection

_NAMING = "naming"
# After this many refusals in a row, the budget is spent.
_PATIENCE = 60


def fit(reduction: Reduction, folds: Sequence[Fold], budget: int) -> list[Marker] | None:
    """Markers with which the text has at most `budget` characters. None if what must stay is longer."""
    # "As previous" would point at the wrong failure once the one before is cut.
    selection = Selection(reduction.shown, render.markers_for(reduction.shown, folds, brief=False), budget)
    known, count = reduction.recognised_span(), len(reduction.shown)
    asked_for = [span for span in ((0, known.start), (known.stop, count)) if reduction.careful and span[0] < span[1]]
    if not selection.keep(asked_for):
        return None
    _Cutter(reduction, selection, known).fill()
    return selection.markers()


class _Cutter:
    def __init__(self, reduction: Reduction, selection: Selection, known: range) -> None:
        self.reduction = reduction
        self.lines = reduction.shown
        self.selection = selection
        self.known = known
        self.long_line = max(selection.limit // 12, 100)
        self.told = {line for unit in self._ranked(Tier.TOLD) for line in unit}
        self.excerpts: dict[int, tuple[Note, Note]] = {}

    def fill(self) -> None:
        """Shares keep lines that no adapter knows from crowding out those that one does."""
        lines, known, count = self.lines, self.known, len(self.lines)
        troubles = unknown.troubles(lines, self._is_plain_line)
        strange = [line for line in troubles if line not in known]
        self._keep(self._ranked(Tier.SUMMARY))
        self._keep(([line] for line in range(count - 1, known.stop - 1, -1)), share=0.1, in_a_row=True)
        self._keep(([line] for line in range(0 if known else count)), share=0.05, in_a_row=True)
        self._keep(self._ranked(Tier.MESSAGE))
        self._keep(([line] for line in strange), share=0.15)
        self._keep(self._ranked(Tier.NAME))
        named = self._name_failures()
        self.selection.reword(
            [(note, f"same error as {quote.cause}", note.text) for note, quote in named if quote.cause]
        )
        self._keep(self._ranked(Tier.EXAMPLE), share=0.15)
        self._add_places(named)
        self._keep(self._ranked(Tier.EXAMPLE))
        self._keep((unknown.around(line, count) for line in strange), share=0.25)
        self._keep([line] for line in troubles)
        self._keep(self._ranked(Tier.REST))
        self._keep(unknown.around(line, count) for line in troubles)
        self._keep_from_both_ends()
        self._widen_excerpts()

    def _is_plain_line(self, line: int) -> bool:
        return not self.reduction.claims.is_claimed(line) and self.selection.piece(line) == (line, line + 1)

    def _ranked(self, tier: Tier) -> Iterator[Sequence[int]]:
        """An adapter has no say over lines inside another's claim, such as a run quoted in a failure."""
        allow = self.reduction.claims.allow
        for marks in self.reduction.marks:
            for rank, unit in marks.ranks:
                if rank is tier and unit and allow(marks.adapter, unit[0], unit[0] + 1):
                    yield unit

    def _keep(self, units: Iterable[Sequence[int]], share: float = 1, in_a_row: bool = False) -> None:
        """Keep each unit that fits, within this share of the whole budget."""
        selection, limit, refusals = self.selection, self.selection.limit, 0
        selection.limit = min(limit, selection.size + int(limit * share))
        for unit in units:
            refusals = 0 if self._keep_unit(unit) else refusals + 1
            if refusals >= (1 if in_a_row else _PATIENCE):
                break
        selection.limit = limit

    def _keep_unit(self, unit: Sequence[int]) -> bool:
        if isinstance(unit, range) and unit.step == 1:
            return self.selection.keep([(max(unit.start, 0), min(unit.stop, len(self.lines)))])
        lines = [line for line in unit if 0 <= line < len(self.lines)]
        long = {line for line in lines if self.selection.cost(line, line + 1) > self.long_line}
        if not self.selection.keep((line, line + 1) for line in lines if line not in long):
            return False
        return all(self._excerpt(line) for line in sorted(long))

    def _excerpt(self, line: int) -> bool:
        """Quote the ends of a very long line. A later step may still keep it whole."""
        if line in self.excerpts or self.selection.piece(line) != (line, line + 1):
            return True
        head, tail = _ends(self.lines[line], self.long_line // 2)
        self.excerpts[line] = Note(line, f"line {line + 1} starts", head), Note(line, f"line {line + 1} ends", tail)
        return all(map(self.selection.add_note, self.excerpts[line]))

    def _widen_excerpts(self) -> None:
        lines = [line for line in self.excerpts if not self.selection.is_kept(line)]
        length = self.long_line // 2 + (self.selection.limit - self.selection.size) // (len(lines) or 1) - 2
        for line in lines:
            ends = _ends(self.lines[line], min(length, len(self.lines[line])))
            self.selection.reword(
                [(note, note.heading, end) for note, end in zip(self.excerpts[line], ends, strict=True)]
            )

    def _name_failures(self) -> list[tuple[Note, Quote]]:
        named: list[tuple[Note, Quote]] = []
        quotes = list(self._quotes())
        told = {quote.text for quote in quotes if self.selection.is_kept(quote.line)}
        refusals = 0
        for quote in quotes:
            if quote.text not in told and refusals < _PATIENCE:
                note = Note(quote.line, _NAMING, quote.text)
                refusals += not (fits := self.selection.add_note(note))
                if fits:
                    told.add(quote.text)
                    named.append((note, quote))
        return named

    def _quotes(self) -> Iterator[Quote]:
        """Only what its line really holds is ever quoted."""
        for marks in self.reduction.marks:
            for quote in marks.quotes:
                if self.reduction.claims.allow(marks.adapter, quote.line, quote.line + 1) and self._holds(
                    quote.line, quote.text
                ):
                    yield quote

    def _holds(self, line: int, text: str) -> bool:
        return 0 <= line < len(self.lines) and not is_blank(text) and text in self.reduction.lines[line]

    def _add_places(self, named: Sequence[tuple[Note, Quote]]) -> None:
        last_place = ""
        for note, quote in named:
            is_news = quote.place != last_place and quote.place not in note.text
            if is_news and self._holds(quote.place_line, quote.place) and not self.selection.is_kept(quote.place_line):
                self.selection.reword([(note, note.heading, f"{note.text} at {quote.place}")])
            last_place = quote.place

    def _keep_from_both_ends(self) -> None:
        selection, count = self.selection, len(self.lines)
        head, tail = 0, count
        head_is_open = tail_is_open = True
        while head < tail and (head_is_open or tail_is_open):
            if tail_is_open and (not head_is_open or selection.cost(tail, count) <= selection.cost(0, head)):
                start = selection.piece(tail - 1)[0]
                tail_is_open = self._keep_or_pass(start)
                tail = start if tail_is_open else tail
            else:
                head_is_open = self._keep_or_pass(head)
                head = selection.piece(head)[1] if head_is_open else head

    def _keep_or_pass(self, line: int) -> bool:
        """Keep a line, or pass over one that is told or, with an excerpt, too long. False once the budget is spent."""
        if line in self.told or self.selection.keep([(line, line + 1)]):
            return True
        is_long = self.selection.cost(line, line + 1) > self.long_line
        return is_long and self._excerpt(line)


def _ends(text: str, length: int) -> tuple[str, str]:
    return text[: length * 2 // 3], text[-(length // 3) :]
