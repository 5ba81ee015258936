"""Jest's default and verbose reporters."""

from __future__ import annotations

import re

from fonn.adapters.failures import Failure
from fonn.adapters.js_failures import Report, short_labels
from fonn.adapters.js_frames import is_frame, is_library
from fonn.adapters.js_logs import Log, mark_logs
from fonn.adapters.js_rows import FAILING, PASSING, SKIPPED, STAYS, Rows, block_end, indent, shrink_coverage
from fonn.adapters.js_workspaces import mark_each_package
from fonn.adapters.marks import Lines, Marks, Tier
from fonn.adapters.rows import is_blank

# With colour the verdict is padded. A project's name may come before the path.
_SUITE = re.compile(r"(?:(PASS|FAIL) | (PASS|FAIL)  )(\S.*\.(?:[cm]?[jt]sx?|vue|coffee)|.+\.test\.\w+)( \(.{1,40}\))?$")
_TEST = re.compile(r"(?:  )++([✓√✕×○✎]) ")
_TIME = re.compile(r" \([\d.]+ ?m?s\)$")
_CONSOLE = re.compile(r"(?:  ){1,2}console\.[a-zA-Z]+$")
_TOTALS = ("Test Suites: ", "Tests:  ", "Snapshots:  ", 'Jest: "', "Jest: Coverage ")
_BULLET = "  ● "
_BROKEN_SUITE = "Test suite failed to run"
_MAX_TITLE_LINES = 20
_MAX_ADVICE_LINES = 40


def mark(marks: Marks, lines: Lines, words: frozenset[str]) -> None:
    mark_each_package(marks, lines, _mark_runs)


def _mark_runs(marks: Marks, lines: Lines) -> None:
    output = _Output(lines)
    output.read()
    if output.suites or output.totals or output.failures or output.logs:
        _mark_rows(marks, lines, output)
        _mark_failures(marks, lines, output)
        mark_logs(marks, lines, output.logs, is_frame)
        shrink_coverage(marks, lines)
        for index in output.totals:
            marks.rank(Tier.SUMMARY, (index,))


class _Suite:
    """A `PASS` or `FAIL` row, and the tree of tests under it. A fragment begins in a suite with no row."""

    def __init__(self, row: int, path: str = "", failed: bool = False, recap: bool = False) -> None:
        self.row = row
        self.path = path
        self.failed = failed
        self.recap = recap
        """It is part of "Summary of all failing tests"."""
        self.tree = range(row + 1, row + 1)
        self.has_details = False


class _Detail:
    """A failure's bullet and its body."""

    def __init__(self, suite: _Suite, title: str, start: int, body: range) -> None:
        self.suite = suite
        self.title = title
        self.start = start
        self.body = body


class _Output:
    def __init__(self, lines: Lines) -> None:
        self._lines = lines
        self._recap = False
        self._suite = self.fragment = _Suite(-1)
        self.suites: list[_Suite] = []
        self.failures: list[_Detail] = []
        self.logs: list[Log] = []
        self.totals: list[int] = []

    def read(self) -> None:
        index = self._read_tree()
        while index < len(self._lines):
            index = self._read_from(index) if self._lines[index] else index + 1

    def _read_from(self, index: int) -> int:
        line = self._lines[index]
        if line.startswith(_BULLET):
            self._suite.has_details = True
            return index + 1 if line == "  ● Console" else self._read_failure(index)
        if _CONSOLE.match(line):
            return self._read_log(index)
        if row := _SUITE.match(line):
            self._suite = _Suite(index, row[3], "FAIL" in (row[1], row[2]), self._recap)
            self.suites.append(self._suite)
            return self._read_tree()
        if line.startswith(_TOTALS) and (self.totals or line.startswith(("Test Suites", "Jest")) or " total" in line):
            self.totals.append(index)
            self._recap = False
        elif line == "Summary of all failing tests":
            self._recap = True
        return index + 1

    def _read_tree(self) -> int:
        lines = self._lines
        start = end = self._suite.row + 1
        for index in range(start, len(lines)):
            line = lines[index]
            if _TEST.match(line):
                end = index + 1
            elif _ends_tree(line, follows_row=start < index == end):
                break
        self._suite.tree = range(start, end)
        return end

    def _read_failure(self, start: int) -> int:
        lines = self._lines
        body = start + 1
        for index in range(body, min(start + _MAX_TITLE_LINES, len(lines))):
            if lines[index].startswith(_BULLET) or _SUITE.match(lines[index]):
                break
            if is_blank(lines[index]) or lines[index].startswith("    "):
                body = index
                break
        stop = block_end(lines, body, 4)
        if self._suite.failed or any(map(is_frame, lines[body:stop])):
            self.failures.append(_Detail(self._suite, lines[start][len(_BULLET) :], start, range(body, stop)))
        return stop

    def _read_log(self, start: int) -> int:
        lines = self._lines
        depth = indent(lines[start]) + 2
        stop = block_end(lines, start + 1, depth)
        # A code frame's arrow sticks out to the left.
        while arrow := next((n for n in range(stop, min(stop + 2, len(lines))) if lines[n].startswith("    > ")), 0):
            stop = block_end(lines, arrow + 1, depth)
        first = stop
        while is_frame(lines[first - 1]):
            first -= 1
        if first == stop:
            return stop
        # The project's innermost frame is where it was logged. The others are that function's callers.
        site = next((index for index in range(first, stop) if not is_library(lines[index])), first)
        # A log that is printed at once, and not under "● Console", comes before its suite's verdict.
        may_fail = self._suite.failed or not lines[start].startswith("    ")
        self.logs.append(Log(start, stop, range(start, site + 1), str(self._suite.row) if may_fail else ""))
        return stop


