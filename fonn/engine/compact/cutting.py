"""Cutting a diff or a search that the agent would cut anyway: its index, and then the hunks or matches that fit."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate

from fonn.engine.compact import index, long_matches
from fonn.engine.compact.form import Compacted
from fonn.engine.compact.outline import File, Outline, Section
from fonn.engine.render import Marker, with_notes

_USUAL_MARKER = 80
_LEAST_BESIDE_THE_INDEX = 400
# Shares of the room.
_FOR_A_COARSE_INDEX = 1 / 3
_FOR_OTHER_TEXT = 1 / 3
_FOR_EXCERPTS = 1 / 2
_LARGE_FILE = 1 / 8


class Cutter:
    def __init__(self, outline: Outline, measure: Callable[[str], int], cuts_other_text: bool = True) -> None:
        """Unless it `cuts_other_text`, all that is about no file stays, and is paid for by the caller."""
        self._outline = outline
        self._measure = measure
        self._paid = [] if cuts_other_text else outline.other_text()
        costs = [measure(line) + 1 for line in outline.lines]
        self._paid_size = sum(sum(costs[span.start : span.stop]) for span in self._paid)
        self._offsets = [0, *accumulate(costs)]
        self._file_starts = [file.span.start for file in outline.files]
        self._file_stops = [file.span.stop for file in outline.files]
        self._full_index = index.of_files(outline)
        self._full_index_size = self._size(self._full_index)

    def room_wanted(self, usual: int, most: int) -> int:
        """More than usual, if that is what it takes to name every file."""
        if self._full_index_size + _LEAST_BESIDE_THE_INDEX > most:
            return usual
        return min(most, max(usual, self._full_index_size + max(usual // 2, _LEAST_BESIDE_THE_INDEX)))

    def cut(self, room: int, agent_shows: int) -> Compacted | None:
        """None if not even an index fits, or if there would be nothing to tell that the agent's own cut does not."""
        rows: list[str] | None = self._full_index
        if self._full_index_size + _LEAST_BESIDE_THE_INDEX > room:
            rows = index.within(self._outline, lambda rows: self._size(rows) <= room * _FOR_A_COARSE_INDEX)
        if rows is None:
            return None
        compacted = Compacted(f"a {self._outline.kind} cut to fit", self._outline.lines)
        compacted.index = rows
        allowance = room - self._size(rows)
        excerpts = long_matches.excerpts(self._outline, int(allowance * _FOR_EXCERPTS), self._measure)
        allowance -= sum(long_matches.size_of(note, self._measure) for note in excerpts)
        while allowance > 0:
            kept = _Selection(self._offsets, allowance, self._paid).fill(self._outline.sections, agent_shows)
            notes = [note for note in excerpts if not kept[note.line]]
            if 1 not in kept and not notes and not self._is_worth_its_index():
                return None
            compacted.markers = with_notes(list(self._markers(kept)), notes)
            excess = self._measure(compacted.body()) - self._paid_size - room
            if excess <= 0:
                return compacted
            # The markers were longer than usual.
            allowance -= max(min(excess, allowance // 4), allowance // 100, 1)
        return None

    def _is_worth_its_index(self) -> bool:
        files = self._outline.files
        return len(files) > 1 or files[0].is_lock_file

    def _markers(self, kept: bytearray) -> Iterator[Marker]:
        start = kept.find(0)
        while start >= 0:
            stop = kept.find(1, start)
            stop = len(kept) if stop < 0 else stop
            files = self._outline.files[bisect_right(self._file_stops, start) : bisect_left(self._file_starts, stop)]
            marker = Marker(start, stop, "cut", tail=_whose(files))
            if len(marker.text) < self._offsets[stop] - self._offsets[start]:
                yield marker
            start = kept.find(0, stop)

    def _size(self, rows: Sequence[str]) -> int:
        return sum(self._measure(row) + 1 for row in rows)


def _whose(files: Sequence[File]) -> str:
    if len(files) == 1:
        return f"; of {'the lock file ' if files[0].is_lock_file else ''}{files[0].name}"
    return f"; of {index.first_to_last(files)}" if files else ""


class _Selection:
    """Which lines are kept, within an allowance that also pays for the marker of each gap."""

    def __init__(self, offsets: Sequence[int], allowance: int, paid: Sequence[range]) -> None:
        self._offsets = offsets
        self._allowance = allowance
        self._left = allowance - _USUAL_MARKER
        self._kept = bytearray(len(offsets) - 1)
        for span in paid:
            self._kept[span.start : span.stop] = b"\1" * len(span)
        self._too_long: tuple[File, range] | None = None
        """The first piece that did not fit."""

    def fill(self, sections: Sequence[Section], agent_shows: int) -> bytearray:
        for section in sections:
            if not self._keep_section(section):
                break
        if self._too_long and self._allowance - self._left < min(agent_shows, self._allowance) / 2:
            # Whole hunks alone would be far less than the agent's own cut gives.
            file, piece = self._too_long
            if self._keep(file.header, piece[:2]):
                self._keep_start(piece[2:], self._left)
        return self._kept

    def _keep_section(self, section: Section) -> bool:
        """False if there is no room for its first line, without which its hunks would read as an earlier commit's."""
        texts = [span for span in section.other_text if span]
        for span in (span for span in texts if not self._kept[span.start]):
            self._keep_start(span, self._allowance * _FOR_OTHER_TEXT / len(texts))
        if section.files and section.files[0].commit and not self._kept[texts[0].start]:
            return False
        wanted = [file for file in section.files if not file.is_lock_file]
        large = self._allowance * _LARGE_FILE
        for file in sorted(wanted, key=lambda file: (file.comes_last, self._cost(file.span) > large)):
            if not self._keep(file.span):
                self._keep_pieces(file)
        return True

    def _keep_pieces(self, file: File) -> None:
        for piece in file.pieces():
            if not self._keep(file.header, piece):
                self._too_long = self._too_long or (file, piece)
            if self._left < _USUAL_MARKER:
                return

    def _keep_start(self, span: range, most: float) -> None:
        for line in span:
            most -= self._cost(range(line, line + 1))
            if most < 0 or not self._keep(range(line, line + 1)):
                return

    def _keep(self, *spans: range) -> bool:
        """All of them, or none."""
        kept = self._kept
        new = [span for span in spans if span and not kept[span.start]]
        cost, previous_stop = 0, 0
        for span in new:
            gap_before = span.start != previous_stop and not kept[span.start - 1]
            gap_after = span.stop < len(kept) and not kept[span.stop]
            cost += self._cost(span) + _USUAL_MARKER * (gap_before + gap_after - 1)
            previous_stop = span.stop
        if cost > self._left:
            return False
        self._left -= cost
        for span in new:
            kept[span.start : span.stop] = b"\1" * len(span)
        return True

    def _cost(self, span: range) -> int:
        return self._offsets[span.stop] - self._offsets[span.start]
