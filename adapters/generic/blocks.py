"""Generic reducer: a block of lines that was already shown, word for word."""

from __future__ import annotations

from fonn.adapters.marks import Lines, Marks
from fonn.adapters.shared.data import is_in_columns, is_mostly_source, looks_like_data
from fonn.adapters.shared.taken import TAKEN
from fonn.adapters.shared.worth import marker_pays

_FEWEST_ROWS = 2
_FEWEST_CHARACTERS = 150
_SHORT_QUOTE = 30
_LONGEST_QUOTE = 100
# So that a text of many short repeats costs no more than one of a few long ones.
_LONGEST_LEAD = 20


def mark(marks: Marks, lines: Lines, words: frozenset[str]) -> None:
    first_at: dict[str, int] = {}
    for index in range(len(lines) - 1, -1, -1):
        first_at[lines[index]] = index
    finder = _Finder(marks, lines, first_at)
    index = 0
    while index < len(lines) - 1:
        source = first_at[lines[index]]
        if source < index and lines[source + 1] == lines[index + 1] and lines[index].strip(TAKEN + " \t"):
            index = finder.fold_from(index, source)
        else:
            index += 1


def quotes_of(text: str) -> list[str]:
    """The ways to name a line, the shortest first. Frames and paths often differ only towards their end."""
    quotes: list[str] = []
    if len(text) >= _SHORT_QUOTE:
        quotes += (f"{text[:_SHORT_QUOTE]}…", f"…{text[-_SHORT_QUOTE:]}")
    if len(text) <= _LONGEST_QUOTE:
        quotes.append(text)
    return quotes


class _Finder:
    def __init__(self, marks: Marks, lines: Lines, first_at: dict[str, int]) -> None:
        self._marks = marks
        self._lines = lines
        self._first_at = first_at
        self._hidden = bytearray(len(lines))
        self._first_by_quote: dict[str, int] | None = None
        self._is_source: bool | None = None

    def fold_from(self, start: int, source: int) -> int:
        """Fold the block at `start` if it is worth it, and return where to look next."""
        lines = self._lines
        stop = self._end_of_copy(start, source)
        rows = [line for line in lines[start:stop] if line.strip()]
        if len(set(rows)) < _FEWEST_ROWS or sum(map(len, rows)) < _FEWEST_CHARACTERS:
            return stop
        if self._is_data(rows):
            return stop
        # Lines that occur twice in the first block cannot name it, so the fold may start a little later.
        for lead in range(min(_LONGEST_LEAD, stop - start - 1)):
            label = self._label(start + lead, stop, source + lead)
            if label and marker_pays(lines, start + lead, stop, label):
                self._marks.repeat(
                    start + lead, stop, source + lead, label, self._brief(start + lead, stop, source + lead)
                )
                self._hidden[start + lead : stop] = b"\1" * (stop - start - lead)
                break
        return stop

    def _end_of_copy(self, start: int, source: int) -> int:
        lines, shift = self._lines, start - source
        stop = start
        while stop < len(lines) and lines[stop] == lines[stop - shift] and lines[stop] != TAKEN:
            if self._hidden[stop - shift]:
                break
            stop += 1
        if stop - start > shift:
            # Whole rounds only, so that the marker can count them.
            return stop - (stop - start) % shift
        return max(stop, start + 1)

    def _is_data(self, rows: list[str]) -> bool:
        if self._is_source is None:
            self._is_source = is_mostly_source(self._lines)
        sample = rows[:: len(rows) // 50 + 1]
        data_rows = sum(1 for row in sample if looks_like_data(row) or is_in_columns(row))
        return self._is_source or 3 * data_rows > len(sample)

    def _label(self, start: int, stop: int, source: int) -> str:
        """It says how many lines, and from which line on: the first that the quote fits."""
        shift = start - source
        if stop - start >= shift and (stop - start) % shift == 0:
            rounds = (stop - start) // shift
            return f"the {shift} lines above " + ("again" if rounds == 1 else f"{rounds} more times")
        line = self._lines[source]
        text = line.strip()
        if stop - start > shift or self._first_at[line] != source or not any(map(str.isalpha, text)):
            return ""
        for quote in quotes_of(text):
            if self._first_with(quote) == source:
                return f'same {stop - start} lines as from "{quote}"'
        return ""

    def _first_with(self, quote: str) -> int:
        if self._first_by_quote is None:
            by_position = sorted(self._first_at.items(), key=lambda item: -item[1])
            self._first_by_quote = {words: index for line, index in by_position for words in quotes_of(line.strip())}
        return self._first_by_quote[quote]

    def _brief(self, start: int, stop: int, source: int) -> str:
        """A shorter label, where the marker before this one stands for the same block."""
        if not self._marks.folds:
            return ""
        last = self._marks.folds[-1]
        is_near = start - last.stop <= _LONGEST_LEAD and TAKEN not in self._lines[last.stop : start]
        if is_near and last.same_as == source and last.stop - last.start == stop - start < start - source:
            return "same as the last marker"
        return ""
