"""pytest's FAILURES and ERRORS sections, and the rows that give each failure its whole name."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from fonn.adapters.grammar import Grammar
from fonn.adapters.marks import Lines, Marks, Tier
from fonn.adapters.problem import ERROR, FAILURE, Problem, failing_row
from fonn.adapters.python import pytest_traceback, python_frames
from fonn.adapters.python.pytest_sections import Section, Sign, sign_of, title
from fonn.adapters.shared.failure_model import wording
from fonn.adapters.shared.failures import Failure, Role, mark_failures
from fonn.adapters.shared.layout import with_text

_WORKER = Grammar(r"\[gw\d+\] \w+ -- Python \d\S* \S+")
_IMPORT_HINT = Grammar(
    r"ImportError while importing test module '.*'\.",
    r"Hint: make sure your test modules/packages have valid Python names\.",
)
_PLACE = r"(\S+:\d+): \S"
_MOST_DASHES = 20
_ERROR_TITLES = ("ERROR at setup of ", "ERROR at teardown of ", "ERROR at call of ", "ERROR collecting ")


class Failures:
    """One run's failures."""

    def __init__(self, marks: Marks, lines: Lines, root: str, *, keeps_frames: bool) -> None:
        self._keeps_frames = keeps_frames
        self._marks = marks
        self._root = root
        self._lines = lines
        self._failures: list[Failure] = []
        self._frames_by_message: dict[str, dict[str, int]] = {}
        self._has_hint = False
        self._has_one_liners = False
        self._first_problem = len(marks.problems)
        self._unmatched: list[Problem] = []
        """With `--tb=line`, the rows of the failing tests, the last first."""
        self._unnamed: dict[tuple[bool, str], list[Failure]] = {}

    def mark(self, reports: list[Section], rows: list[tuple[int, str, str]]) -> dict[str, int]:
        """`rows` have a line, an outcome and a text that starts with a failing test's id. Returns each id's line."""
        for section in reports:
            self._read(section)
        ids = self._name(rows)
        uses = Counter(failure.label for failure in self._failures)
        for failure in self._failures:
            if not failure.names:
                failure.names = [(line, failure.label) for line in failure.header]
            elif uses[failure.label] > 1:
                failure.label = failure.names[0][1]
        mark_failures(self._marks, self._lines, self._failures)
        self._name_one_liners(self._marks.problems[self._first_problem :])
        if not reports:
            # With `--tb=no`, these rows are all that tells one cause from another.
            causes = {text.partition(" - ")[2]: line for line, _, text in reversed(rows) if " - " in text}
            for line in causes.values():
                self._marks.rank(Tier.MESSAGE, (line,))
        return ids

    def _read(self, section: Section) -> None:
        headers = [index for index, sign in section.headers if sign is Sign.HEADER]
        outputs: dict[int | None, list[int]] = {}
        header = None
        for index, sign in section.headers:
            if sign is Sign.HEADER:
                header = index
            else:
                outputs.setdefault(header, []).append(index)
        for index in range(section.start, section.stop):
            if pytest_traceback.is_separator(self._lines[index]):
                self._marks.padding(index, index + 1)
        first = headers[0] if headers else section.stop
        if sign_of(self._lines[section.start]) is section.sign:
            self._failures += _one_liners(self._marks, self._lines, section.start + 1, first)
            self._has_one_liners |= not headers
        elif section.start < first:
            self._read_cut_failure(section.start, first, outputs.get(None, []))
        for start, stop in pairwise([*headers, section.stop]):
            self._read_failure(start, stop, outputs.get(start, []))

    def _read_cut_failure(self, start: int, stop: int, outputs: list[int]) -> None:
        """The end of a failure whose header `tail` cut off. An earlier command's output may come before it."""
        end = outputs[0] if outputs else stop
        chain = pytest_traceback.read_chain(self._lines, start, end)
        if chain:
            start = chain[0][0].start = pytest_traceback.recognised_start(self._lines, chain[0][0])
            failure = Failure("the first failure", start, stop)
            # A row of the summary counts this test.
            failure.header, failure.kind = (), ERROR
            self._read_entries(failure, chain, start)
            self._add(failure, outputs)
        else:
            self._marks.claim(end, stop)

    def _read_failure(self, start: int, stop: int, outputs: list[int]) -> None:
        lines = self._lines
        heading = title(lines[start])
        name = next((heading.removeprefix(lead) for lead in _ERROR_TITLES if heading.startswith(lead)), heading)
        test, bracket, parameters = name.partition("[")
        failure = Failure(name, start, stop, title=name)
        if bracket and test:
            failure.prefix, failure.title = test, bracket + parameters
        if name != heading:
            # A fixture may be in any file. The summary's row gives the test's.
            failure.file = ""
        end = outputs[0] if outputs else stop
        self._read_report(failure, self._after_notes(failure, end), end)
        self._add(failure, outputs)
        self._unnamed.setdefault((name != heading, name.removeprefix("[doctest] ")), []).append(failure)

    def _add(self, failure: Failure, outputs: list[int]) -> None:
        for first, last in pairwise([*outputs, failure.stop]):
            failure.add(Role.OUTPUT, first, last)
        self._failures.append(failure)

    def _after_notes(self, failure: Failure, stop: int) -> int:
        """Fold pytest's own notes under a header, and return where the report starts."""
        marks, lines, start = self._marks, self._lines, failure.start + 1
        if start < stop and lines[start].startswith("[gw") and _WORKER(lines[start]):
            marks.context(start, start + 1, "worker", _WORKER, (failure.start,))
            start += 1
        if (
            start + 2 < stop
            and lines[start].startswith("ImportError")
            and all(map(_IMPORT_HINT, lines[start : start + 2]))
        ):
            if self._has_hint:
                marks.context(start, start + 2, "hint", _IMPORT_HINT, (failure.start,))
            self._has_hint = True
            start += 2
        return start

    def _read_report(self, failure: Failure, start: int, stop: int) -> None:
        marks, lines = self._marks, self._lines
        if chain := pytest_traceback.read_chain(lines, start, stop):
            self._read_entries(failure, chain, start)
            failure.arguments = pytest_traceback.argument_lines(lines, chain)
            failure.call = pytest_traceback.call_lines(lines, chain)
        elif not python_frames.read_failure(marks, lines, failure, start, stop):
            _describe_plain(failure, lines, start, stop)

    def _read_entries(self, failure: Failure, chain: list[list[pytest_traceback.Entry]], start: int) -> None:
        pytest_traceback.describe(failure, self._lines, chain, start)
        message = "\n".join(self._lines[index] for index in chain[-1][-1].message)
        is_repeat = message in self._frames_by_message
        if not self._keeps_frames:
            pytest_traceback.fold_context(self._marks, self._lines, chain, self._root, is_repeat=is_repeat)
        shown = self._frames_by_message.setdefault(message, {})
        pytest_traceback.fold_known_frames(self._marks, self._lines, chain[-1], shown)

    def _name(self, rows: list[tuple[int, str, str]]) -> dict[str, int]:
        """Give failures their ids.

        A header has only the test's own name, so tests of one name are matched from the end, where `tail` cuts least.
        """
        ids = {}
        for line, outcome, text in reversed(rows):
            subtest = outcome.removeprefix("SUBFAILED").strip() if outcome.startswith("SUB") else ""
            for test_id in _possible_ids(text):
                heading = f"{_heading(test_id)} {subtest}".removesuffix(" ")
                # pytest-sugar lists errors as FAILED.
                waiting = self._unnamed.get((outcome == "ERROR", heading)) or self._sugars_errors(heading)
                if waiting:
                    failure = waiting.pop()
                    failure.names.append((line, test_id))
                    failure.file = failure.scope = test_id.partition("::")[0]
                    failure.is_listed = line > failure.start and not subtest
                    self._fold_echo(line, failure)
                    # Under a budget, a marker that has the name with its cause and place says more than the row.
                    self._marks.claim(line, line + 1)
                    break
            else:
                test_id = _longest_id(text)
                message = text.removeprefix(test_id).removeprefix(" - ")
                problems = self._unmatched if outcome != "ERROR" and self._has_one_liners else self._marks.problems
                problems.append(failing_row(line, test_id, message, test_id.partition("::")[0]))
                self._marks.quote(line, f"{outcome} {test_id}" if subtest else test_id)
            ids[test_id] = line
        return ids

    def _name_one_liners(self, problems: list[Problem]) -> None:
        """They come in the order of the rows, but a failure that raised nothing has only its row."""
        waiting = sorted((problem for problem in problems if not problem.name), key=lambda problem: problem.span[0])
        has_each = len(waiting) >= len(self._unmatched)
        for row in self._unmatched:
            if waiting and (has_each or row.message.removesuffix("...") in waiting[-1].message):
                problem = waiting.pop()
                problem.name, problem.file = row.name, row.file
            else:
                self._marks.problems.append(row)

    def _fold_echo(self, row: int, failure: Failure) -> None:
        """With `-vv`, or on CI, a summary row goes on with the whole of a message that was just shown."""
        lines = self._lines
        if row < failure.stop:
            return
        message = sorted(failure.message_lines())
        shown = {text.strip() for index in message for text in (lines[index], lines[index].removeprefix("E "))}
        stop = row + 1
        while stop < len(lines) and lines[stop].strip() in shown and not lines[stop].startswith(("FAILED ", "ERROR ")):
            stop += 1
        self._marks.retold(row + 1, stop, "rest of the message, as in its report", message)

    def _sugars_errors(self, heading: str) -> list[Failure]:
        errors = self._unnamed.get((True, heading), [])
        return errors if errors and self._lines[errors[0].start].startswith("―") else []


