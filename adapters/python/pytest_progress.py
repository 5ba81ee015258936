"""The rows that pytest prints while tests run, and those of pytest-sugar."""

from __future__ import annotations

import re
from collections.abc import Container, Mapping, Sequence
from itertools import accumulate

from fonn.adapters.grammar import Grammar
from fonn.adapters.marks import Lines, Marks, Tier
from fonn.adapters.python.python_rows import FEW_FAILURES, LAST_ROWS, fold_chosen

_ID = r"(?=[^\s:.]*+\.)[^\s:]++::[^\s\[]++(?:\[.*\])?"
_DONE = r"\[ *\d+(?:%|/\d+)\]"
_BAR = r"\d{1,3}%(?: [█▉▊▋▌▍▎▏ ]++)?"
_OUTCOME = r"PASSED|FAILED|ERROR|SKIPPED|XFAIL|xfail|XPASS|RERUN"
_REASON = r"(?<!PASSED) \(.{0,500}\)"
_RESULT = Grammar(rf"({_ID})(?: <- \S+)? ({_OUTCOME})(?:{_REASON})?(?: *+(?:{_DONE}|[\d.]+[mu]?s))?")
_WORKER_RESULT = Grammar(rf"\[gw\d+\](?: {_DONE})? ({_OUTCOME}) ({_ID})(?: <- \S+)?")
_SUGAR_RESULT = Grammar(rf" ({_ID}) ([✓⨯]) ++{_BAR}")
_STARTED = Grammar(rf"({_ID})(?: <- \S+)?")
_SUBTEST = r"SUBPASS(?:ED)?(?: ?\[[^\]]*+\])?(?: ?\([^()]*+\))?"
_SUBTEST_PASSED = Grammar(
    rf"\[gw\d+\] {_DONE} {_SUBTEST} [^\s:]++::\S++", rf"[^\s:]++::[^\s\[]++(?:\[[^\]]*+\]++)? {_SUBTEST}(?: *+{_DONE})?"
)
_LETTERS = Grammar(rf"(?:(\S+\.\w+) )?([.sxXFEuy,R-]++)( *+{_DONE})?")
_SUGAR_LETTERS = Grammar(rf" (?:(\S+\.\w+) )? *+([✓⨯sxXRₓ]*+) *+({_BAR})")
_RESULTS = Grammar(_RESULT, _WORKER_RESULT, _SUGAR_RESULT)
_VERBOSE = Grammar(_RESULTS, _STARTED, _SUBTEST_PASSED)
_COMPACT = Grammar(_LETTERS, _SUGAR_LETTERS)
_SUGAR_OUTCOMES = {"✓": "PASSED", "⨯": "FAILED"}


def _result(line: str) -> tuple[str, str] | None:
    """The id and the outcome of a test's row."""
    if "::" not in line:
        return None
    if line[0] == " ":
        row = _SUGAR_RESULT(line)
        return (row[1], _SUGAR_OUTCOMES[row[2]]) if row else None
    if line.startswith("[gw") and (row := _WORKER_RESULT(line)):
        return row[2], row[1]
    row = _RESULT(line)
    return (row[1], row[2]) if row else None


def _may_hold_a_print(test_id: str) -> bool:
    """A print comes between the id and the outcome. If it ends in a bracket, it reads as more of the parameters."""
    if "] " not in test_id:
        return False
    depths = accumulate(piece.count("[") - piece.count("]") - 1 for piece in test_id.split("] ")[:-1])
    return min(depths) <= 0


def _letters(line: str) -> re.Match[str] | None:
    """A row with a letter per test. Without a percentage or a file, dots may be anyone's."""
    if line.startswith(" ") and "%" in line:
        return _SUGAR_LETTERS(line)
    row = _LETTERS(line) if "::" not in line and (line.endswith("]") or ".py " in line) else None
    return row if row and (row[1] or row[3]) else None


def is_row(line: str) -> bool:
    return bool(_result(line) or _letters(line))


