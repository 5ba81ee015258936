"""A growing choice of lines to keep, which knows at each step how long its rendering would be."""

from __future__ import annotations

from array import array
from bisect import bisect_left, bisect_right, insort
from collections.abc import Callable, Iterable, Iterator, Sequence
from copy import copy
from itertools import accumulate
from operator import attrgetter

from fonn.adapters.marks import Kind, Lines
from fonn.engine import render
from fonn.engine.render import Marker

_line_of = attrgetter("line")
_Span = tuple[int, int]
_OF_THE_LINES_ABOVE = (Kind.REPEAT, Kind.COUNTED, Kind.SIMILAR)


class Note:
    """Text from `line`, and perhaps from `others`, which the marker of a cut carries if that line is not kept."""

    __slots__ = ("first", "heading", "last", "line", "text")

    def __init__(self, line: int, heading: str, text: str, others: Sequence[int] = ()) -> None:
        self.first = min((line, *others))
        self.last = max((line, *others))
        self.line = line
        self.heading = heading
        self.text = text


class Selection:
    """It starts with everything cut. A change that would pass `limit` is refused, and changes nothing."""

    def __init__(self, lines: Lines, markers: Sequence[Marker], limit: int, measure: Callable[[str], int]) -> None:
        self._measure = measure
        self.limit = limit
        self._markers = markers
        self._marker_starts = [marker.start for marker in markers]
        costs = array("q", bytes(8 * len(lines)))
        for start, stop in zip(
            [0, *(marker.stop for marker in markers)], [*self._marker_starts, len(lines)], strict=True
        ):
            costs[start:stop] = array("q", [measure(line) + 1 for line in lines[start:stop]])
        for marker in markers:
            costs[marker.start] = measure(marker.text) + 1
        self._before = array("q", accumulate(costs, initial=0))
        self._gaps: list[_Span] = [(0, len(lines))]
        self._notes: list[Note] = []
        self._cut_sizes: dict[_Span, int] = {}
        """The size of each marker that was tried since the notes last changed."""
        self.size = self._gap_cost(self._gaps[0])

    def emptied(self) -> Selection:
        """Another choice of the same lines, with everything cut again."""
        other = copy(self)
        other._gaps, other._notes, other._cut_sizes = [(0, len(self._before) - 1)], [], {}
        other.size = other._gap_cost(other._gaps[0])
        return other

    def cost(self, start: int, stop: int) -> int:
        """The size of these lines when kept, with folds as their markers."""
        return self._before[stop] - self._before[start]

    def piece(self, line: int) -> _Span:
        """The line, or the whole fold that holds it."""
        index = bisect_right(self._marker_starts, line) - 1
        if index >= 0 and line < self._markers[index].stop:
            return self._markers[index].start, self._markers[index].stop
        return line, line + 1

    def is_kept(self, line: int) -> bool:
        index = bisect_left(self._gaps, (line + 1, 0)) - 1
        return index < 0 or line >= self._gaps[index][1]

    def keep(self, spans: Iterable[_Span]) -> bool:
        """Keep all of these spans, or none."""
        whole = [(self.piece(start)[0], self.piece(stop - 1)[1]) for start, stop in spans]
        if not all(map(self._replaces_its_notes, whole)):
            return False
        size, undo = self.size, []
        for start, stop in whole:
            first = bisect_left(self._gaps, (start + 1, 0))
            if not self.is_kept(start):
                first -= 1
            old = self._gaps[first : bisect_left(self._gaps, (stop, 0))]
            if old:
                new = [gap for gap in ((old[0][0], start), (stop, old[-1][1])) if gap[0] < gap[1]]
                self._gaps[first : first + len(old)] = new
                undo.append((first, len(new), old))
                size += sum(map(self._gap_saving, old)) - sum(map(self._gap_saving, new))
        if size <= self.limit:
            self.size = size
            return True
        for first, count, old in reversed(undo):
            self._gaps[first : first + count] = old
        return False

    def add_note(self, note: Note) -> bool:
        if self.is_kept(note.line):
            return True
        before = self._cost_around(note.line)
        insort(self._notes, note, key=_line_of)
        self._cut_sizes.clear()
        if self._accept(self._cost_around(note.line) - before):
            return True
        self._notes.remove(note)
        self._cut_sizes.clear()
        return False

    def remove_note(self, note: Note) -> None:
        if self.is_kept(note.line):
            return
        before = self._cost_around(note.line)
        self._notes.remove(note)
        self._cut_sizes.clear()
        self.size += self._cost_around(note.line) - before

    def kept_text(self, lines: Lines) -> str:
        """The lines that are kept so far, without any marker."""
        edges = [0, *(edge for gap in self._gaps for edge in gap), len(lines)]
        kept = []
        for line, stop in zip(edges[::2], edges[1::2], strict=True):
            while line < stop:
                start, following = self.piece(line)
                if not self._is_folded(start):
                    kept.append(lines[line])
                line = following
        return "\n".join(("", *kept, ""))

    def size_of_cuts(self) -> int:
        """What the markers of the cuts take, without what they quote."""
        return sum(len(Marker(*gap, "cut").text) for gap in self._gaps if not self._is_better_shown(gap))

    def _is_folded(self, start: int) -> bool:
        index = bisect_left(self._marker_starts, start)
        return index < len(self._marker_starts) and self._marker_starts[index] == start

    def reword(self, changes: Sequence[tuple[Note, str, str]]) -> bool:
        """Give notes another heading and text: all of them, or none."""
        gaps = {self._gap_at(note.line) for note, _, _ in changes if not self.is_kept(note.line)}
        before, old = sum(map(self._gap_cost, gaps)), [(note, note.heading, note.text) for note, _, _ in changes]
        self._reword(changes)
        if self._accept(sum(map(self._gap_cost, gaps)) - before):
            return True
        self._reword(old)
        return False

    def _reword(self, changes: Iterable[tuple[Note, str, str]]) -> None:
        for note, heading, text in changes:
            note.heading, note.text = heading, text
        self._cut_sizes.clear()

    def markers(self) -> list[Marker]:
        shown = {gap for gap in self._gaps if self._is_better_shown(gap)}
        cuts = [self._cut(gap) for gap in self._gaps if gap not in shown]
        folds = [fold for fold in self._markers if self.is_kept(fold.start) or self._gap_at(fold.start) in shown]
        return list(_without_stranded_repeats(sorted(cuts + folds, key=lambda marker: marker.start)))

    def _accept(self, growth: int) -> bool:
        fits = self.size + growth <= self.limit
        if fits:
            self.size += growth
        return fits

    def _gap_at(self, line: int) -> _Span:
        return self._gaps[bisect_left(self._gaps, (line + 1, 0)) - 1]

    def _cost_around(self, line: int) -> int:
        return self._gap_cost(self._gap_at(line))

    def _gap_cost(self, gap: _Span) -> int:
        if gap not in self._cut_sizes:
            self._cut_sizes[gap] = self._measure(self._cut(gap).text) + 1
        marker, shown = self._cut_sizes[gap], self.cost(*gap)
        return shown if shown < marker and self._replaces_its_notes(gap) else marker

    def _is_better_shown(self, gap: _Span) -> bool:
        """Whether the gap is no longer than its marker, and says all that the marker would."""
        return self._gap_cost(gap) == self.cost(*gap) and self._replaces_its_notes(gap)

    def _replaces_its_notes(self, span: _Span) -> bool:
        for note in self._notes_in(span):
            if (note.first < span[0] or note.last >= span[1]) and not self.is_kept(note.line):
                return False
        return True

    def _notes_in(self, span: _Span) -> list[Note]:
        notes = self._notes
        return notes[bisect_left(notes, span[0], key=_line_of) : bisect_left(notes, span[1], key=_line_of)]

    def _gap_saving(self, gap: _Span) -> int:
        return self.cost(*gap) - self._gap_cost(gap)

    def _cut(self, gap: _Span) -> Marker:
        groups: dict[str, list[str]] = {}
        for note in self._notes_in(gap):
            groups.setdefault(note.heading, []).append(note.text)
        return Marker(*gap, "cut", tail=render.quoted(groups))


def _without_stranded_repeats(markers: Iterable[Marker]) -> Iterator[Marker]:
    """Straight after a cut, "same as" or "more identical lines" has nothing to refer to, so it joins the cut."""
    cut: Marker | None = None
    for marker in markers:
        if cut and cut.stop == marker.start and marker.folds and marker.folds[0].kind in _OF_THE_LINES_ABOVE:
            cut.stop = marker.stop
            continue
        cut = None if marker.folds else marker
        yield marker
