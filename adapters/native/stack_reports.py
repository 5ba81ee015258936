"""What the sanitizers and Valgrind share: a report has stacks, and belongs to its first frame in the project."""

from __future__ import annotations

import posixpath
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby

from fonn.adapters.grammar import Grammar
from fonn.adapters.marks import Lines, Marks, Tier
from fonn.adapters.native.stacks import StackFrame, fold_stack, site_of
from fonn.adapters.problem import ERROR, VIA, Location, Problem, file_of
from fonn.adapters.shared.layout import all_blank
from fonn.adapters.shared.restating import outline, values_in
from fonn.adapters.shared.trouble import report_in
from fonn.adapters.shared.worth import LONGEST_LABEL, in_pieces

# A report that came by a longer way of its own is easier to read whole.
_MOST_NEW_CALLERS = 6
_MOST_TELLING_CALLERS = 2


class Report:
    def __init__(self, head: int, message: str, process: str) -> None:
        self.start = head
        self.stop = head + 1
        self.appendix_stop = 0
        """The end of the lines after it that are part of its problem, but that a table folds."""
        self.head = head
        self.told = {head: message}
        """The lines that say what kind of error it is, each with the part that holds no address or process id."""
        self.process = process
        self.kind = ERROR
        """Empty if it is no problem of its own."""
        self.remark = ""
        """What a marker says of it besides its values and callers, such as its thread."""
        self.subject = ""
        """The memory that it is about, in the tool's words: a variable, a place in a block, the bytes that leaked."""
        self.own_place = ""
        """A place that its first line gives."""
        self.stacks: list[list[StackFrame]] = []
        self.texts: dict[int, str] = {}
        """Its other lines after the first."""

    def add_frame(self, frame: StackFrame) -> None:
        if not self.stacks or self.stacks[-1][-1].line != frame.line - 1:
            self.stacks.append([])
        self.stacks[-1].append(frame)
        self.stop = frame.line + 1

    def add_text(self, line: int, text: str) -> None:
        self.texts[line] = text
        self.stop = line + 1

    @property
    def place(self) -> Location | None:
        if self.own_place or not self.stacks:
            return (self.head, self.own_place) if self.own_place else None
        _, frame = site_of(self.stacks[0])
        return frame.line, frame.place

    def callers(self) -> list[str]:
        frames = (frame for stack in self.stacks for frame in stack if not frame.is_library)
        return [posixpath.normpath(frame.place) for frame in frames]

    def key(self) -> tuple[str, ...]:
        """Reports with one key differ only in numbers, and in the ways by which their places were reached."""
        sites = (f"{called.function} {posixpath.normpath(own.place)}" for called, own in map(site_of, self.stacks))
        return (self.told[self.head], self.own_place, *sites, *map(outline, self.texts.values()))


class _Repeat:
    def __init__(self, report: Report, first: Report, new_callers: Sequence[str], lines: Lines) -> None:
        self.report = report
        self.first = first
        pairs = zip((report.head, *report.texts), (first.head, *first.texts), strict=True)
        changed = (values_in(lines[line], lines[earlier]) for line, earlier in pairs)
        values = ", ".join(dict.fromkeys(filter(None, (report.remark, *changed))))
        self.news = _with_callers(values, [_beside(first, place) for place in new_callers])


def _beside(report: Report, place: str) -> str:
    """A marker has the report's place, and so its folder."""
    folder = posixpath.dirname(report.place[1] if report.place else "")
    return posixpath.normpath(place).removeprefix(f"{posixpath.normpath(folder)}/")


def _with_callers(text: str, callers: Sequence[str]) -> str:
    return f"{text} {VIA}{' < '.join(callers)}".lstrip() if callers else text


def mark_reports(marks: Marks, lines: Lines, reports: Sequence[Report], frames: Grammar, rows: Grammar) -> None:
    """Show the first of each kind at each place. A repeat's marker gives the values and the callers that are new.

    `frames` vouches for the lines that say nothing more, and `rows` tells the tool's lines from the program's.
    """
    particulars = dict(_particulars(reports))
    marks.folds_in_claims = True
    repeats = []
    firsts: dict[tuple[str, ...], Report] = {}
    known_callers: dict[Report, set[str]] = {}
    for report in reports:
        first = firsts.setdefault(report.key(), report)
        known = known_callers.setdefault(first, set())
        new_callers = [place for place in dict.fromkeys(report.callers()) if place not in known]
        known.update(new_callers)
        if report is not first and len(new_callers) <= _MOST_NEW_CALLERS:
            repeats.append(_Repeat(report, first, new_callers, lines))
        else:
            for stack in report.stacks:
                fold_stack(marks, stack, frames)
        _describe(marks, report, report is first, particulars.get(report, ""))
    _Folder(marks, lines, frames, rows, list(firsts.values())).fold(repeats)