def _ends_tree(line: str, follows_row: bool) -> bool:
    if is_blank(line) or line.startswith((_BULLET, *_TOTALS)) or _CONSOLE.match(line) or _SUITE.match(line):
        return True
    # Only the rest of a title with a newline in it starts at the margin.
    return not (line.startswith("  ") or follows_row)


def _mark_rows(marks: Marks, lines: Lines, output: _Output) -> None:
    rows = Rows(lines)
    last_total = output.totals[-1] if output.totals else -1
    titles = {detail.title.rpartition(" › ")[2] for detail in output.failures}

    def kind_of(index: int) -> str | None:
        row = _TEST.match(lines[index])
        if not row:
            return None
        if row[1] in "✕×":
            title = _without_time(lines[index][row.end() :])
            return FAILING if index < last_total and title in titles else STAYS
        return PASSING if row[1] in "✓√" else SKIPPED

    for suite in (output.fragment, *output.suites):
        rows.hide_tree(suite.tree, kind_of, lambda index: lines[index].startswith("  "))
        shows_tests = any(kind_of(index) == SKIPPED for index in suite.tree)
        if suite.path and not (suite.failed or suite.has_details or shows_tests or "heap" in lines[suite.row][-12:]):
            rows.hide(suite.row, PASSING)
    rows.show_last(after=last_total)
    rows.fold(marks, lambda line: line.startswith("  ") or _SUITE.match(line))


def _without_time(title: str) -> str:
    time = _TIME.search(title, max(len(title) - 20, 0))
    return title[: time.start()] if time else title


def _mark_failures(marks: Marks, lines: Lines, output: _Output) -> None:
    report = Report(marks, lines)
    details = _without_recap(marks, lines, output.failures)
    names = [detail.suite.path or detail.title if detail.title == _BROKEN_SUITE else detail.title for detail in details]
    for detail, label in zip(details, short_labels(names, " › "), strict=True):
        failure = Failure(label, detail.start, detail.body.stop)
        failure.header = range(detail.start, detail.body.start)
        if detail.suite.path:
            failure.header = (detail.suite.row, *failure.header)
        is_suite = detail.title == _BROKEN_SUITE and detail.suite.path
        failure.names = [(detail.suite.row, detail.suite.path) if is_suite else (detail.start, detail.title)]
        report.add(failure, _after_advice(report, lines, detail.body), detail.body.stop)
    report.mark()
    for suite in dict.fromkeys(detail.suite for detail in details if detail.title != _BROKEN_SUITE):
        if suite.path:
            marks.quote(suite.row, suite.path)


def _without_recap(marks: Marks, lines: Lines, details: list[_Detail]) -> list[_Detail]:
    """Fold the failures that the end of a long run prints again, and return the others."""
    shown: dict[tuple[str, str], _Detail] = {}
    others = []
    repeats: dict[_Suite, _Suite] = {}
    for detail in details:
        first = shown.setdefault((detail.suite.path, "\n".join(lines[detail.start : detail.body.stop])), detail)
        if detail.suite.recap and not first.suite.recap:
            marks.repeat(detail.start, detail.body.stop, first.start, "repeated failures", count=1)
            marks.claim(detail.start, detail.body.stop)
            repeats[detail.suite] = first.suite
        else:
            others.append(detail)
    partly_shown = {detail.suite for detail in others}
    for suite, earlier in repeats.items():
        if suite not in partly_shown and lines[suite.row] == lines[earlier.row]:
            marks.repeat(suite.row, suite.row + 1, earlier.row, "repeated failures")
    return others


def _after_advice(report: Report, lines: Lines, body: range) -> int:
    """A file that does not parse gets a page of advice before its own error."""
    opening = [line.strip() for line in lines[body.start : min(body.stop, body.start + _MAX_ADVICE_LINES)]]
    if "Jest encountered an unexpected token" not in opening[:2] or "Details:" not in opening:
        return body.start
    details = body.start + opening.index("Details:")
    report.advice(body.start + opening.index("Jest encountered an unexpected token") + 1, details)
    return details + 1
