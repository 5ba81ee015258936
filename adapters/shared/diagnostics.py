"""What compilers and checkers share: a message is shown once, and a marker under it lists its places.

A tool's adapter describes each diagnostic as a `Diagnostic`; `mark_diagnostics` folds, claims and ranks them.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

from fonn.adapters.grammar import Grammar
from fonn.adapters.marks import Lines, Marks, Tier
from fonn.adapters.problem import Problem, file_of
from fonn.adapters.shared.layout import all_blank
from fonn.adapters.shared.worth import LONGEST_LISTED_PLACE, marker_pays

_LONGEST_EXPLANATION = 3
_LONGEST_QUOTE = 120
# The guard refuses a fold as a whole, so one odd line should not keep thousands of others.
_MOST_IN_A_FOLD = 50
_LISTED = "named above"
_AROUND_A_LIST = len("[fonn: repeated at ]")
_READS_AS_A_RANGE = re.compile(r"lines? \d")


class Diagnostic:
    """One error or warning, with everything that is printed about it. `place` is its location as printed."""

    def __init__(self, head: int, place: str, severity: str, message: str, code: str = "") -> None:
        self.start = head
        self.stop = head + 1
        self.place = place
        self.place_line = head
        self.path = file_of(place)
        """Its file in full, which a heading may give."""
        self.severity = severity
        self.code = code
        self.dedup_key = [message]
        """All that it tells but its own location, source and fix. Diagnostics that say the same are repeats."""
        self.headline = [head]
        """The lines that give its message and location."""
        self.explanation: dict[int, str] = {}
        """The few lines that say why, each with what it says. Unlike the headline, they may fold."""
        self.heading: int | None = None
        """The line that names the function it is in, which later diagnostics may share."""
        self.notes: list[tuple[int, int, str]] = []
        """Blocks that fold when another diagnostic showed the same text."""
        self.asides: list[tuple[int, int, str, int]] = []
        """Blocks that fold even in the first of its kind, each with a label and a count."""
        self.fix_start: int | None = None
        """The first line of the change that it suggests, which runs to its end."""
        self.edits: list[str] = []
        """What that change is. Where repeats suggest different changes, each keeps its own."""

    @property
    def listed_file(self) -> str:
        """As a list of places gives it."""
        return file_of(self.place) or self.path

    @property
    def numbers(self) -> str:
        return self.place.removeprefix(file_of(self.place))

    def explain(self, line: int, text: str) -> None:
        """Of a long chain of reasons, the first ones and the last are taken."""
        if len(self.explanation) == _LONGEST_EXPLANATION:
            self.explanation.popitem()
        self.explanation[line] = text.strip()

    def add_note(self, start: int, stop: int, text: str) -> None:
        self.dedup_key.append(text)
        self.notes.append((start, stop, text))
        self.stop = max(self.stop, stop)

    def add_fix(self, start: int, stop: int, edit: str) -> None:
        if self.fix_start is None:
            self.fix_start = start
        self.edits.append(edit)
        self.stop = max(self.stop, stop)


def mark_diagnostics(marks: Marks, lines: Lines, found: Sequence[Diagnostic], rows: Grammar) -> None:
    """Fold repeats, keep other adapters out, and rank messages. `rows` vouches for any line of a diagnostic."""
    firsts: dict[tuple[str, ...], Diagnostic] = {}
    causes = {one: firsts.setdefault((one.severity, *one.dedup_key), one) for one in found}
    for (place, _), one in {(one.place, causes[one]): one for one in reversed(found)}.items():
        marks.register_name(place, one.start)
    marks.problems += (_problem(one, causes[one]) for one in found)
    folder = _Folder(marks, lines, causes, rows)
    folder.fold_copies(found)
    folder.fold_repeats(found)
    for one in found:
        marks.claim(one.start, one.stop)
        if causes[one] is one:
            marks.rank(Tier.MESSAGE if one.severity == "error" else Tier.WARNING, one.headline)
        if one.severity == "error" and _names_file(one.place):
            marks.quote(one.place_line, one.place)


def _problem(one: Diagnostic, cause: Diagnostic) -> Problem:
    span, place = range(one.start, one.stop), (one.place_line, one.place) if one.place else None
    message = "\n".join(filter(None, (one.dedup_key[0], *one.explanation.values())))
    told = sorted({*one.headline, *one.explanation})
    problem = Problem(one.severity, span, message, told, code=one.code, file=one.path, raised_at=place)
    problem.listed_at = None if one is cause else cause.stop - 1
    return problem


def rank_summary(marks: Marks, lines: Lines, rows: Callable[[str], object]) -> list[int]:
    """Rank the tool's totals, and return their lines."""
    found = [index for index, line in enumerate(lines) if line and rows(line)]
    for index in found:
        marks.rank(Tier.SUMMARY, (index,))
    return found


