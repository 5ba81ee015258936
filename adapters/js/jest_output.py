"""Reading Jest's output into suites, failures, logs and totals."""

from __future__ import annotations

import re
from itertools import pairwise

from fonn.adapters.grammar import Grammar
from fonn.adapters.js.js_frames import is_frame, is_library
from fonn.adapters.js.js_logs import Log
from fonn.adapters.marks import Lines
from fonn.adapters.shared.cuts import is_cut_notice
from fonn.adapters.shared.layout import all_blank, block_end, indent
from fonn.adapters.shared.rows import is_blank

# With colour the verdict is padded. A project's name may come before the path.
SUITE = Grammar(
    r"(?:(?P<verdict>PASS|FAIL) | (?P<padded>PASS|FAIL)  )(?P<path>\S.*\.(?:[cm]?[jt]sx?|vue|coffee)|.+\.test\.\w+)"
    r"(?: \([^()]{1,40}\))?"
)
TEST = re.compile(r"(?:  )+([✓√✕×○✎]) ")
_CONSOLE = re.compile(r"(?:  ){1,2}console\.[a-zA-Z]+$")
_TOTALS = ("Test Suites: ", "Tests:  ", "Snapshots:  ", 'Jest: "', "Jest: Coverage ")
_VERDICTS = ("PASS ", "FAIL ", " PASS ", " FAIL ")
_BULLET = "  ● "
_MAX_TITLE_LINES = 20
_RAGGED_LINES = 3


class Suite:
    """A `PASS` or `FAIL` row, and the tree of tests under it. After a cut comes a suite with no row and no path."""

    def __init__(self, start: int, path: str = "", failed: bool = False, recap: bool = False) -> None:
        self.start = start
        self.path = path
        self.failed = failed
        self.recap = recap
        """It is part of "Summary of all failing tests"."""
        self.tree = range(0)
        self.has_details = False
        self.failures: list[Detail] = []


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
        self._suite = Suite(0)
        self.suites = [self._suite]
        self.failures: list[Detail] = []
        self.recapped: list[tuple[Suite, range, Suite]] = []
        """Each suite of the recap that repeats all of an earlier one's failures, their lines, and that earlier one."""
        self._by_path: dict[str, Suite] = {}
        self.logs: list[Log] = []
        self.totals: list[int] = []

    def read(self) -> None:
        index = self._read_piece(0)
        while index < len(self._lines):
            index = self._read_from(index) if self._lines[index] else index + 1

    def _read_from(self, index: int) -> int:
        line = self._lines[index]
        if line.startswith(_BULLET):
            self._suite.has_details = True
            # Two spaces follow the bullet of an open handle, a late log and a call to `process.exit`.
            if line == "  ● Console" or line.startswith(_BULLET + " "):
                return index + 1
            return self._read_failure(index)
        if "  console." in line and _CONSOLE.match(line):
            return self._read_log(index)
        if line.startswith(_VERDICTS) and (row := SUITE(line)):
            failed = "FAIL" in (row["verdict"], row["padded"])
            self._open(Suite(index, row["path"], failed, self._recap))
            if self._recap:
                return self._read_recap(index + 1) or self._read_tree(index + 1)
            self._by_path[row["path"]] = self._suite
            return self._read_tree(index + 1)
        if is_cut_notice(line):
            # Rows with no suite above them are known for Jest's only after such a notice.
            self._open(Suite(index, recap=self._recap))
            return self._read_piece(index + 1)
        if line.startswith(_TOTALS) and (self.totals or line.startswith(("Test Suites", "Jest")) or " total" in line):
            self.totals.append(index)
            self._recap = False
        elif line == "Summary of all failing tests":
            self._recap = True
        return index + 1

    def _open(self, suite: Suite) -> None:
        self._suite = suite
        self.suites.append(suite)

    def _read_recap(self, start: int) -> int | None:
        """Where the suite ends, if it is the earlier one again. One comparison then saves reading each failure."""
        lines, earlier = self._lines, self._by_path.pop(self._suite.path, None)
        if not (earlier and earlier.failures):
            return None
        if not all(all_blank(lines, one.body.stop, other.start) for one, other in pairwise(earlier.failures)):
            return None
        told = lines[earlier.failures[0].start : earlier.failures[-1].body.stop]
        stop = start + len(told)
        if lines[start:stop] != told or block_end(lines, stop, 4) != stop:
            return None
        self._suite.has_details = True
        self.recapped.append((self._suite, range(start, stop), earlier))
        return stop

    def _read_piece(self, start: int) -> int:
        """A piece may begin with empty lines and half a line, and go on in the middle of a tree."""
        for index, line in enumerate(self._lines[start : start + _RAGGED_LINES], start):
            if line.startswith("  "):
                return self._read_tree(index)
            if SUITE(line) or line.startswith(_TOTALS):
                break
        return start

    def _read_tree(self, start: int) -> int:
        lines = self._lines
        end = start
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
            if lines[index].startswith(_BULLET) or SUITE(lines[index]):
                break
            if is_blank(lines[index]) or lines[index].startswith("    "):
                body = index
                break
        stop = block_end(lines, body, 4)
        if self._suite.failed or any(map(is_frame, lines[body:stop])):
            detail = Detail(self._suite, lines[start][len(_BULLET) :], start, range(body, stop))
            self.failures.append(detail)
            self._suite.failures.append(detail)
        return stop

    def _read_log(self, start: int) -> int:
        lines = self._lines
        depth = indent(lines[start]) + 2
        stop = block_end(lines, start + 1, depth)
        # A code frame's arrow sticks out to the left.
        while arrows := [near for near, line in enumerate(lines[stop : stop + 2], stop) if line.startswith("    > ")]:
            stop = block_end(lines, arrows[0] + 1, depth)
        first = stop
        while is_frame(lines[first - 1]):
            first -= 1
        if first == stop:
            return stop
        # The project's innermost frame is where it was logged. The others are that function's callers.
        site = next((index for index in range(first, stop) if not is_library(lines[index])), first)
        # A log that is printed at once, and not under "● Console", comes before its suite's verdict.
        may_fail = self._suite.failed or not lines[start].startswith("    ")
        owner = str(self._suite.start) if may_fail else ""
        self.logs.append(Log(start, stop, range(start, site + 1), owner, lines[site]))
        return stop


def _ends_tree(line: str, follows_row: bool) -> bool:
    if is_blank(line) or line.startswith((_BULLET, *_TOTALS)) or _CONSOLE.match(line) or SUITE(line):
        return True
    # Only the rest of a title with a newline in it starts at the margin.
    return not line.startswith("  ") and (not follows_row or is_cut_notice(line))
