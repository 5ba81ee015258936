"""What the marker of a cut says of the lines that it stands for. It only ever quotes what they really hold."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from itertools import groupby

from fonn.adapters.marks import Quote
from fonn.adapters.shared.rows import is_blank
from fonn.engine.fit import excerpts
from fonn.engine.fit.selection import Note, Selection
from fonn.engine.reduction import Reduction

# After this many refusals in a row, the budget is spent.
PATIENCE = 60
# More of a dumped page or value is seldom news.
_LONGEST_EXCERPT = 3_000
_AROUND_A_PLACE = r"\W*\0(?::\d+)?(?:: ?in .*|:)?|at [^\0]*\0(?::\d+)?\)?"


class Quoter:
    def __init__(self, reduction: Reduction, selection: Selection, quotes: Iterable[Quote]) -> None:
        self._reduction = reduction
        self._selection = selection
        self.long_line = max(selection.limit // 12, 200)
        self._quotes = [quote for quote in quotes if self._holds(quote.line, quote.text)]
        self._by_header = {quote.header[0]: quote for quote in reversed(self._quotes) if quote.header}
        self._has_several_owners = len(set(reduction.streams.owners.values())) > 1
        self._told_names: set[str] = set()
        self._told_lines: set[int] = set()
        self._named: list[tuple[Note, Quote]] = []
        self._messages: list[tuple[Note, Quote, Sequence[int]]] = []
        self._excerpts: dict[int, list[Note]] = {}

    def _holds(self, line: int, text: str) -> bool:
        lines = self._reduction.streams.lines
        return 0 <= line < len(lines) and not is_blank(text) and text in lines[line]

    def _heading(self, words: str, line: int) -> str:
        """Lines are quoted without their prefixes, so the heading says once whose they are."""
        owner = self._reduction.streams.owners.get(line)
        return f"{words} ({owner})" if owner and self._has_several_owners else words

    def message(self, unit: Sequence[int]) -> bool:
        """Quote a message's lines, under the test's whole name. That saves a marker between each two of them."""
        quote = self._by_header.get(unit[0])
        lines = [line for line in unit if line not in self._told_lines and not (quote and line in quote.header)]
        if not lines or any(len(self._reduction.shown[line]) > self.long_line for line in lines):
            return False
        if quote:
            fits = self._quote_lines(quote.line, lines, quote)
            if fits:
                self._told_names.add(quote.text)
            return fits
        # Each part goes where it stood, so that a file's heading comes before all of that file's messages.
        parts = ([line for _, line in run] for _, run in groupby(enumerate(lines), lambda pair: pair[1] - pair[0]))
        return all(self._quote_lines(part[0], part) for part in parts)

    def _quote_lines(self, at: int, lines: Sequence[int], quote: Quote | None = None) -> bool:
        texts = [self._short_text(line, quote) for line in lines]
        if quote:
            texts.insert(0, quote.text)
        note = Note(at, self._heading("quoting", at), " ⏎ ".join(filter(None, texts)), lines)
        if self._selection.is_kept(at):
            return all(map(self._selection.is_kept, lines))
        fits = self._selection.add_note(note)
        if fits:
            self._told_lines.update(lines)
            if quote:
                self._messages.append((note, quote, lines))
        return fits

    def _short_text(self, line: int, quote: Quote | None) -> str:
        """Of the test's own frame, the place is enough: the test has just been named."""
        reduction = self._reduction
        text = (reduction.streams.bare if line in reduction.streams.owners else reduction.shown)[line].strip()
        if quote and quote.place and quote.place.line == line:
            before, place, after = text.partition(quote.place.text)
            if place and re.fullmatch(_AROUND_A_PLACE, f"{before}\0{after}"):
                return place
        return text

    def drop_what_is_shown(self) -> None:
        """Name nothing twice: take back the quotes whose text has been kept since."""
        selection = self._selection
        shown = [(note, quote) for note, quote, lines in self._messages if all(map(selection.is_kept, lines))]
        self._messages = [entry for entry in self._messages if not all(map(selection.is_kept, entry[2]))]
        if selection.reword([(note, self._heading("naming", note.line), quote.text) for note, quote in shown]):
            self._named += shown
        kept = selection.kept_text(self._reduction.shown)
        twice = {note for note, _ in self._named if _has_whole(kept, note.text)}
        self._named = [(note, quote) for note, quote in self._named if note not in twice]
        for note in twice:
            selection.remove_note(note)

    def names(self) -> int:
        """Quote each name that is not there yet, and return how many did not fit."""
        is_there = self._selection.is_kept
        self._told_names.update(
            quote.text for quote in self._quotes if is_there(quote.line) or quote.line in self._told_lines
        )
        refusals = 0
        for quote in self._quotes:
            if quote.text not in self._told_names:
                note = Note(quote.line, self._heading("naming", quote.line), quote.text)
                if refusals < PATIENCE and self._selection.add_note(note):
                    self._told_names.add(quote.text)
                    self._named.append((note, quote))
                else:
                    refusals += 1
        return refusals

    def causes(self) -> None:
        self._selection.reword(
            [
                (note, self._heading(f"same error as {quote.cause}", note.line), note.text)
                for note, quote in self._named
                if quote.cause
            ]
        )

    def places(self) -> None:
        last_place = ""
        for note, quote in self._named:
            place = quote.place
            if place is None:
                last_place = ""
                continue
            is_news = place.text != last_place and place.text not in note.text
            if is_news and self._holds(place.line, place.text) and not self._selection.is_kept(place.line):
                self._selection.reword([(note, note.heading, f"{note.text} at {place.text}")])
            last_place = place.text

    def excerpt(self, line: int) -> bool:
        """Quote the telling parts of a very long line. A later step may still keep it whole."""
        if line in self._excerpts or self._selection.piece(line) != (line, line + 1):
            return True
        self._excerpts[line] = [Note(line, *part) for part in self._parts(line, self.long_line // 2)]
        return all(map(self._selection.add_note, self._excerpts[line]))

    def widen_excerpts(self) -> None:
        """Share the room that is left among the long lines."""
        selection = self._selection
        lines = [line for line in self._excerpts if not selection.is_kept(line)]
        room = (selection.limit - selection.size) // (len(lines) or 1)
        for line in lines:
            notes = self._excerpts[line]
            length = sum(len(note.text) for note in notes) + room - 2
            if not excerpts.is_json(self._reduction.shown[line]):
                length = min(length, _LONGEST_EXCERPT)
            # The measure may count some characters more than once.
            for attempt in (length, length * 9 // 10, length // 2, length // 4):
                parts = zip(notes, self._parts(line, attempt), strict=True)
                if attempt < self.long_line // 2 or selection.reword([(note, *part) for note, part in parts]):
                    break

    def _parts(self, line: int, length: int) -> list[tuple[str, str]]:
        """Each with its heading."""
        text = self._reduction.shown[line]
        if excerpts.is_json(text):
            return [(f"parts of line {line + 1}", excerpts.of_json(text, length))]
        head, tail = excerpts.of_text(text, length)
        return [(f"line {line + 1} starts", head), (f"line {line + 1} ends", tail)]


def _has_whole(text: str, name: str) -> bool:
    """Whether the name is in the text, and not just as part of a longer one."""
    start = text.find(name)
    while start >= 0:
        following = text[start + len(name) : start + len(name) + 3]
        if text[start - 1 : start] in " \t\n" and following.startswith(("\n", " - ", " | ", " (")):
            return True
        start = text.find(name, start + 1)
    return False