class _Folder:
    def __init__(self, marks: Marks, lines: Lines, causes: dict[Diagnostic, Diagnostic], rows: Grammar) -> None:
        self.marks = marks
        self.lines = lines
        self.causes = causes
        self.rows = rows
        # A place that a marker lists is as much that diagnostic's as one that is shown.
        self.uses_of_place = Counter(place for place, _ in {(one.place, cause) for one, cause in causes.items()})
        self.last_under = {one.heading: one for one in causes}
        self.repeats_of = Counter(cause for one, cause in causes.items() if one is not cause)
        self.repeats_in_file = Counter((cause, one.path) for one, cause in causes.items() if one is not cause)
        self.with_varied_fixes = {cause for one, cause in causes.items() if one.edits != cause.edits}
        self.copies: set[Diagnostic] = set()
        self.shown_notes: dict[str, tuple[int, Diagnostic]] = {}

    def fold_copies(self, found: Sequence[Diagnostic]) -> None:
        """Fold exact copies of the diagnostic just above. Where that one folds as a repeat, its marker covers them."""
        for previous, one in pairwise(found):
            if (
                self.causes[one] is self.causes[previous]
                and self._is_copy(one, previous)
                and self._touch(previous, one)
            ):
                self.marks.repeat(one.start, one.stop, previous.start, "more identical diagnostics", count=1)
                if self.causes[previous] is previous or previous in self.copies:
                    self.copies.add(one)

    def fold_repeats(self, found: Sequence[Diagnostic]) -> None:
        for run in self._runs([one for one in found if one not in self.copies]):
            if not self._is_repeat(run[0]):
                self._show(run[0])
                continue
            for part in self._around_a_needed_heading(run):
                if not self._fold_run(part):
                    for one in part:
                        self._show(one)

    def _is_repeat(self, one: Diagnostic) -> bool:
        is_listable = len(one.listed_file) + len(one.numbers) < LONGEST_LISTED_PLACE
        return is_listable and self.causes[one] is not one

    def _is_copy(self, one: Diagnostic, other: Diagnostic) -> bool:
        return self.lines[one.start : one.stop] == self.lines[other.start : other.stop]

    def _touch(self, earlier: Diagnostic, later: Diagnostic) -> bool:
        return all_blank(self.lines, earlier.stop, later.start)

    def _end_of_repeat(self, one: Diagnostic) -> int:
        if one.fix_start is not None and self.causes[one] in self.with_varied_fixes:
            return one.fix_start
        return one.stop

    def _continues_run(self, last: Diagnostic, one: Diagnostic) -> bool:
        """A fix that stays must follow a marker that names its place alone."""
        folds_whole = (self._is_repeat(it) and self._end_of_repeat(it) == it.stop for it in (last, one))
        return all(folds_whole) and self._touch(last, one)

    def _runs(self, found: Sequence[Diagnostic]) -> Iterator[list[Diagnostic]]:
        """Each first diagnostic alone, and repeats together while only blank lines part them."""
        run: list[Diagnostic] = []
        for one in found:
            if run and not self._continues_run(run[-1], one):
                yield run
                run = []
            run.append(one)
        if run:
            yield run

    def _around_a_needed_heading(self, run: Sequence[Diagnostic]) -> list[Sequence[Diagnostic]]:
        """A function's heading stays unless all that is under it folds with it."""
        last = run[-1]
        if last.heading is None or (self.last_under[last.heading] is last and self._end_of_repeat(last) == last.stop):
            return [run]
        position = next(position for position, one in enumerate(run) if one.heading == last.heading)
        run[position].start = max(run[position].start, last.heading + 1)
        return [part for part in (run[:position], run[position:]) if part]

    def _fold_run(self, run: Sequence[Diagnostic]) -> bool:
        start, stop = run[0].start, self._end_of_repeat(run[-1])
        is_whole = stop == run[-1].stop
        label = _LISTED if is_whole else _above_its_fix(run[0])
        cause = self.causes[run[0]]
        # Right under their first, repeats need no marker but their list.
        is_the_list = is_whole and self._touch(cause, run[0]) and all(self.causes[one] is cause for one in run)
        in_lists = sum(map(self._length_in_its_list, run))
        if not marker_pays(self.lines, start, stop, "" if is_the_list else label, in_lists):
            return False
        for piece in _pieces(run):
            causes = dict.fromkeys(self.causes[one] for one in piece)
            anchors = (line for cause in causes for line in cause.headline)
            end = self._end_of_repeat(piece[-1])
            self.marks.listed(piece[0].start, end, label, self.rows, anchors, len(piece) if is_whole else 0)
        return True

    def _length_in_its_list(self, one: Diagnostic) -> float:
        """Its numbers, and its share of the file's name and of the marker that lists them."""
        cause = self.causes[one]
        shares = len(one.listed_file) / self.repeats_in_file[cause, one.path] + _AROUND_A_LIST / self.repeats_of[cause]
        return len(one.numbers) + shares

    def _show(self, one: Diagnostic) -> None:
        """Keep a diagnostic, less its asides and the notes that were already shown."""
        for start, stop, label, count in one.asides:
            self.marks.context(start, stop, label, self.rows, one.headline, count)
        for start, stop, text in one.notes:
            shown, teller = self.shown_notes.setdefault(text, (start, one))
            if shown == start or self.uses_of_place[teller.place] > 1 or not _names_file(teller.place):
                continue
            label = f"same note as {teller.place}"
            if self.lines[start:stop] == self.lines[shown : shown + stop - start]:
                self.marks.repeat(start, stop, shown, label, refers_to=teller.place)
            else:
                self.marks.context(start, stop, label, self.rows, (shown, *one.headline), refers_to=teller.place)


def _pieces(run: Sequence[Diagnostic]) -> Iterator[Sequence[Diagnostic]]:
    """Those under one heading are not parted."""
    start = 0
    for position, one in enumerate(run):
        if position - start >= _MOST_IN_A_FOLD and (one.heading is None or one.heading != run[position - 1].heading):
            yield run[start:position]
            start = position
    yield run[start:]


def _above_its_fix(one: Diagnostic) -> str:
    message = one.dedup_key[0]
    is_quotable = len(message) <= _LONGEST_QUOTE and not _READS_AS_A_RANGE.search(message)
    what = one.code or (f'"{message}"' if is_quotable else one.severity)
    return f"{what} again at {one.place}"


def _names_file(place: str) -> bool:
    return bool(place.strip("0123456789:"))
