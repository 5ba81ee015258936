"""What Vitest prints outside its failures' details: rows, console output and totals."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence

from fonn.adapters.grammar import Grammar
from fonn.adapters.js.js_logs import Log, mark_logs
from fonn.adapters.js.js_rows import ATTACHED, FAILING, PASSING, PROGRESS, SKIPPED, Rows
from fonn.adapters.js.vitest_failures import RULE, Detail
from fonn.adapters.marks import Lines, Marks, Tier
from fonn.adapters.problem import FAILURE
from fonn.adapters.shared.layout import end_of_text, indent
from fonn.adapters.shared.totals import COUNT, read_total

# A project's name comes first, between bars or, with colour, between spaces.
_PATH = r"(?:\|[^|]{1,80}+\| | [^ ]{1,80}+(?: \(\w+\))?  )?[^ ]{1,400}\.(?:[cm]?[jt]sx?|vue|svelte)"
_FILE_ROW = Grammar(rf" ([✓❯↓]) ({_PATH})  ?\(\d+ tests?(?: \| (\d+) failed)?[^()]{{0,60}}\)(?: \d+ ?ms)?")
_TEST_ROW = re.compile(rf"(?: (?=. {_PATH} > )|   ++)([✓×❯↓□]) ").match
_TIME = re.compile(r" \d+ms$").search
_DOTS = Grammar(r"[-x*]*+·[-·x*]*+")
_SUITE_SIZE = re.compile(r" \(\d++\)$").search
# A title ends at a time that something follows closely, so that text which lands after the time is no part of the row.
_TITLE = r"[^ ]*+(?: (?!\d++ms\S)[^ ]*+)*"
_ROWS = Grammar(_FILE_ROW, _DOTS, rf"(?: (?=. {_PATH} > )|   ++)[✓×❯↓□] {_TITLE}", r"   ++→ .*")
_LOG_HEADER = Grammar(r"[-·x*]*+std(?:out|err) \| .*")
_LOG = re.compile(r"[-·x*]*+std(?:out|err) \| ").match
_MESSAGE = re.compile(r"   ++→ ").match
# The verbose reporter's rows are not indented under a file's, and give a test's whole name.
_WHOLE_NAME_AT = len(" ✓ ")
END = " Test Files  "
_TOTALS = (END, "      Tests  ", "     Errors  ", "  Snapshots  ", "Type Errors  ", "ERROR: Coverage for ")
_OPENINGS = (" ", "std", "-", "·", "x", "*", "ERROR: ", "Type Errors")
# A passing row with one of these says more than that it passed.
_REMARKS = ("(retry x", "(repeat x", " MB heap used")


class _Failed:
    """The failing tests that are detailed below, by each name that a row may call them."""

    def __init__(self, lines: Lines, details: Sequence[Detail]) -> None:
        self._lines = lines
        self.per_file: Counter[str] = Counter()
        self._names: set[tuple[str, str]] = set()
        self._messages: dict[str, Detail] = {}
        for detail in details:
            for _, name in detail.names:
                file, titles = _split(name)
                self.per_file[file] += 1
                self._names.update((known, title) for known in (file, "") for title in (titles, _leaf(titles)))
            if detail.body < detail.stop:
                self._messages.setdefault(lines[detail.body].partition(": ")[2], detail)

    def has(self, name: str, file: str = "") -> bool:
        """`name` is whole, or a title in `file`, which a fragment may not know."""
        return _split(name) in self._names or (file, name) in self._names

    def retelling(self, start: int, stop: int, first_line: str) -> range:
        """The lines of a detail that have the message at `start` too."""
        detail = self._messages.get(first_line)
        if not detail:
            return range(0)
        lines, end, shift = self._lines, start + 1, detail.body - start
        while end < stop and end + shift < detail.stop and lines[end] == lines[end + shift]:
            end += 1
        return range(detail.body, end + shift)


def _split(name: str) -> tuple[str, str]:
    """A name's path and titles, without the project, which rows and headers print in different ways."""
    file, _, titles = name.partition(" > ")
    return file.partition(" [ ")[0].rpartition(" ")[2], titles


def _leaf(titles: str) -> str:
    return titles.rpartition(" > ")[2]


