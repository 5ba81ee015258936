"""The guard: checks each proposed fold against the lines themselves, as if every adapter were wrong.

What it cannot catch:

- Trouble in words that `adapters/shared/trouble.py` lacks, where a loose pattern takes the line for a row, or where it
  stands among a folded frame's source or is joined to a passing title. In double quotes or a test's id it is a value.
- A diagnostic that reports no such trouble, and to which its adapter gives an earlier one's message.
- A diff with no `@@`, unless it has a `+` and a `-` in one column near the fold.
- A difference between failures in a runner's bookkeeping, such as durations, workers, addresses and temporary folders.
- An adapter that means harm. It runs in this process, and is trusted to list the things that bear a name.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from operator import itemgetter

from fonn.adapters.marks import Fold, Kind, Marks
from fonn.adapters.registry import USERS_RULES
from fonn.engine import ledger as states
from fonn.engine.guard import copies, labels, placing, rows
from fonn.engine.guard.facts import Facts
from fonn.engine.guard.refusal import Refusal
from fonn.engine.ledger import Ledger
from fonn.engine.streams.stream import Stream

TYPE_CHECKING = False
if TYPE_CHECKING:
    from fonn.engine.guard.listing import Listing

_FATES = {Kind.REPEAT: states.REPEATED, Kind.LIKE: states.REPEATED, Kind.CONTEXT: states.CONTEXT}


class Guard:
    def __init__(self, streams: Sequence[Stream], ledger: Ledger) -> None:
        self._streams = streams
        self._ledger = ledger
        self._facts = {stream: Facts(stream, ledger) for stream in streams}
        self._listings: dict[Marks, Listing] = {}
        self._accepted: list[Fold] = []
        self.refusals: list[Refusal] = []
        """Why folds, or some lines of them, were not accepted. Their lines are numbered as the original's."""

    def verified_folds(self) -> list[Fold]:
        """They have the original's line numbers. Of two that overlap, the earlier and then the longer wins."""
        proposals = [
            (stream.numbers[fold.start], -stream.numbers[fold.stop - 1], fold, marks, stream)
            for stream in self._streams
            for marks in stream.marks
            for fold in marks.folds
            if _is_in_range(fold, len(stream.lines))
        ]
        # From the top down, so that the fate of all that a fold repeats is settled before it is judged.
        proposals.sort(key=itemgetter(0, 1))
        for first, last, fold, marks, stream in proposals:
            if self._ledger.is_shown(first) or self._ledger.is_shown(-last):
                self._judge(fold, marks, stream)
        return sorted(self._accepted, key=lambda fold: fold.start)

    def _judge(self, whole: Fold, marks: Marks, stream: Stream) -> None:
        """Where only some lines of a noise fold must stay, the rows around them still fold."""
        waiting = [whole]
        while waiting:
            fold = waiting.pop()
            try:
                self._accept(fold, marks, stream)
            except Refusal as refusal:
                if fold.kind is Kind.NOISE and refusal.lines:
                    waiting += reversed(list(_pieces_around(refusal.lines, fold, stream)))
                numbers = stream.numbers_at(refusal.lines or range(fold.start, fold.stop))
                self.refusals.append(Refusal(refusal.reason, numbers, fold.adapter))

    def _accept(self, fold: Fold, marks: Marks, stream: Stream) -> None:
        ledger, numbers = self._ledger, stream.numbers[fold.start : fold.stop]
        if barred := ledger.positions_barred_to(numbers, marks):
            raise Refusal("it was read, or another adapter or fold has it", [fold.start + line for line in barred])
        if fold.adapter != USERS_RULES:
            labels.check(fold, marks, stream.lines)
        witnesses = self._witnesses(fold, stream)
        placed = placing.in_the_original(fold, stream)
        labels.check_length(placed)
        if fold.kind in (Kind.NOISE, Kind.CONTEXT):
            listed = self._listing(marks, stream).places(fold) if fold.is_listed else ()
            witnesses += self._facts[stream].witnesses(fold, listed, of_trouble=fold.adapter != USERS_RULES)
        self._accepted += placed
        ledger.hide(numbers, _FATES.get(fold.kind, states.GONE))
        for twin in fold.twins:
            if fold.model and twin.place != fold.model.place:
                ledger.hide(stream.numbers_at(list(twin.source)), states.CONTEXT)
        if fold.anchors or witnesses:
            ledger.flag(stream.numbers_at(fold.anchors), states.ANCHOR)
            ledger.flag(stream.numbers_at(witnesses), states.WITNESS)

    def _listing(self, marks: Marks, stream: Stream) -> Listing:
        if marks not in self._listings:
            from fonn.engine.guard.listing import Listing

            self._listings[marks] = Listing(marks, stream, self._ledger)
        return self._listings[marks]

    def _witnesses(self, fold: Fold, stream: Stream) -> list[int]:
        """The further lines that must stay for the fold to lose nothing."""
        ledger = self._ledger
        if fold.kind is Kind.REPEAT:
            return copies.check_repeat(fold, stream, ledger)
        if fold.kind is Kind.LIKE:
            return copies.check_twins(fold, stream, ledger)
        numbers = stream.numbers[fold.start : fold.stop]
        if needed := [fold.start + line for line in ledger.positions_with(numbers, states.ANCHOR | states.WITNESS)]:
            raise Refusal("another fold depends on it", needed)
        if fold.kind is Kind.CONTEXT and not fold.anchors:
            raise Refusal("the fold names no line that makes it needless")
        if any(fold.start <= line < fold.stop or not ledger.is_told(stream.numbers[line]) for line in fold.anchors):
            raise Refusal("a line that the fold depends on is hidden")
        if fold.kind in (Kind.SIMILAR, Kind.COUNTED):
            from fonn.engine.guard import series

            return series.check(fold, stream, ledger)
        # The user's own patterns are the user's word: they need be no adapter's grammar, and may hide a warning.
        return [] if fold.adapter == USERS_RULES else rows.check(fold, stream.lines)


def _is_in_range(fold: Fold, line_count: int) -> bool:
    has_its_anchors = not fold.anchors or 0 <= min(fold.anchors) <= max(fold.anchors) < line_count
    return 0 <= fold.start < fold.stop <= line_count and has_its_anchors


def _pieces_around(staying: Sequence[int], fold: Fold, stream: Stream) -> Iterator[Fold]:
    lines = stream.lines

    def rows_in(start: int, stop: int) -> int:
        return sum(1 for line in lines[start:stop] if line.strip() and (fold.rows is None or fold.rows(line)))

    counts_rows = fold.count == rows_in(fold.start, fold.stop)
    # A marker adds up the counts under one label, so a piece whose count is not known needs another.
    label = f"more {fold.label}" if fold.count and not counts_rows else fold.label
    edges = sorted(set(staying))
    for start, stop in zip([fold.start, *(line + 1 for line in edges)], [*edges, fold.stop], strict=True):
        if count := rows_in(start, stop):
            piece = Fold(fold.adapter, fold.kind, start, stop, label)
            piece.rows, piece.anchors, piece.count = fold.rows, fold.anchors, count if counts_rows else 0
            yield piece
