"""Reading Jest's output into suites, failures, logs and totals."""

from __future__ import annotations

import re

from fonn.adapters.js.js_frames import is_frame, is_library
from fonn.adapters.js.js_logs import Log
from fonn.adapters.marks import Lines
from fonn.adapters.shared.layout import block_end, indent
from fonn.adapters.shared.rows import is_blank

# With colour the verdict is padded. A project's name may come before the path.
SUITE = re.compile(r"(?:(PASS|FAIL) | (PASS|FAIL)  )(\S.*\.(?:[cm]?[jt]sx?|vue|coffee)|.+\.test\.\w+)( \(.{1,40}\))?$")
TEST = re.compile(r"(?:  )++([✓√✕×○✎]) ")
_CONSOLE = re.compile(r"(?:  ){1,2}console\.[a-zA-Z]+$")
_TOTALS = ("Test Suites: ", "Tests:  ", "Snapshots:  ", 'Jest: "', "Jest: Coverage ")
_BULLET = "  ● "
_MAX_TITLE_LINES = 20


class Suite:
    """A `PASS` or `FAIL` row, and the tree of tests under it. A fragment begins in a suite with no row."""

    def __init__(self, row: int, path: str = "", failed: bool = False, recap: bool = False) -> None:
        self.row = row
        self.path = path
        self.failed = failed
        self.recap = recap
        """It is part of "Summary of all failing tests"."""
        self.tree = range(row + 1, row + 1)
        self.has_details = False


class Detail:
    """A failure's bullet and its body."""

    def __init__(self, suite: Suite, title: str, start: int, body: range) -> None:
        self.suite = suite
        self.title = title
        self.start = start
        self.body = body


class Output:
    def __init__(self, lines: Lines) -> None:
        self._lines = lines
        self._recap = False
        self._suite = self.fragment = Suite(-1)
        self.suites: list[Suite] = []
        self.failures: list[Detail] = []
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
        if row := SUITE.match(line):
            self._suite = Suite(index, row[3], "FAIL" in (row[1], row[2]), self._recap)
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
            if TEST.match(line):
                end = index + 1
            elif _ends_tree(line, follows_row=start < index == end):
                break
        self._suite.tree = range(start, end)
        return end

    def _read_failure(self, start: int) -> int:
        lines = self._lines
        body = start + 1
        for index in range(body, min(start + _MAX_TITLE_LINES, len(lines))):
            if lines[index].startswith(_BULLET) or SUITE.match(lines[index]):
                break
            if is_blank(lines[index]) or lines[index].startswith("    "):
                body = index
                break
        stop = block_end(lines, body, 4)
        if self._suite.failed or any(map(is_frame, lines[body:stop])):
            self.failures.append(Detail(self._suite, lines[start][len(_BULLET) :], start, range(body, stop)))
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
        owner = str(self._suite.row) if may_fail else ""
        self.logs.append(Log(start, stop, range(start, site + 1), owner, lines[site]))
        return stop


def _ends_tree(line: str, follows_row: bool) -> bool:
    if is_blank(line) or line.startswith((_BULLET, *_TOTALS)) or _CONSOLE.match(line) or SUITE.match(line):
        return True
    # Only the rest of a title with a newline in it starts at the margin.
    return not (line.startswith("  ") or follows_row)