class Progress:
    def __init__(self, marks: Marks, lines: Lines, own: Lines, details: Sequence[Detail]) -> None:
        """`own` is `lines` with the runs that this one quotes masked."""
        self._marks = marks
        self._lines = lines
        self._own = own
        self._details = details
        self._failed = _Failed(lines, details)
        self._rows = Rows(lines)
        self._logs: list[Log] = []
        self._file = ""
        self._path: list[int] = []
        """The rows of the file and of the suites that the next row may be under."""
        self._file_is_detailed = True
        self._has_totals = False
        """Without them the run was cut short, and any test may have failed."""
        self._has_blank_lines = True

    def mark(self, start: int, stop: int) -> None:
        # pnpm drops empty lines.
        self._has_blank_lines = "" in self._own[start:stop]
        self._has_totals = any(line.startswith(END) for line in filter(None, self._own[start:stop]))
        for end, resume in [*((detail.start, detail.stop) for detail in self._details), (stop, stop)]:
            while start < end:
                start = self._read(start, end)
            start = resume
        self._rows.show_few_skipped()
        # A worker that dies is reported as an unhandled error, which names no test.
        if not self._has_totals or any(not detail.names for detail in self._details):
            self._rows.show_last()
        self._rows.fold(self._marks, _ROWS)
        mark_logs(self._marks, self._lines, self._logs, _LOG_HEADER)

    def _read(self, index: int, stop: int) -> int:
        line = self._own[index]
        if not line.startswith(_OPENINGS):
            return index + 1
        if row := _FILE_ROW(line):
            self._read_file_row(index, row)
        elif row := _TEST_ROW(line):
            return self._read_test_row(index, stop, row)
        elif log := _LOG(line):
            return self._read_log(index, stop, line[log.end() :])
        elif _DOTS(line) and self._has_totals:
            self._rows.hide(index, PROGRESS)
        elif line.startswith(_TOTALS) and self._has_totals:
            self._marks.rank(Tier.SUMMARY, (index,))
            read_total(self._marks, self._lines, index, rf"^ +Tests +{COUNT} failed", FAILURE)
        return index + 1

    def _read_file_row(self, index: int, row: re.Match[str]) -> None:
        self._file = _split(row[2])[0]
        self._path = [index]
        self._file_is_detailed = self._failed.per_file[self._file] >= int((row[3] or "1")[:9])
        if row[1] != "❯":
            self._rows.hide(index, PASSING if row[1] == "✓" else SKIPPED)
        elif self._file_is_detailed and not row[3]:
            self._rows.hide(index, FAILING)

    def _read_test_row(self, index: int, stop: int, row: re.Match[str]) -> int:
        name = row.string[row.end() :]
        time = _TIME(name, max(len(name) - 12, 0))
        if row.end() > _WHOLE_NAME_AT:
            self._put_in_tree(index)
            if self._is_suite(index, stop):
                self._rows.hide(index, ATTACHED)
                return index + 1
        if row[1] in "×❯":
            name = name[: time.start()] if time else name
            is_detailed = (self._file_is_detailed or row.end() == _WHOLE_NAME_AT) and self._failed.has(name, self._file)
            return self._read_failing_row(index, stop, is_detailed)
        if row[1] in "↓□":
            # A reason for skipping is in brackets.
            if not name.endswith("]"):
                self._rows.hide(index, SKIPPED)
            return index + 1
        is_vitests = row.end() == _WHOLE_NAME_AT or (time and (self._file or self._has_totals))
        if is_vitests and not any(remark in name for remark in _REMARKS):
            self._rows.hide(index, PASSING)
        return index + 1

    def _put_in_tree(self, index: int) -> None:
        path, depth = self._path, indent(self._own[index])
        while path and indent(self._own[path[-1]]) >= depth:
            path.pop()
        if path:
            self._rows.put_under(index, path[-1])
        path.append(index)

    def _is_suite(self, index: int, stop: int) -> bool:
        """The tree reporter gives a suite a row, with the number of its tests."""
        own = self._own
        has_rows_below = index + 1 < stop and _TEST_ROW(own[index + 1]) and indent(own[index + 1]) > indent(own[index])
        return bool(self._file and has_rows_below and _SUITE_SIZE(own[index][-12:]))

    def _read_failing_row(self, index: int, stop: int, is_detailed: bool) -> int:
        """The row and its messages fold together, or stay together."""
        own, end = self._own, index + 1
        # The rest of a title with a newline in it may come before its message.
        if end + 1 < stop and _MESSAGE(own[end + 1]) and not own[end].startswith(" "):
            is_detailed, end = False, end + 1
        retold_at: list[int] = []
        while end < stop and (message := _MESSAGE(own[end])):
            retelling = self._failed.retelling(end, stop, own[end][message.end() :])
            if not retelling:
                is_detailed = False
            retold_at += retelling[1:]
            end += max(len(retelling), 1)
            if end < stop and own[end] and not (_MESSAGE(own[end]) or _is_row(own[end]) or _opens_block(own[end])):
                is_detailed, end = False, self._unknown_message_end(end, stop)
        if is_detailed:
            self._rows.hide(index, FAILING, end, retold_at)
        elif not self._details:
            self._marks.rank(Tier.NAME, (index,))
        if end > index + 1:
            self._marks.claim(index, end)
        return end

    def _unknown_message_end(self, start: int, stop: int) -> int:
        """A message may quote passing rows, so only something else ends it."""
        for index in range(start, stop):
            line = self._own[index]
            if _opens_block(line) or _MESSAGE(line) or (line.lstrip(" ")[:1] in ("×", "❯") and _is_row(line)):
                return index
        return stop

    def _read_log(self, start: int, stop: int, owner: str) -> int:
        own, following = self._own, start + 1
        while following < stop and not (own[following] and self._ends_log(following)):
            following += 1
        end = end_of_text(own, start + 1, following)
        is_failing = self._failed.has(owner) or (" > " not in owner and self._failed.per_file[_split(owner)[0]])
        may_fail = is_failing or not self._has_totals
        self._logs.append(Log(start, end, range(start + 1, end), owner if may_fail else ""))
        return following

    def _ends_log(self, index: int) -> bool:
        """A blank line follows each log, so a row with none before it is part of the text."""
        line = self._own[index]
        if self._has_blank_lines and self._own[index - 1]:
            return False
        return _opens_block(line) or _is_row(line)


def _is_row(line: str) -> bool:
    return bool(_FILE_ROW(line) or _TEST_ROW(line) or _DOTS(line))


def _opens_block(line: str) -> bool:
    return line.startswith((RULE, *_TOTALS)) or bool(_LOG(line))