class Progress:
    """One run's rows, which are among the lines `indexes`."""

    def __init__(self, lines: Lines, indexes: Sequence[int]) -> None:
        self._lines = lines
        self._indexes = indexes
        self._results = {index: result for index in indexes if (result := _result(lines[index]))}

    def failing(self) -> list[tuple[int, str, str]]:
        """The line, outcome and id of each row that reports a failure."""
        found = ((index, outcome, test_id) for index, (test_id, outcome) in self._results.items())
        return [row for row in found if row[1] in ("FAILED", "ERROR")]

    def mark(self, marks: Marks, failed: Container[str], *, finished: bool, failures_named: bool) -> None:
        """Fold passing rows. A run that never `finished` keeps its last ones, which show how far it got."""
        results = self._results.items()
        passed = {
            index
            for index, (test_id, outcome) in results
            if outcome == "PASSED" and test_id not in failed and not _may_hold_a_print(test_id)
        }
        verbose = passed | self._started_and_ended() | self._subtests()
        if failures_named:
            needless = ".✓sxuy,-FE⨯ₓ"
        elif finished:
            needless = ".✓sx,-"
        else:
            needless = ".✓"
        rows = {index: row for index in self._indexes if (row := _letters(self._lines[index]))}
        letters = {index for index, row in rows.items() if not row[2].strip(needless)}
        if not finished:
            last = set(sorted(verbose | letters | self._results.keys())[-LAST_ROWS:])
            verbose, letters = verbose - last, letters - last
            marks.rank(Tier.SUMMARY, sorted(last | self._never_ended()))
        # Most runs need only the grammar that is already compiled.
        is_plain = verbose <= passed and not any(self._lines[index][0] in " [" for index in verbose)
        fold_chosen(marks, verbose, _RESULT if is_plain else _VERBOSE, "PASSED rows", passed)
        fold_chosen(marks, letters - _files_of_kept_rows(rows, letters), _COMPACT, "progress")
        self._shrink(marks, verbose)

    def fold_failing(self, marks: Marks, listed: Mapping[str, int]) -> None:
        """Many rows of failures fold too, when the summary has them `listed` by id on a line of its own."""
        rows = [(index, outcome, listed[test_id]) for index, outcome, test_id in self.failing() if test_id in listed]
        if len(rows) > FEW_FAILURES:
            for index, outcome, anchor in rows:
                marks.context(index, index + 1, f"{outcome} rows", _RESULTS, (anchor,), 1)

    def _started_and_ended(self) -> set[int]:
        """Rows that only announce a test, whose result has a row of its own."""
        ended = {test_id for test_id, _ in self._results.values()}
        found = set()
        for index in self._indexes:
            started = self._announcement(index)
            if started and started[1] in ended and self._is_row(index + 1):
                found.add(index)
        return found

    def _announcement(self, index: int) -> re.Match[str] | None:
        line = self._lines[index]
        return _STARTED(line) if line.endswith(" ") and index not in self._results else None

    def _never_ended(self) -> set[int]:
        """The row of the test that was running."""
        if self._results:
            for index in reversed(self._indexes):
                if re.match(_ID, self._lines[index]):
                    return {index}
        return set()

    def _is_row(self, index: int) -> bool:
        """An announcement that is followed by a test's own output says whose output that is."""
        if index == len(self._lines):
            return False
        return index in self._results or self._announcement(index) is not None or "SUBPASS" in self._lines[index]

    def _subtests(self) -> set[int]:
        lines = self._lines
        return {index for index in self._indexes if "SUBPASS" in lines[index] and _SUBTEST_PASSED(lines[index])}

    def _shrink(self, marks: Marks, folded: set[int]) -> None:
        for index in self._indexes:
            line = self._lines[index]
            if index in self._results and index not in folded:
                test_id = self._results[index][0]
                text = line.rpartition(" [")[0].rstrip() if line.endswith("]") else test_id
                marks.padding(index, index + 1, gaps="   " not in text and "...." not in text)
            elif line.startswith("-") and line.lstrip("-").startswith(" live log "):
                marks.padding(index, index + 1)


def _files_of_kept_rows(rows: Mapping[int, re.Match[str]], folding: set[int]) -> set[int]:
    """A file's letters wrap, and only its first row has its name."""
    needed = set()
    named = None
    for index, row in rows.items():
        if row[1]:
            named = index
        elif named is not None and index not in folding:
            needed.add(named)
    return needed
