"""Lines that are too long to keep: notes quote their telling parts, each note on a line of readable length."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from fonn.adapters.marks import Lines
from fonn.engine.fit import excerpts
from fonn.engine.fit.selection import Selection
from fonn.engine.render import GAP, LONGEST_NOTE, Note

# More of a dumped page or value is seldom news.
_LONGEST_EXCERPT = 3_000
# A part ends at the first of these that leaves it half full, so that a record or a word stays in one piece.
_BREAKS = (GAP, "},", ',"', ". ", " ")
_STEP = 50


class LongLines:
    def __init__(self, lines: Lines, selection: Selection) -> None:
        self._lines = lines
        self._selection = selection
        self._longest = max(selection.limit // 12, 200)
        self._quoted: set[int] = set()

    def is_long(self, line: int) -> bool:
        return self._selection.piece(line) == (line, line + 1) and self._selection.cost(line, line + 1) > self._longest

    def quote(self, line: int) -> bool:
        if line in self._quoted or self._selection.is_kept(line):
            return True
        fits = self._selection.set_notes(line, self._notes(line, self._longest // 2 // _STEP))
        if fits:
            self._quoted.add(line)
        return fits

    def widen(self) -> None:
        """Share the room that is left among the long lines, and keep whole those that then fit."""
        selection = self._selection
        lines = sorted(self._quoted, key=lambda line: len(self._lines[line]))
        for position, line in enumerate(lines):
            text = self._lines[line]
            longest = len(text) if excerpts.is_json(text) else _LONGEST_EXCERPT
            with selection.within(selection.room / (len(lines) - position)):
                if selection.is_kept(line) or (len(text) <= longest and selection.keep([(line, line + 1)])):
                    selection.set_notes(line, ())
                    continue
                least = self._longest // 2 // _STEP
                most = min(longest, selection.room + self._longest) // _STEP
                if most > least:
                    selection.set_most_notes(line, partial(self._notes, line), least, most)

    def _notes(self, line: int, steps: int) -> list[Note]:
        text, length = self._lines[line], steps * _STEP
        excerpt = excerpts.of_json(text, length) if excerpts.is_json(text) else GAP.join(excerpts.of_text(text, length))
        opening = f"part of line {line + 1}: "
        return [Note(line, opening + part, is_after=True) for part in _parts(excerpt, LONGEST_NOTE - len(opening))]


def _parts(text: str, longest: int) -> Iterator[str]:
    start = 0
    while len(text) - start > longest:
        found = ((text.rfind(sign, start + longest // 2, start + longest), sign) for sign in _BREAKS)
        stop = next((at + len(sign.rstrip('"')) for at, sign in found if at >= 0), start + longest)
        yield text[start:stop]
        start = stop
    yield text[start:]