def _particulars(reports: Sequence[Report]) -> Iterator[tuple[Report, str]]:
    """Several bugs may meet in one helper. What each is about, and its nearest callers, where not all share them."""
    families: dict[tuple[str, str], list[Report]] = {}
    for report in reports:
        if report.kind and report.place:
            families.setdefault((outline(report.told[report.head]), report.place[1]), []).append(report)
    for family in families.values():
        shared = set.intersection(*(set(report.callers()) for report in family))
        has_one_subject = len({report.subject for report in family}) == 1
        for report in family:
            callers = list(dict.fromkeys(_nearest_callers(report, shared)))[:_MOST_TELLING_CALLERS]
            yield report, _with_callers("" if has_one_subject else report.subject, callers)


def _nearest_callers(report: Report, shared: set[str]) -> Iterator[str]:
    for stack in report.stacks:
        own = (frame for frame in stack if not frame.is_library and posixpath.normpath(frame.place) not in shared)
        if frame := next(own, None):
            name = frame.function.partition("(")[0]
            yield frame.place if frame.place == frame.function else f"{name} {_beside(report, frame.place)}".lstrip()


def _describe(marks: Marks, report: Report, is_first: bool, particulars: str) -> None:
    marks.claim(report.start, report.stop)
    if not report.kind:
        return
    span = range(report.start, max(report.stop, report.appendix_stop))
    place, message = report.place, "\n".join(report.told.values())
    file = file_of(place[1]) if place else ""
    marks.problems.append(
        Problem(report.kind, span, message, list(report.told), file=file, raised_at=place, particulars=particulars)
    )
    if is_first:
        marks.rank(Tier.MESSAGE if report.kind == ERROR else Tier.WARNING, _headline(report))


def _headline(report: Report) -> list[int]:
    return sorted({*report.told, report.place[0] if report.place else report.head})


class _Folder:
    def __init__(self, marks: Marks, lines: Lines, frames: Grammar, rows: Grammar, firsts: Sequence[Report]) -> None:
        self._marks = marks
        self._lines = lines
        self._frames = frames
        self._rows = rows
        self._names = dict(zip(firsts, _names(firsts), strict=True))
        self._processes = {(first, first.process) for first in firsts}

    def fold(self, repeats: Sequence[_Repeat]) -> None:
        """Those that fold whole and follow each other share a marker."""
        runs: list[list[_Repeat]] = []
        for repeat in repeats:
            if staying := self._staying(repeat):
                self._fold_around(repeat, staying)
            elif runs and all_blank(self._lines, runs[-1][-1].report.stop, repeat.report.start):
                runs[-1].append(repeat)
            else:
                runs.append([repeat])
        for run in runs:
            for piece, label in in_pieces(run, self._label):
                self._hide(piece[0].report.start, piece[-1].report.stop, label, piece)

    def _staying(self, repeat: _Repeat) -> set[int]:
        """Lines that are not the tool's, and the message where it differs or may be that of another test."""
        lines, report, first = self._lines, repeat.report, repeat.first
        span = range(report.start, report.stop)
        staying = {line for line in span if lines[line].strip() and not self._rows(lines[line])}
        is_new_process = (first, report.process) not in self._processes
        self._processes.add((first, report.process))
        if is_new_process or self._message(report) != self._message(first):
            staying.update(range(report.start, max(report.told) + 1))
        return staying

    def _message(self, report: Report) -> list[str]:
        """The guard hides a line that reports trouble only if another has the very same report."""
        return [report_in(self._lines[report.head]), *report.told.values()]

    def _fold_around(self, repeat: _Repeat, staying: set[int]) -> None:
        label = f"as in {self._names[repeat.first]}" + (f" ({repeat.news})" if repeat.news else "")
        for stays, some in groupby(range(repeat.report.start, repeat.report.stop), staying.__contains__):
            if not stays:
                span = list(some)
                self._hide(span[0], span[-1] + 1, label, [repeat])

    def _hide(self, start: int, stop: int, label: str, repeats: Sequence[_Repeat]) -> None:
        if len(label) <= LONGEST_LABEL:
            anchors = {line for repeat in repeats for line in (*_headline(repeat.first), *repeat.first.texts)}
            self._marks.restated(start, stop, label, self._frames, sorted(anchors))

    def _label(self, repeats: Sequence[_Repeat]) -> str:
        news_by_first: dict[Report, Counter[str]] = {}
        for repeat in repeats:
            news_by_first.setdefault(repeat.first, Counter())[repeat.news] += 1
        parts = []
        for first, news in news_by_first.items():
            entries = [text if count == 1 else f"{count}× {text}" for text, count in news.items() if text]
            listed = f" ({' | '.join(entries)})" if entries else ""
            parts.append(f"{news.total()} more like {self._names[first]}{listed}")
        return "; ".join(parts)


def _names(firsts: Sequence[Report]) -> Iterator[str]:
    names = [f'"{first.told[first.head]}"' + (f" at {first.place[1]}" if first.place else "") for first in firsts]
    uses, so_far = Counter(names), Counter[str]()
    for name in names:
        so_far[name] += 1
        yield name if uses[name] == 1 else f"{name} (variant {so_far[name]})"
