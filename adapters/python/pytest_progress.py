"""The rows that pytest prints while tests run."""

from __future__ import annotations

import re
from collections.abc import Container, Mapping
from itertools import islice

from fonn.adapters.marks import Lines, Marks, Tier
from fonn.adapters.python.pytest_sections import Section, title
from fonn.adapters.python.python_rows import FEW_FAILURES, LAST_ROWS, fold_chosen

_ID = r"(?=[^\s:.]*+\.)[^\s:]++::[^\s\[]++(?:\[.*\])?"
_DONE = r"\[ *\d+(?:%|/\d+)\]"
_OUTCOME = r"PASSED|FAILED|ERROR|SKIPPED|XFAIL|xfail|XPASS|RERUN"
_RESULT = re.compile(
    rf"(?P<id>{_ID})(?: <- \S+)? (?P<outcome>{_OUTCOME})(?: \(.{{0,500}}\))?(?: *+(?:{_DONE}|[\d.]+[mu]?s))? *+"
)
_WORKER_RESULT = re.compile(rf"\[gw\d+\](?: {_DONE})? (?P<outcome>{_OUTCOME}) (?P<id>{_ID})(?: <- \S+)? *")
_STARTED = re.compile(rf"({_ID})(?: <- \S+)? ")
_SUBTEST_PASSED = re.compile(rf"(?:\[gw\d+\] {_DONE} |[^\s:]+::.{{1,500}}? )SUBPASS(?:ED)?[(\[ ](?!.*(?:FAIL|ERROR)).*")
_LETTERS = re.compile(rf"(?:(\S+\.\w+) )?([.sxXFEuy,R-]++)( *+{_DONE})?")


def _result(line: str) -> re.Match[str] | None:
    return _WORKER_RESULT.fullmatch(line) or _RESULT.fullmatch(line) if "::" in line else None


class Progress:
    """One run's rows."""

    def __init__(self, lines: Lines, section: Section) -> None:
        self._lines = lines
        self._span = range(section.start, section.stop)
        self._results = {index: result for index in self._span if (result := _result(lines[index]))}

    def failing(self) -> list[tuple[int, str, str]]:
        """The line, outcome and id of each row that reports a failure."""
        found = ((index, result["outcome"], result["id"]) for index, result in self._results.items())
        return [row for row in found if row[1] in ("FAILED", "ERROR")]

    def mark(self, marks: Marks, failed: Container[str], *, finished: bool, failures_named: bool) -> None:
        """Fold passing rows. A run that never `finished` keeps its last ones, which show how far it got."""
        passed = {
            index
            for index, result in self._results.items()
            if result["outcome"] == "PASSED" and result["id"] not in failed
        }
        verbose = passed | self._started_and_ended() | self._subtests()
        letters = self._letters(".sxuy,-FE" if failures_named else ".sx,-" if finished else ".")
        if not finished:
            last = self._last_rows(verbose | letters)
            verbose, letters = verbose - last, letters - last
            marks.rank(Tier.SUMMARY, sorted(last | self._never_ended()))
        fold_chosen(marks, self._lines, verbose, "PASSED rows", passed)
        fold_chosen(marks, self._lines, letters, "progress")
        self._shrink(marks, verbose)

    def fold_failing(self, marks: Marks, listed: Mapping[str, int]) -> None:
        """Many rows of failures fold too, when the summary has them `listed` by id on a line of its own."""
        rows = [(index, outcome, listed[test_id]) for index, outcome, test_id in self.failing() if test_id in listed]
        if len(rows) > FEW_FAILURES:
            for index, outcome, anchor in rows:
                marks.context(index, index + 1, f"{outcome} rows", _result, (anchor,), 1)

    def _started_and_ended(self) -> set[int]:
        """Rows that only announce a test, whose result has a row of its own."""
        ended = {result["id"] for result in self._results.values()}
        found = set()
        for index in self._span:
            line = self._lines[index]
            started = line.endswith(" ") and index not in self._results and _STARTED.fullmatch(line)
            if started and started[1] in ended and self._is_row(index + 1):
                found.add(index)
        return found

    def _never_ended(self) -> set[int]:
        """The row of the test that was running."""
        named = (index for index in reversed(self._span) if re.match(_ID, self._lines[index]))
        return set(islice(named, 1)) if self._results else set()

    def _is_row(self, index: int) -> bool:
        """An announcement that is followed by a test's own output says whose output that is."""
        line = self._lines[index] if index in self._span else ""
        return index in self._results or _STARTED.fullmatch(line) is not None or "SUBPASS" in line

    def _subtests(self) -> set[int]:
        lines = self._lines
        return {index for index in self._span if "SUBPASS" in lines[index] and _SUBTEST_PASSED.fullmatch(lines[index])}

    def _letters(self, allowed: str) -> set[int]:
        """Rows with a letter per test. Without a percentage or a file, dots may be anyone's."""
        found = set()
        for index in self._span:
            line = self._lines[index]
            row = (line.endswith("]") or ".py " in line) and _LETTERS.fullmatch(line)
            if row and (row[3] or row[1]) and not row[2].strip(allowed):
                found.add(index)
        return found

    def _last_rows(self, rows: set[int]) -> set[int]:
        return set(sorted(rows | self._results.keys())[-LAST_ROWS:])

    def _shrink(self, marks: Marks, folded: set[int]) -> None:
        for index in self._span:
            line = self._lines[index]
            if index in self._results and index not in folded:
                text = line.rpartition(" [")[0].rstrip() if line.endswith("]") else line
                marks.padding(index, index + 1, gaps="   " not in text and "...." not in text)
            elif line.startswith("-") and title(line).startswith("live log "):
                marks.padding(index, index + 1)
