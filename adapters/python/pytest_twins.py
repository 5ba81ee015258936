"""pytest's failures that add only a name and a place to an earlier one. A run of them becomes one marker."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from fonn.adapters.marks import Lines, Marks
from fonn.adapters.shared.failures import Failure, Role, without_addresses
from fonn.adapters.shared.rows import is_blank

# So many failures with one headline show their test's own source, before a place stands for it.
_EXAMPLES = 3
_LONGEST_ARGUMENTS = 300
_NO_VALUE = re.compile(r"\b\w++ = <[\w.]++ (?:object|testMethod=\w++)>(?:, )?|^(?:tmp_path|tmpdir) = \w+\('[^']*'\)$")
_PLAIN_VALUE = re.compile(r"(?:^|(?<=, ))\w++ = (?:'([^'\\]*+)'|([\w.-]++))(?:, |$)")


class TitledFailure(Failure):
    """A failure under a header of its own."""

    def __init__(self, name: str, start: int, stop: int, phase: str) -> None:
        super().__init__(name, start, stop)
        self.phase = phase
        """What the header says besides the name, such as "ERROR at setup of"."""
        self.body = start + 1
        """Its first line after pytest's own notes."""
        self.arguments = range(0)
        self.call: set[int] = set()
        """The lines of the test's own frame that say how it got to the error, and not what the error is."""


def fold_twins(marks: Marks, lines: Lines, failures: Sequence[TitledFailure]) -> None:
    """Call this before `mark_failures`, which then offers no later failure a copy of what is hidden here."""
    for original, twins in _runs(lines, failures):
        first, last = twins[0], twins[-1]
        start, label = first.start + 1, f"same failure as {original.label}"
        if len(twins) > 1:
            names = " | ".join(_names(original, twins))
            start, label = first.start, f"{len(twins)} more fail as {original.label}: {names}"
        elif first.place[1] != original.place[1]:
            label = f"same error as {original.label}, from {first.place[1]}"
        rows = frozenset(lines[start : last.stop]).__contains__
        marks.context(start, last.stop, label, rows, (original.start,))
        for twin in twins:
            twin.parts = [part for part in twin.parts if part.role is Role.MESSAGE]


def _runs(lines: Lines, failures: Sequence[TitledFailure]) -> list[tuple[TitledFailure, list[TitledFailure]]]:
    originals: dict[tuple[str, ...], TitledFailure] = {}
    at_place: dict[tuple[TitledFailure, str], TitledFailure] = {}
    uses: Counter[tuple[str, ...]] = Counter()
    runs: list[tuple[TitledFailure, list[TitledFailure]]] = []
    for failure in failures:
        headline = tuple(lines[index] for index in failure.headline)
        uses[headline] += 1
        original = originals.setdefault((failure.phase, *headline, *_substance(lines, failure)), failure)
        if uses[headline] <= _EXAMPLES or original is failure:
            original = at_place.setdefault((original, failure.place[1]), failure)
        if original is failure or not headline:
            continue
        if runs and runs[-1][0] is original and runs[-1][1][-1].stop == failure.start:
            runs[-1][1].append(failure)
        else:
            runs.append((original, [failure]))
    return runs


def _substance(lines: Lines, failure: TitledFailure) -> Iterator[str]:
    """What must be equal for one failure to stand for another. Addresses count only in what a test printed."""
    printed = next((part.start for part in failure.parts if part.role is Role.OUTPUT), failure.stop)
    for index in range(failure.body, printed):
        text = "" if index in failure.call else without_addresses(lines[index])
        text = _unsaid_arguments(text, lines[failure.start]) if index in failure.arguments else text
        if not is_blank(text):
            yield text
    yield from lines[printed : failure.stop]


def _unsaid_arguments(row: str, header: str) -> str:
    """A row of arguments, less those that show no value and those that the test's name spells out."""
    parameters = f"-{header.partition('[')[2].rpartition(']')[0]}-"

    def unsaid(argument: re.Match[str]) -> str:
        return "" if "[" in header and f"-{argument[1] or argument[2] or ''}-" in parameters else argument[0]

    return _PLAIN_VALUE.sub(unsaid, _NO_VALUE.sub("", row)) if len(row) < _LONGEST_ARGUMENTS else row


def _names(original: TitledFailure, twins: Sequence[TitledFailure]) -> Iterator[str]:
    """A further case of one test goes by its parameters, if a row elsewhere has its whole name."""
    before = original
    for twin in twins:
        test, bracket, parameters = twin.label.partition("[")
        is_listed = twin.names[0][0] != twin.start
        is_case = bracket and is_listed and before.label.startswith(test + bracket)
        name = bracket + parameters if is_case else twin.label
        yield name if twin.place[1] == before.place[1] else f"{name} at {twin.place[1]}"
        before = twin
