"""Records already shown word for word.

A record is a line and what is under it.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

from fonn.adapters.marks import LONGEST_QUOTES, Lines, Marks
from fonn.adapters.shared.data import is_in_columns, is_mostly_source, looks_like_data
from fonn.adapters.shared.rows import is_log_row
from fonn.adapters.shared.trouble import mentions_trouble

_FEWEST_ROWS = 2
_FEWEST_CHARACTERS = 150
_LENGTHS_OF_A_NAME = (30, 60, 100)
_LONGEST_WORD = 20
_FREE, _FOLDED = 1, 2


def mark(marks: Marks, lines: Lines, spans: Sequence[range]) -> None:
    finder = _Finder(marks, lines, spans)
    first_at: dict[str, int] = {}
    for span in spans:
        index = span.start
        while index < span.stop - 1:
            source = first_at.setdefault(lines[index], index)
            if source < index and lines[source + 1] == lines[index + 1] and lines[index].strip():
                index = finder.fold_from(index, source, span.stop)
            else:
                index += 1


class _Finder:
    def __init__(self, marks: Marks, lines: Lines, spans: Sequence[range]) -> None:
        self._marks = marks
        self._lines = lines
        self._spans = spans
        self._states = bytearray(len(lines))
        for span in spans:
            self._states[span.start : span.stop] = bytes([_FREE]) * len(span)
        self._lines_by_start: dict[int, dict[str, list[int]]] = {}

    def fold_from(self, start: int, source: int, limit: int) -> int:
        """Fold the block at `start` if it is worth it, and return where to look next."""
        lines, shift = self._lines, start - source
        end = start
        while end < limit and lines[end] == lines[end - shift] and self._states[end - shift] == _FREE:
            end += 1
        rounds = (end - start) // shift
        stop = start + rounds * shift if rounds else self._end_of_records(start, end, shift)
        rows = [line for line in lines[start:stop] if line.strip()]
        if len(set(rows)) < _FEWEST_ROWS or sum(map(len, rows)) < _FEWEST_CHARACTERS or self._is_data(rows):
            return max(end, start + 1)
        if rounds:
            label = f"the {shift} lines above " + ("again" if rounds == 1 else f"{rounds} more times")
            self._marks.repeat(start, stop, source, label)
        elif name := self._name(source, start):
            length = stop - start
            between = self._lines_between_copies(range(start, stop), limit)
            stop += len(between) * (length + 1)
            times = f"{len(between) + 1} times the " if between else ""
            self._marks.repeat(
                start, stop, source, f"{times}same {length} lines as from {name}", refers_to=name, between=between
            )
        else:
            return end
        self._states[start:stop] = bytes([_FOLDED]) * (stop - start)
        return stop

    def _end_of_records(self, start: int, end: int, shift: int) -> int:
        """The last place up to `end` at which a record ends, in the copy and in its source."""
        depth = self._depth(start)
        stop = start
        starts_with_a_row = is_log_row(self._lines[start])
        for index in range(start + 1, end + 1):
            if max(self._depth(index), self._depth(index - shift)) <= depth:
                stop = index
            if index < end and 0 <= self._depth(index) < depth:
                break
            # Under a message's last lines, a log's next row is another event.
            if index < end and not starts_with_a_row and is_log_row(self._lines[index]):
                break
        return stop

    def _depth(self, index: int) -> int:
        """Less than any, for a blank line and for the end of the output."""
        line = self._lines[index] if index < len(self._lines) else ""
        return len(line) - len(line.lstrip()) if line.strip() else -1

    def _lines_between_copies(self, copy: range, limit: int) -> list[str]:
        """A tool may print one notice for each of many things, each under a line that names the thing."""
        lines, block = self._lines, self._lines[copy.start : copy.stop]
        between: list[str] = []
        room = LONGEST_QUOTES
        for index in range(copy.stop, limit - len(copy), len(copy) + 1):
            line, stop = lines[index], index + 1 + len(copy)
            room -= len(line) + len(" | ")
            is_quotable = room >= 0 and self._depth(index) == 0 and " | " not in line and not mentions_trouble(line)
            if not is_quotable or lines[index + 1 : stop] != block or self._depth(stop) > self._depth(copy.start):
                break
            between.append(line)
        return between

    def _is_data(self, rows: list[str]) -> bool:
        sample = rows[:: len(rows) // 50 + 1]
        data_rows = sum(1 for row in sample if looks_like_data(row) or is_in_columns(row))
        return self._is_source or 3 * data_rows > len(sample)

    def _name(self, source: int, start: int) -> str:
        """The first words of the block, enough of them to fit no other line which is shown above `start`."""
        text = self._lines[source].strip()
        for length in _LENGTHS_OF_A_NAME:
            alike = self._starting_with(text[:length], length)
            # What has folded since the last look is no longer there to be taken for it.
            while self._states[alike[-2]] == _FOLDED:
                del alike[-2]
            if alike[-1] == source and alike[-2] >= start and any(map(str.isalpha, text[:length])):
                quote = text[:length] + text[length : length + _LONGEST_WORD].partition(" ")[0]
                name = f'"{quote}…"' if quote != text else f'"{text}"'
                if name not in self._marks.names_at:
                    self._marks.register_name(name, source)
                return name
        return ""

    def _starting_with(self, beginning: str, length: int) -> list[int]:
        """All such lines, from the last to the first."""
        if length not in self._lines_by_start:
            found = self._lines_by_start[length] = {}
            for index in reversed(range(len(self._lines))):
                found.setdefault(self._lines[index].strip()[:length], []).append(index)
        return self._lines_by_start[length][beginning]

    @cached_property
    def _is_source(self) -> bool:
        return is_mostly_source(self._lines, self._spans)
