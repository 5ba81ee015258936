"""What the adapters found besides folds, from all streams and in the original's line numbers."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from fonn.adapters.marks import Marks, Quote, Tier
from fonn.adapters.problem import Location, Problem
from fonn.engine.ledger import Ledger
from fonn.engine.streams.stream import Stream


class Findings:
    """An adapter has no say over lines inside another's claim, such as a run that a failure quotes."""

    def __init__(self, streams: Sequence[Stream], ledger: Ledger) -> None:
        self._streams = streams
        self._ledger = ledger

    def problems(self) -> list[Problem]:
        """Every failure and diagnostic, repeats included, in order."""
        found = [
            _renumbered(problem, stream)
            for stream, marks in self._all_marks()
            for problem in marks.problems
            if self._has_a_say(stream, marks, problem.span[0])
        ]
        return sorted(found, key=lambda problem: problem.span[0])

    def has_problems(self) -> bool:
        return any(marks.problems for _, marks in self._all_marks())

    def lines_claimed_by(self, adapter: str) -> Iterator[int]:
        for stream, marks in self._all_marks():
            for start, stop in marks.claims if marks.adapter == adapter else ():
                if self._has_a_say(stream, marks, start):
                    yield from stream.numbers_at(range(start, stop))

    def ranks(self) -> Iterator[tuple[Tier, Sequence[int]]]:
        for stream, marks in self._all_marks():
            for tier, unit in marks.ranks:
                if unit and self._has_a_say(stream, marks, unit[0]):
                    yield tier, stream.numbers_at(unit)

    def quotes(self) -> Iterator[Quote]:
        for stream, marks in self._all_marks():
            for quote in marks.quotes:
                if self._has_a_say(stream, marks, quote.line):
                    yield Quote(stream.numbers[quote.line], quote.text)

    def totals(self) -> Iterator[tuple[int, int, tuple[str, ...]]]:
        """The line, count and kinds of each total that a tool states."""
        for stream, marks in self._all_marks():
            for line, count, kinds in marks.totals:
                if self._has_a_say(stream, marks, line):
                    yield stream.numbers[line], count, kinds

    def paddings(self) -> Iterator[tuple[int, bool]]:
        """Each line whose padding may shrink, and whether that between its columns may too."""
        for stream, marks in self._all_marks():
            for start, stop, gaps in marks.padded:
                numbers = stream.numbers_at(range(start, stop))
                if all(self._ledger.gives_a_say(number, marks) for number in numbers):
                    yield from ((number, gaps) for number in numbers)

    def _all_marks(self) -> Iterator[tuple[Stream, Marks]]:
        return ((stream, marks) for stream in self._streams for marks in stream.marks)

    def _has_a_say(self, stream: Stream, marks: Marks, position: int) -> bool:
        return 0 <= position < len(stream.lines) and self._ledger.gives_a_say(stream.numbers[position], marks)


def _renumbered(problem: Problem, stream: Stream) -> Problem:
    def moved(location: Location | None) -> Location | None:
        return None if location is None else (stream.numbers[location[0]], location[1])

    return Problem(
        problem.kind,
        stream.numbers_at(problem.span),
        problem.message,
        stream.numbers_at(problem.message_lines),
        cause_lines=stream.numbers_at(problem.cause_lines),
        name=problem.name,
        code=problem.code,
        file=problem.file,
        subject=problem.subject,
        raised_at=moved(problem.raised_at),
        test_place=moved(problem.test_place),
        listed_at=None if problem.listed_at is None else stream.numbers[problem.listed_at],
        particulars=problem.particulars,
    )
