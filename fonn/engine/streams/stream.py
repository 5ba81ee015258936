"""One program's lines."""

from __future__ import annotations

from collections.abc import Sequence

from fonn.adapters.marks import Marks


class Stream:
    """An adapter counts lines from the start of its stream. `numbers` turns those positions into the original's."""

    def __init__(self, name: str, numbers: Sequence[int], lines: list[str], is_plain: bool = True) -> None:
        self.name = name
        # A range is quicker to look up than a list, and most streams are unbroken.
        is_unbroken = bool(numbers) and numbers[-1] - numbers[0] == len(numbers) - 1
        self.numbers = range(numbers[0], numbers[-1] + 1) if is_unbroken else numbers
        self.has_original_numbers = is_unbroken and numbers[0] == 0
        """Whether its positions are the original's numbers already."""
        self.lines = lines
        """Without the stream's prefix. Those of its inner streams are among them, and still have their own."""
        self.is_plain = is_plain
        """False if the prefix says more than whose line it is: lines that are alike without it may still differ."""
        self.has_company = False
        """Whether other programs' lines stand among or around these."""
        self.inner: list[Stream] = []
        self.set_up_steps: list[range] = []
        """In a CI job, the positions of each step that only set up or cleaned up, and passed."""
        self.marks: list[Marks] = []
        """What each adapter says of it."""

    def numbers_at(self, positions: Sequence[int]) -> Sequence[int]:
        """Positions that are out of range are left out."""
        numbers, count = self.numbers, len(self.lines)
        if not positions:
            return ()
        if isinstance(positions, range):
            if self.has_original_numbers and positions.start >= 0 and positions.stop <= count:
                return positions
            return numbers[max(positions.start, 0) : max(positions.stop, 0)]
        return [numbers[position] for position in positions if 0 <= position < count]

    def others_numbers(self) -> set[int]:
        """The lines that another program printed, by their prefixes."""
        return {number for inner in self.inner if inner.is_plain for number in inner.numbers}
