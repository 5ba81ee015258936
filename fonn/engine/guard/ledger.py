"""What has become of each line, as the guard accepts folds from the top down."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from fonn.adapters.marks import Fold, Kind

VISIBLE, REPEATED, CONTEXT, GONE = range(4)
_STATES = {Kind.REPEAT: REPEATED, Kind.LIKE: REPEATED, Kind.CONTEXT: CONTEXT}
_ANCHOR, _WITNESS = 1, 2


class Ledger:
    """A fold depends on its anchors, and on witnesses: the lines that hold the text which it hides.

    Either may still fold as a copy of earlier text, but a witness only if that text is really there.
    """

    def __init__(self, line_count: int) -> None:
        self.states = bytearray(line_count)
        self._needs = bytearray(line_count)

    def is_visible(self, line: int) -> bool:
        return 0 <= line < len(self.states) and self.states[line] == VISIBLE

    def is_told(self, line: int) -> bool:
        """Whether the line is there, or a marker says where its copy is."""
        return 0 <= line < len(self.states) and self.states[line] <= REPEATED

    def is_needed(self, start: int, stop: int) -> bool:
        return self._needs.count(0, start, stop) < stop - start

    def witnesses_in(self, start: int, stop: int) -> Iterator[int]:
        while (start := self._needs.find(_WITNESS, start, stop) + 1) > 0:
            yield start - 1

    def hide(self, fold: Fold, witnesses: Iterable[int]) -> None:
        self.states[fold.start : fold.stop] = bytes([_STATES.get(fold.kind, GONE)]) * (fold.stop - fold.start)
        for twin in fold.twins:
            if fold.model and twin.place != fold.model.place:
                for line in twin.source:
                    self.states[line] = CONTEXT
        for line in fold.anchors:
            self._needs[line] = self._needs[line] or _ANCHOR
        for line in witnesses:
            self._needs[line] = _WITNESS
