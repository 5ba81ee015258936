"""Which adapter has which lines to itself."""

from __future__ import annotations

from collections.abc import Sequence

from fonn.adapters.marks import Marks


class Claims:
    """Which adapter, if any, has each line to itself."""

    def __init__(self, line_count: int, all_marks: Sequence[Marks]) -> None:
        self._numbers = {marks.adapter: number for number, marks in enumerate(all_marks, 1)}
        self._owners = bytearray(line_count)
        spans = [(start, -stop, self._numbers[marks.adapter]) for marks in all_marks for start, stop in marks.claims]
        reach = 0
        for start, negative_stop, number in sorted(spans):
            stop = min(-negative_stop, line_count)
            if 0 <= start < stop and stop > reach and (start >= reach or self._owners[start] == number):
                start = max(start, reach)
                self._owners[start:stop] = bytes([number]) * (stop - start)
                reach = stop

    def is_claimed(self, line: int) -> bool:
        return self._owners[line] != 0

    def allow(self, adapter: str, start: int, stop: int) -> bool:
        """Whether the span lies inside the output and outside every other adapter's claims."""
        if not 0 <= start < stop <= len(self._owners):
            return False
        return not self._owners[start:stop].strip(bytes([0, self._numbers[adapter]]))
