"""pytest's FAILURES and ERRORS sections, and the rows that give each failure its whole name."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator

from fonn.adapters import pytest_traceback, python_frames
from fonn.adapters.failures import Failure, Role, mark_failures
from fonn.adapters.marks import Lines, Marks, Tier
from fonn.adapters.pytest_sections import Section, Sign, sign_of, title
from fonn.adapters.rows import is_blank
from fonn.adapters.twins import NamedFailure, mark_failures_and_twins

_WORKER = re.compile(r"\[gw\d+\] \w+ -- Python \d\S* \S+")
_PLACE = re.compile(r"(\S+:\d+): \S")
_ERROR_TITLES = ("ERROR at setup of ", "ERROR at teardown of ", "ERROR at call of ", "ERROR collecting ")


class Failures:
    """One run's failures."""

    def __init__(self, marks: Marks, lines: Lines) -> None:
        self._marks = marks
        self._lines = lines
        self._failures: list[Failure] = []
        self._messages: set[str] = set()
        self._has_hint = False
        self._unnamed: dict[tuple[bool, str], list[Failure]] = {}

    def read(self, section: Section) -> None:
        headers = [index for index, sign in section.marks if sign is Sign.HEADER]
        outputs: dict[int, list[int]] = {}
        header = -1
        for index, sign in section.marks:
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
        else:
            self._read_cut_failure(section.start, first, outputs.get(-1, []))
        for start, stop in zip(headers, [*headers[1:], section.stop], strict=False):
            self._read_failure(start, stop, outputs.get(start, []))

    def _read_cut_failure(self, start: int, stop: int, outputs: list[int]) -> None:
        """The end of a failure whose header `tail` cut off. An earlier command's output may come before it."""
        end = outputs[0] if outputs else stop
        chain = pytest_traceback.read_chain(self._lines, start, end)
        if chain:
            start = chain[0][0].start = pytest_traceback.recognised_start(self._lines, chain[0][0])
            failure = Failure("the first failure", start, stop)
            failure.header = ()
            self._read_entries(failure, chain, start)
            self._add(failure, outputs)
        else:
            self._marks.claim(end, stop)

    def _read_failure(self, start: int, stop: int, outputs: list[int]) -> None:
        lines = self._lines
        heading = title(lines[start])
        name = next((heading.removeprefix(lead) for lead in _ERROR_TITLES if heading.startswith(lead)), heading)
        failure = NamedFailure(name, start, stop, name, kind=heading.removesuffix(name))
        body, end = start + 1, outputs[0] if outputs else stop
        if body < end and _WORKER.fullmatch(lines[body]):
            self._marks.context(body, body + 1, "worker", _WORKER.fullmatch, (start,))
            body += 1
        self._read_report(failure, body, end)
        self._add(failure, outputs)
        self._unnamed.setdefault((name != heading, name.removeprefix("[doctest] ")), []).append(failure)

    def _add(self, failure: Failure, outputs: list[int]) -> None:
        for first, last in zip(outputs, [*outputs[1:], failure.stop], strict=False):
            failure.add(Role.OUTPUT, first, last)
        self._failures.append(failure)

    def _read_report(self, failure: Failure, start: int, stop: int) -> None:
        marks, lines = self._marks, self._lines
        if start + 2 < stop and _is_import_hint(lines[start]) and _is_import_hint(lines[start + 1]):
            if self._has_hint:
                marks.context(start, start + 2, "hint", _is_import_hint, (failure.start,))
            self._has_hint = True
            start += 2
        if chain := pytest_traceback.read_chain(lines, start, stop):
            self._read_entries(failure, chain, start)
        elif not python_frames.read_failure(marks, lines, failure, start, stop):
            _describe_plain(failure, lines, start, stop)

    def _read_entries(self, failure: Failure, chain: list[list[pytest_traceback.Entry]], start: int) -> None:
        pytest_traceback.describe(failure, self._lines, chain, start)
        message = "\n".join(self._lines[index] for index in chain[-1][-1].message)
        pytest_traceback.fold_context(self._marks, self._lines, chain, is_repeat=message in self._messages)
        self._messages.add(message)

    def name(self, rows: list[tuple[int, str, str]]) -> dict[str, int]:
        """Give failures their ids from rows of (line, outcome, text that starts with an id), and return each id's line.

        A header has only the test's own name, so tests of one name are matched from the end, where `tail` cuts least.
        """
        ids = {}
        for line, outcome, text in reversed(rows):
            subtest = outcome.removeprefix("SUBFAILED").strip() if outcome.startswith("SUB") else ""
            for test_id in _possible_ids(text):
                waiting = self._unnamed.get((outcome == "ERROR", f"{_heading(test_id)} {subtest}".removesuffix(" ")))
                if waiting:
                    failure = waiting.pop()
                    failure.names.append((line, f"{outcome} {test_id}" if subtest else test_id))
                    self._fold_echo(line, failure)
                    break
            else:
                test_id = _longest_id(text)
                self._marks.quote(line, f"{outcome} {test_id}" if subtest else test_id)
            ids[test_id] = line
        return ids

    def _fold_echo(self, row: int, failure: Failure) -> None:
        """With `-vv`, or on CI, a summary row goes on with the whole of a message that was just shown."""
        lines = self._lines
        if row < failure.stop:
            return
        messages = (lines[part.start : part.stop] for part in failure.parts if part.role is Role.MESSAGE)
        shown = {text.strip() for message in messages for line in message for text in (line, line.removeprefix("E "))}
        stop = row + 1
        while stop < len(lines) and lines[stop].strip() in shown and not lines[stop].startswith(("FAILED ", "ERROR ")):
            stop += 1
        self._marks.context(row + 1, stop, "message as above", lambda line: line.strip() in shown, (row,))

    def mark(self) -> None:
        uses = Counter(failure.label for failure in self._failures)
        for failure in self._failures:
            if not failure.names:
                failure.names = [(line, failure.label) for line in failure.header]
            elif uses[failure.label] > 1:
                failure.label = failure.names[0][1]
        named = [failure for failure in self._failures if isinstance(failure, NamedFailure)]
        if len(named) == len(self._failures):
            mark_failures_and_twins(self._marks, self._lines, named)
        else:
            mark_failures(self._marks, self._lines, self._failures)


