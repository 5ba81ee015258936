"""A growing choice of lines to keep and notes to add, which knows at each step how long its rendering would be."""

from __future__ import annotations

from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import accumulate

from fonn.adapters.marks import Kind, Lines
from fonn.engine.render import Marker, Note, with_notes

# After this many refusals in a row, the room is spent.
PATIENCE = 60
_FIRST_STEP, _PRECISION = 8, 100
_Span = tuple[int, int]
_OF_THE_LINES_ABOVE = (Kind.REPEAT, Kind.COUNTED, Kind.SIMILAR)


class Selection:
    """It starts with everything cut. A change that would pass `limit` is refused, and changes nothing."""

    def __init__(self, lines: Lines, folds: Sequence[Marker], limit: int, measure: Callable[[str], int]) -> None:
        self._measure = measure
        self.budget = limit
        self.limit = limit
        """Less than the budget during a step that has only a share of it."""
        self._folds = folds
        self._fold_starts = [fold.start for fold in folds]
        costs = array("q", bytes(8 * len(lines)))
        for start, stop in zip([0, *(fold.stop for fold in folds)], [*self._fold_starts, len(lines)], strict=True):
            costs[start:stop] = array("q", [measure(line) + 1 for line in lines[start:stop]])
        for fold in folds:
            costs[fold.start] = measure(fold.text) + 1
        self._before = array("q", accumulate(costs, initial=0))
        self._gaps: list[_Span] = [(0, len(lines))]
        self._notes: dict[object, Sequence[Note]] = {}
        self._sizes_of_notes: dict[object, int] = {}
        self._contents_of: Callable[[int, int], str] = lambda start, stop: ""
        self._gap_costs: dict[_Span, int] = {}
        self.size = self._gap_cost(self._gaps[0])

    @property
    def room(self) -> int:
        return self.limit - self.size

    @property
    def is_empty(self) -> bool:
        return self._gaps == [(0, len(self._before) - 1)] and not any(self._notes.values())

    @contextmanager
    def within(self, room: float) -> Iterator[None]:
        """Let what is done inside add no more than this."""
        limit = self.limit
        self.limit = min(limit, self.size + int(room))
        yield
        self.limit = limit

    def cost(self, start: int, stop: int) -> int:
        """The size of these lines when kept, with folds as their markers."""
        return self._before[stop] - self._before[start]

    def size_of(self, note_text: str) -> int:
        return self._measure(Marker(0, 0, note_text).text) + 1

    def piece(self, line: int) -> _Span:
        """The line, or the whole fold that holds it."""
        index = bisect_right(self._fold_starts, line) - 1
        if index >= 0 and line < self._folds[index].stop:
            return self._folds[index].start, self._folds[index].stop
        return line, line + 1

    def gaps_up_to(self, size: int) -> list[_Span]:
        """Those between kept lines, the smallest first."""
        inner = (gap for gap in self._gaps if gap[0] > 0 and gap[1] < len(self._before) - 1)
        return sorted((gap for gap in inner if self.cost(*gap) <= size), key=lambda gap: self.cost(*gap))

    def is_kept(self, line: int) -> bool:
        return self._gap_at(line) is None

    def keep(self, spans: Iterable[_Span]) -> bool:
        """Keep all of these spans, or none."""
        size, undo = self.size, []
        for first_line, last_stop in spans:
            start, stop = self.piece(first_line)[0], self.piece(last_stop - 1)[1]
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

    def set_notes(self, owner: object, notes: Sequence[Note]) -> bool:
        """Put these in place of the owner's earlier notes."""
        size = sum(self.size_of(note.text) for note in notes)
        growth = size - self._sizes_of_notes.get(owner, 0)
        if growth > max(self.room, 0):
            return False
        self._notes[owner], self._sizes_of_notes[owner] = notes, size
        self.size += growth
        return True

    def set_most_notes(self, owner: object, notes_for: Callable[[int], Sequence[Note]], least: int, most: int) -> int:
        """Set the notes for the largest number up to `most` for which they fit, and return it, or else `least`."""
        # Growing from below keeps each try about as small as the room, however much there is to tell.
        step = _FIRST_STEP
        while least < most and self.set_notes(owner, notes_for(min(least + step, most))):
            least, step = min(least + step, most), step * _FIRST_STEP
        most = min(least + step, most)
        while most - least > max(least // _PRECISION, 1):
            middle = (least + most) // 2
            least, most = (middle, most) if self.set_notes(owner, notes_for(middle)) else (least, middle)
        return least

    def describe_cuts(self, contents_of: Callable[[int, int], str]) -> None:
        """From now on each cut's marker ends with what this says of its lines, if those so far can afford it."""
        before, earlier = sum(map(self._gap_cost, self._gaps)), self._contents_of
        self._contents_of, self._gap_costs = contents_of, {}
        growth = sum(map(self._gap_cost, self._gaps)) - before
        if growth <= self.room:
            self.size += growth
        else:
            self._contents_of, self._gap_costs = earlier, {}

    def shown_text(self, lines: Lines) -> str:
        """What the model would read so far, in any order."""
        edges = [0, *(edge for gap in self._gaps for edge in gap), len(lines)]
        shown = [note.text for notes in self._notes.values() for note in notes]
        for line, stop in zip(edges[::2], edges[1::2], strict=True):
            while line < stop:
                following = self.piece(line)[1]
                if following == line + 1:
                    shown.append(lines[line])
                line = following
        return "\n".join(shown)

    def markers(self) -> list[Marker]:
        shown = {gap for gap in self._gaps if not self._gap_saving(gap)}
        cuts = [self._cut(gap) for gap in self._gaps if gap not in shown]
        folds = [fold for fold in self._folds if self.is_kept(fold.start) or self._gap_at(fold.start) in shown]
        hiding = list(_without_stranded_repeats(sorted(cuts + folds, key=lambda marker: marker.start)))
        return with_notes(hiding, (note for notes in self._notes.values() for note in notes))

    def _gap_at(self, line: int) -> _Span | None:
        index = bisect_left(self._gaps, (line + 1, 0)) - 1
        return self._gaps[index] if index >= 0 and line < self._gaps[index][1] else None

    def _gap_cost(self, gap: _Span) -> int:
        """A gap that is no longer than its marker is shown."""
        if gap not in self._gap_costs:
            self._gap_costs[gap] = min(self._measure(self._cut(gap).text) + 1, self.cost(*gap))
        return self._gap_costs[gap]

    def _gap_saving(self, gap: _Span) -> int:
        return self.cost(*gap) - self._gap_cost(gap)

    def _cut(self, gap: _Span) -> Marker:
        return Marker(*gap, "cut", tail=self._contents_of(*gap))


def until_spent(tries: Iterator[bool], patience: int = PATIENCE) -> None:
    """Make the tries, each of which says whether it fitted, until so many in a row have not."""
    refusals = 0
    for has_fitted in tries:
        refusals = 0 if has_fitted else refusals + 1
        if refusals >= patience:
            return


def spans_of(lines: Sequence[int]) -> list[_Span]:
    if isinstance(lines, range):
        return [(lines.start, lines.stop)]
    return [(line, line + 1) for line in lines]


def _without_stranded_repeats(markers: Iterable[Marker]) -> Iterator[Marker]:
    """Straight after a cut, "more identical lines" has nothing to refer to, so it joins the cut."""
    cut: Marker | None = None
    for marker in markers:
        if cut and cut.stop == marker.start and marker.folds and marker.folds[0].kind in _OF_THE_LINES_ABOVE:
            cut.stop = marker.stop
            continue
        cut = None if marker.folds else marker
        yield marker