def _one_liners(marks: Marks, lines: Lines, start: int, stop: int) -> Iterator[Failure]:
    """`--tb=line` prints no headers. Each failure ends in its place and message, which until pytest 9 is all."""
    seen = set()
    latest = range(0)
    for index in range(start, stop):
        if place := re.match(_PLACE, lines[index]):
            if lines[start : index + 1] == lines[latest.start : latest.stop]:
                marks.repeat(start, index + 1, latest.start, "more identical failures", count=1)
                marks.claim(start, index + 1)
                marks.problems.append(_one_liner(range(start, index + 1), place))
                start = index + 1
                continue
            latest = range(start, index + 1)
            if start < index:
                failure = Failure(place[1].replace("\\", "/").rpartition("/")[2], start, index + 1)
                failure.header, failure.headline = (), (index,)
                failure.raised_at = (index, place[1])
                failure.add(Role.MESSAGE, start, index)
                yield failure
            else:
                marks.problems.append(_one_liner(latest, place))
                if lines[index] not in seen:
                    seen.add(lines[index])
                    marks.rank(Tier.MESSAGE, (index,))
            start = index + 1


def _one_liner(span: range, place: re.Match[str]) -> Problem:
    raised_at = (span[-1], place[1])
    return Problem(FAILURE, span, wording(place.string, raised_at), span[-1:], raised_at=raised_at)


