"""pytest's FAILURES and ERRORS sections, and the rows that give each failure its whole name."""

from __future__ import annotations

import re
from collections.abc import Iterator

from fonn.adapters import pytest_traceback, python_frames
from fonn.adapters.failures import Failure, Role, mark_failures
from fonn.adapters.marks import Lines, Marks, Tier
from fonn.adapters.pytest_sections import Section, Sign, sign_of, title
from fonn.adapters.rows import is_blank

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
        self._unnamed: dict[tuple[bool, str], list[Failure]] = {}

    def __bool__(self) -> bool:
        return bool(self._failures)

    def read(self, section: Section) -> None:
        headers = [index for index, sign in section.marks if sign is Sign.HEADER]
        self._read_headless(section.start, headers[0] if headers else section.stop)
        outputs: dict[int, list[int]] = {}
        header = -1
        for index, sign in section.marks:
            self._marks.padding(index, index + 1)
            if sign is Sign.HEADER:
                header = index
            else:
                outputs.setdefault(header, []).append(index)
        for start, stop in zip(headers, [*headers[1:], section.stop], strict=False):
            self._read_failure(start, stop, outputs.get(start, []))

    def _read_headless(self, start: int, stop: int) -> None:
        """`--tb=line` prints no headers, and `tail` may have cut one off."""
        lines = self._lines
        seen = set()
        for index in range(start, stop):
            line = lines[index]
            if pytest_traceback.is_separator(line):
                self._marks.padding(index, index + 1)
            elif line not in seen and (_PLACE.match(line) or line.startswith("E   ")):
                seen.add(line)
                if not line.startswith("E") or not lines[index - 1].startswith("E "):
                    self._marks.rank(Tier.MESSAGE, (index,))
        if any(sign_of(lines[index]) is Sign.CAPTURED for index in range(start, stop)):
            self._marks.claim(start, stop)

    def _read_failure(self, start: int, stop: int, outputs: list[int]) -> None:
        lines = self._lines
        heading = title(lines[start])
        name = next((heading.removeprefix(lead) for lead in _ERROR_TITLES if heading.startswith(lead)), heading)
        failure = Failure(name, start, stop)
        body, end = start + 1, outputs[0] if outputs else stop
        if body < end and _WORKER.fullmatch(lines[body]):
            self._marks.context(body, body + 1, "worker", _WORKER.fullmatch, (start,))
            body += 1
        self._read_report(failure, body, end)
        for first, last in zip(outputs, [*outputs[1:], stop], strict=False):
            failure.add(Role.OUTPUT, first, last)
        self._failures.append(failure)
        self._unnamed.setdefault((name != heading, name.removeprefix("[doctest] ")), []).append(failure)

    def _read_report(self, failure: Failure, start: int, stop: int) -> None:
        marks, lines = self._marks, self._lines
        chain = pytest_traceback.read_chain(lines, start, stop)
        if chain:
            pytest_traceback.describe(failure, lines, chain, start)
            message = "\n".join(lines[index] for index in chain[-1][-1].message)
            pytest_traceback.fold_context(marks, lines, chain, is_repeat=message in self._messages)
            self._messages.add(message)
            for index in range(start, stop):
                if pytest_traceback.is_separator(lines[index]):
                    marks.padding(index, index + 1)
        elif found := list(python_frames.tracebacks(lines, start, stop)):
            python_frames.describe(failure, lines, found, stop)
            for traceback in found:
                python_frames.fold_frames(marks, lines, traceback)
        else:
            _describe_plain(failure, lines, start, stop)

    def name(self, rows: list[tuple[int, str, str]]) -> set[str]:
        """Give failures their ids from rows of (line, outcome, text that starts with an id), and return the ids.

        A header has only the test's own name, so tests of one name are matched from the end, where `tail` cuts least.
        """
        ids = set()
        for line, outcome, text in reversed(rows):
            subtest = outcome.removeprefix("SUBFAILED").strip() if outcome.startswith("SUB") else ""
            for test_id in _possible_ids(text):
                waiting = self._unnamed.get((outcome == "ERROR", f"{_heading(test_id)} {subtest}".removesuffix(" ")))
                if waiting:
                    waiting.pop().names.append((line, f"{outcome} {test_id}" if subtest else test_id))
                    break
            else:
                test_id = text if "[" in text.partition(" - ")[0] else text.partition(" - ")[0]
                self._marks.quote(line, f"{outcome} {test_id}" if subtest else test_id)
            ids.add(test_id)
        return ids

    def mark(self) -> None:
        for failure in self._failures:
            failure.names = failure.names or [(failure.start, failure.label)]
        mark_failures(self._marks, self._lines, self._failures)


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


def _heading(test_id: str) -> str:
    """How a header spells `path::Class::test[parameters]`."""
    path, _, inside = test_id.partition("::")
    name, bracket, parameters = inside.partition("[")
    return name.replace("::()", "").replace("::", ".") + bracket + parameters if inside else path