def _is_import_hint(line: str) -> bool:
    return line.startswith(("ImportError while importing test module '", "Hint: make sure your test modules"))


def _one_liners(marks: Marks, lines: Lines, start: int, stop: int) -> Iterator[Failure]:
    """`--tb=line` prints no headers. Each failure ends in its place and message, which until pytest 9 is all."""
    seen = set()
    for index in range(start, stop):
        if place := _PLACE.match(lines[index]):
            if start < index:
                failure = Failure(place[1].rpartition("/")[2], start, index + 1)
                failure.header, failure.headline = (), (index,)
                failure.add(Role.MESSAGE, start, index)
                yield failure
            elif lines[index] not in seen:
                seen.add(lines[index])
                marks.rank(Tier.MESSAGE, (index,))
            start = index + 1


def _describe_plain(failure: Failure, lines: Lines, start: int, stop: int) -> None:
    """A report with no frames: a doctest's, a strict xfail's or a plugin's."""
    text = [index for index in range(start, stop) if not is_blank(lines[index])]
    if text and (place := _PLACE.match(lines[text[-1]])):
        failure.locations = (text[-1],)
        failure.place = (text[-1], place[1])
    expected = [index for index in text if lines[index].startswith(("Expected", "UNEXPECTED EXCEPTION"))]
    failure.headline = [index for index in text if index >= expected[0]][:4] if expected else text[:1]
    failure.add(Role.MESSAGE, start, stop)


def _possible_ids(text: str) -> Iterator[str]:
    """A summary row is `ID - message`, and both may hold ` - `."""
    end = -1
    for _ in range(20):
        end = text.find(" - ", end + 1)
        if end < 0:
            break
        yield text[:end]
    yield text


def _longest_id(text: str) -> str:
    """With no header to tell where parameters end, too much is better than a name that reruns nothing."""
    first, *others = _possible_ids(text)
    return next((later for later in reversed(others) if later.endswith("]")), first) if "[" in first else first


def _heading(test_id: str) -> str:
    """How a header spells `path::Class::test[parameters]`."""
    path, _, inside = test_id.partition("::")
    name, bracket, parameters = inside.partition("[")
    return name.replace("::()", "").replace("::", ".") + bracket + parameters if inside else path
