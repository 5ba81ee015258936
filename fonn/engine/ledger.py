"""The one record of what has become of each line. Every number here is that of a line of the original."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cache

from fonn.adapters.marks import Marks

Numbers = Sequence[int]

# What is known of a line. Several of these can hold at once.
EXACT = 1
"""It may have been read, so it is never folded, cleaned up or cut."""
PINNED = 2
"""No fold may hide it, though a budget may cut it."""
CLAIMED = 4
"""An adapter has it to itself."""
DESCRIBED = 8
"""An adapter has ranked it, or has proposed a fold that depends on it."""
FACT = 16
"""An adapter ranks it as a summary, a message, a name or a warning."""
PROPOSED = 32
"""A fold is proposed for it."""
ANCHOR = 64
"""An accepted fold depends on it. It may still fold as a copy of earlier text."""
WITNESS = 128
"""It holds text that an accepted fold hides. It may still fold as a copy, if that text is really there."""
ANYTHING = 255

# A line's fate, from the most that the reader gets of it to the least.
SHOWN, REPEATED, CONTEXT, GONE = range(4)


class Ledger:
    def __init__(self, line_count: int, runs: Sequence[range]) -> None:
        self._flags = bytearray([EXACT]) * line_count
        for run in runs:
            self._flags[run.start : run.stop] = bytes(len(run))
        self._fates = bytearray(line_count)
        self._claimants: list[Marks | None] = [None] * line_count

    def flag(self, numbers: Numbers, flag: int) -> None:
        if isinstance(numbers, range):
            span = slice(numbers.start, numbers.stop)
            self._flags[span] = self._flags[span].translate(_adding(flag))
        else:
            for number in numbers:
                self._flags[number] |= flag

    def has(self, number: int, flags: int) -> bool:
        """Whether the line has any of the flags."""
        return self._flags[number] & flags != 0

    def positions_with(self, numbers: Numbers, flags: int) -> Iterator[int]:
        """The positions in `numbers` of the lines that have any of the flags."""
        found = self._with(numbers, flags)
        position = found.find(1)
        while position >= 0:
            yield position
            position = found.find(1, position + 1)

    def spans_with(self, numbers: Numbers, flags: int) -> list[range]:
        """The same positions, as spans."""
        return list(_spans_of(1, self._with(numbers, flags)))

    def spans_without(self, numbers: Numbers, flags: int) -> list[range]:
        return list(_spans_of(0, self._with(numbers, flags)))

    def claim(self, numbers: Numbers, marks: Marks) -> None:
        """A claim that starts inside another adapter's is void: it was made on text that a failure quotes."""
        if not numbers or not self.gives_a_say(numbers[0], marks):
            return
        if isinstance(numbers, range) and not any(self._claimants[numbers.start : numbers.stop]):
            self._claimants[numbers.start : numbers.stop] = [marks] * len(numbers)
        else:
            for number in numbers:
                self._claimants[number] = self._claimants[number] or marks
        self.flag(numbers, CLAIMED)

    def gives_a_say(self, number: int, marks: Marks) -> bool:
        """Whether the line is outside every other adapter's claims."""
        return self._claimants[number] in (None, marks)

    def positions_barred_to(self, numbers: Numbers, marks: Marks) -> list[int]:
        """The positions of the lines that are hidden already, or that no fold of this adapter's may hide."""
        fates = self.fates(numbers)
        if isinstance(numbers, range) and fates.count(SHOWN) == len(fates):
            is_ours = set(self._claimants[numbers.start : numbers.stop]) <= {None, marks}
            if is_ours and 1 not in self._with(numbers, EXACT | PINNED):
                return []
        return [
            position
            for position, number in enumerate(numbers)
            if fates[position] != SHOWN
            or self.has(number, EXACT | PINNED)
            or not (marks.folds_in_claims or self.gives_a_say(number, marks))
        ]

    def hide(self, numbers: Numbers, fate: int) -> None:
        if isinstance(numbers, range):
            self._fates[numbers.start : numbers.stop] = bytes([fate]) * len(numbers)
        else:
            for number in numbers:
                self._fates[number] = fate

    def fates(self, numbers: Numbers) -> bytearray:
        return _column(self._fates, numbers)

    def is_shown(self, number: int) -> bool:
        return self._fates[number] == SHOWN

    def is_told(self, number: int) -> bool:
        """Whether the line is there, or a marker says where its copy is."""
        return self._fates[number] <= REPEATED

    def _with(self, numbers: Numbers, flags: int) -> bytearray:
        """For each of the lines, 1 if it has any of the flags."""
        return _column(self._flags, numbers).translate(_testing(flags))


def _column(values: bytearray, numbers: Numbers) -> bytearray:
    if isinstance(numbers, range):
        return values[numbers.start : numbers.stop]
    return bytearray(map(values.__getitem__, numbers))


def _spans_of(value: int, found: bytearray) -> Iterator[range]:
    found.append(1 - value)
    start = found.find(value)
    while start >= 0:
        stop = found.index(1 - value, start)
        yield range(start, stop)
        start = found.find(value, stop)


# With these tables, `translate` does for a whole span what a loop would do line by line.
@cache
def _adding(flag: int) -> bytes:
    return bytes([flags | flag for flags in range(256)])


@cache
def _testing(wanted: int) -> bytes:
    return bytes([flags & wanted != 0 for flags in range(256)])
