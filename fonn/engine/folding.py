"""Finding the verified folds of some lines: first the formats', then each stream's, then the generic ones.

Each pass gets only what the earlier ones have left, so no pass can undo what the guard verified in another.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from fonn.adapters import registry
from fonn.adapters.marks import Fold, Kind, Marks
from fonn.adapters.shared.taken import TAKEN
from fonn.adapters.shared.worth import marker_pays
from fonn.engine import guard
from fonn.engine.prefixes import streams
from fonn.engine.prefixes.streams import Stream

# Prefixes nest: a CI runner's, then BuildKit's, then pnpm's.
_DEEPEST = 3
# How a line is spoken for, from the least to the most.
_FREE, _STAYS, _CLAIMED, _HIDDEN = range(4)
_TAKEN_OR_FREE = b"\0" + b"\1" * 255


class Choice:
    """Which adapters may run, and how."""

    def __init__(
        self,
        formats: registry.Formats,
        words: frozenset[str],
        disabled: Sequence[str],
        reducers: Sequence[str],
        strict: bool,
    ) -> None:
        self.formats = formats
        self.words = words
        self.disabled = disabled
        self.reducers = [name for name in reducers if name not in disabled]
        self.strict = strict


class Folding:
    def __init__(self, lines: list[str], choice: Choice) -> None:
        self.lines = lines
        self.bare = lines
        """The lines without their prefixes."""
        self.owners: dict[int, str] = {}
        """For each line of a stream that has a name, that name."""
        self.marks: dict[str, Marks] = {}
        """By adapter, with those of the streams."""
        self.proposed: list[str] = []
        """For each fold that was proposed, its adapter."""
        self.folds: list[Fold] = []
        self._choice = choice
        self._states = bytearray(len(lines))

    def fold_all(self, own_marks: Sequence[Marks] = (), depth: int = 0, generic: bool = True) -> None:
        every_line = range(len(self.lines))
        found = streams.split(self.lines, every_line) if depth < _DEEPEST else []
        self._fold_formats(own_marks, found)
        if found and len(open_lines := self.open_lines(every_line)) < len(every_line):
            found = streams.split(self.lines, open_lines)
        self.fold_streams(found, depth + 1, generic)
        if generic:
            self.fold_generic()

    def _fold_formats(self, own_marks: Sequence[Marks], found: Sequence[Stream]) -> None:
        names = [name for name in self._choice.formats.suggested_by(self.lines) if name not in self._choice.disabled]
        all_marks = [self._choice.formats.run(name, self.lines, self._choice.words) for name in names]
        if found:
            stream_at = {number: stream for stream in found for number in stream.numbers}
            all_marks = [marks for marks in all_marks if not self._misreads_a_prefix(marks, stream_at)]
        self.accept([*all_marks, *own_marks])

    def _misreads_a_prefix(self, marks: Marks, stream_at: dict[int, Stream]) -> bool:
        """A compiler's adapter takes `web-1  | a.c` for a file's name. It gets the stream's own lines instead."""
        starts = _starts_of(marks)
        prefixed = [line for line in starts if line in stream_at]
        if 2 * len(prefixed) <= len(starts):
            return False
        lines = stream_at[prefixed[0]].lines
        if marks.adapter not in self._choice.formats.suggested_by(lines):
            return False
        return bool(_starts_of(self._choice.formats.run(marks.adapter, lines, self._choice.words)))

    def accept(self, all_marks: Sequence[Marks]) -> None:
        """Take what the guard verifies of these marks."""
        folds = [fold for marks in all_marks for fold in marks.folds if self._level_allows(fold)]
        self.proposed += (fold.adapter for fold in folds)
        for marks in all_marks:
            self.marks[marks.adapter] = marks
            for start, stop in marks.claims:
                self._set_span(start, stop, _CLAIMED)
            self.keep_visible(line for _, unit in marks.ranks for line in unit)
            self.keep_visible(quote.line for quote in marks.quotes)
        if folds:
            self._add_verified(guard.verified(self.lines, folds, all_marks))

    def fold_streams(self, found: Sequence[Stream], depth: int, generic: bool = True) -> None:
        if not found:
            return
        from fonn.engine.prefixes.carrying import carry_fold, carry_marks

        self.bare = list(self.bare)
        for stream in found:
            inner = Folding(stream.lines, self._choice)
            inner.keep_visible(index for index, number in enumerate(stream.numbers) if self._states[number])
            stays = bytes(inner._states)
            has_company = len(found) > 1 or not stream.is_unbroken
            inner.fold_all(depth=depth, generic=generic and stream.is_plain)
            self.proposed += inner.proposed
            for name, marks in inner.marks.items():
                outer = self.marks.setdefault(name, Marks(name))
                carry_marks(stream, marks, outer)
                # Marks tell how far a tool's output reaches by their folds too.
                outer.folds += (part for fold in marks.folds for part in carry_fold(stream, fold, False))
            if stream.name:
                self.owners.update(dict.fromkeys(stream.numbers, stream.name))
            for index, owner in inner.owners.items():
                self.owners[stream.numbers[index]] = f"{stream.name} {owner}".lstrip()
            for number, text, state in zip(stream.numbers, inner.bare, inner._states, strict=True):
                self.bare[number] = text
                if state or stream.is_plain:
                    self._states[number] = max(self._states[number], _STAYS)
            for fold in sorted(inner.folds, key=lambda fold: fold.start):
                if _STAYS not in stays[fold.start : fold.stop]:
                    self._hide(carry_fold(stream, fold, has_company))

    def fold_generic(self) -> None:
        free: Stream | None = None
        for name in self._choice.reducers:
            free = free or self._free_lines()
            marks = registry.run(name, free.lines, self._choice.words)
            folds = [fold for fold in marks.folds if TAKEN not in free.lines[fold.start : fold.stop]]
            self.proposed += (name for _ in folds)
            # A fold that is too small for its marker would only be in the way of the next pass.
            folds = [fold for fold in folds if marker_pays(free.lines, fold.start, fold.stop, fold.label)]
            if folds and name == "blocks":
                folds = self._unambiguous(free, folds)
            if folds:
                self._add_generic(free, guard.verified(free.lines, folds, [marks]))
                free = None

    def _unambiguous(self, free: Stream, folds: list[Fold]) -> list[Fold]:
        """A block is named by its first line. An earlier line that the reducer never saw may fit that name too."""
        from fonn.adapters.generic.blocks import quotes_of

        first_at: dict[str, int] = {}
        for number, state in enumerate(self._states):
            if state in (_STAYS, _CLAIMED):
                for quote in quotes_of(self.lines[number].strip()):
                    first_at.setdefault(quote, number)
        clear = []
        for fold in folds:
            earlier = first_at.get(fold.label.partition('"')[2][:-1]) if '"' in fold.label else None
            if earlier is None or earlier > free.numbers[fold.same_as or 0]:
                clear.append(fold)
        return clear

    def _free_lines(self) -> Stream:
        """The lines that nothing has spoken for, with one `TAKEN` for each run of the others."""
        is_taken = self._states.translate(_TAKEN_OR_FREE) + b"\1"
        numbers: list[int] = []
        lines: list[str] = []
        start = 0
        while start < len(self.lines):
            stop = is_taken.index(1, start)
            numbers += range(start, min(stop + 1, len(self.lines)))
            lines += self.lines[start:stop]
            if stop < len(self.lines):
                lines.append(TAKEN)
            start = is_taken.find(0, stop)
            if start < 0:
                break
        return Stream("", numbers, lines)

    def _add_generic(self, free: Stream, folds: Sequence[Fold]) -> None:
        for fold in folds:
            start = free.numbers[fold.start]
            moved = Fold(fold.adapter, fold.kind, start, start + fold.stop - fold.start, fold.label)
            moved.brief, moved.count = fold.brief, fold.count
            if fold.same_as is not None:
                moved.same_as = free.numbers[fold.same_as]
            self._hide([moved])
        for fold in folds:
            self.keep_visible(free.numbers[line] for line in guard.needed_lines(fold))

    def open_lines(self, numbers: Sequence[int]) -> Sequence[int]:
        """Those of these lines that are neither hidden nor part of a failure."""
        is_every_line = len(numbers) == len(self._states)
        if is_every_line and _CLAIMED not in self._states and _HIDDEN not in self._states:
            return numbers
        return [number for number in numbers if self._states[number] < _CLAIMED]

    def keep_visible(self, numbers: Iterable[int]) -> None:
        """Keep later passes off these lines."""
        states = self._states
        for number in numbers:
            if 0 <= number < len(states) and states[number] == _FREE:
                states[number] = _STAYS

    def hide_if_free(self, folds: Iterable[Fold]) -> None:
        free = [fold for fold in folds if not any(self._states[fold.start : fold.stop])]
        self.proposed += (fold.adapter for fold in free)
        self._hide(free)

    def _hide(self, folds: Iterable[Fold]) -> None:
        for fold in folds:
            self.folds.append(fold)
            self._set_span(fold.start, fold.stop, _HIDDEN)

    def _add_verified(self, folds: Sequence[Fold]) -> None:
        self._hide(folds)
        for fold in folds:
            self.keep_visible(guard.needed_lines(fold))

    def _set_span(self, start: int, stop: int, state: int) -> None:
        start, stop = max(start, 0), min(stop, len(self._states))
        if start < stop:
            self._states[start:stop] = bytes([state]) * (stop - start)

    def _level_allows(self, fold: Fold) -> bool:
        if not self._choice.strict or fold.kind is Kind.NOISE:
            return True
        if fold.kind is not Kind.REPEAT or fold.same_as is None:
            return False
        between = range(fold.same_as + fold.stop - fold.start, fold.start)
        return not any(self.lines[index].strip() for index in between)


def _starts_of(marks: Marks) -> list[int]:
    """The first line of each thing that an adapter has recognised."""
    starts = [start for start, _ in marks.claims]
    starts += (fold.start for fold in marks.folds)
    starts += (quote.line for quote in marks.quotes)
    return starts or [unit[0] for _, unit in marks.ranks if unit]