def _describe_plain(failure: Failure, lines: Lines, start: int, stop: int) -> None:
    """A report with no frames: a doctest's, a strict xfail's or a plugin's."""
    text = with_text(lines, start, stop)
    if text and (place := re.match(_PLACE, lines[text[-1]])):
        failure.locations = (text[-1],)
        failure.place = (text[-1], place[1])
    expected = [index for index in text if lines[index].startswith(("Expected", "UNEXPECTED EXCEPTION"))]
    failure.headline = [index for index in text if index >= expected[0]][:4] if expected else text[:1]
    failure.add(Role.MESSAGE, start, stop)


def _possible_ids(text: str) -> Iterator[str]:
    """A summary row is `ID - message`, and both may hold ` - `."""
    pieces = text.split(" - ", _MOST_DASHES)
    for count in range(1, len(pieces) + 1):
        yield " - ".join(pieces[:count])


def _longest_id(text: str) -> str:
    """With no header to tell where parameters end, too much is better than a name that reruns nothing."""
    first, *others = _possible_ids(text)
    return next((later for later in reversed(others) if later.endswith("]")), first) if "[" in first else first


def _heading(test_id: str) -> str:
    """How a header spells `path::Class::test[parameters]`."""
    path, _, inside = test_id.partition("::")
    name, bracket, parameters = inside.partition("[")
    return name.replace("::()", "").replace("::", ".") + bracket + parameters if inside else path
