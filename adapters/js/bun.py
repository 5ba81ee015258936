"""`bun test`: passing rows, library frames, repeated failures.

Versions 1.1 to 1.5 print a row for each test under its file, with a failure's error above its row.
Under an agent, Bun leaves out the passing rows by itself.
"""

from __future__ import annotations

import re

from fonn.adapters.grammar import Grammar
from fonn.adapters.js.js_failures import Report, short_labels
from fonn.adapters.js.js_rows import ATTACHED, PASSING, SKIPPED, Rows
from fonn.adapters.marks import Lines, Marks, Tier
from fonn.adapters.problem import FAILURE, failing_row
from fonn.adapters.shared.code_frames import is_caret_row
from fonn.adapters.shared.failures import Failure, Part, Role
from fonn.adapters.shared.totals import COUNT, read_total

CUES = ("bun test v", "\n(pass) ", "\n(fail) ", " expect() calls\n")

_TIME = r" \[\d[\d.]*+m?s\]"
# A quick test has no time, so nothing marks the end of its row but that no error starts there.
_NAME = rf"(?:.+?(?={_TIME}$)|(?!.*(?:{_TIME}|(?i:error|warning|panic): |ERROR ))\S.*)"
_PASSED = Grammar(rf"(?:\(pass\)|✓) {_NAME}(?:{_TIME})?")
_SKIPPED = Grammar(rf"(?:\((?:skip|todo)\)|[»✎]) {_NAME}")
_FAILED = Grammar(rf"(?:\(fail\)|✗) (.+?)(?:{_TIME})?")
_FILE = Grammar(r"(\S.{0,500}\.[cm]?[jt]sx?):")
_ROWS = Grammar(_PASSED, _SKIPPED, _FILE)
_LIST = Grammar(r"\d+ tests (?:skipped|todo|failed):")
_TOTAL = Grammar(r" ++\d+ (?:pass|fail|skip|todo|errors?|filtered out)", r"Ran \d+ tests? across \d+ files?\. \[.+\]")
_SIGN = re.compile(r"bun test v\d|\((?:pass|fail)\) |Ran \d+ tests? across ").match
_SOURCE = re.compile(r" *+\d++ \|").match
_ERROR = re.compile(r"(?:error|\w*Error): ").match
_UNHANDLED = "# Unhandled error between tests"


def mark(marks: Marks, lines: Lines, words: frozenset[str]) -> None:
    if not any(map(_SIGN, lines)):
        return
    run = _Run(marks, lines)
    for index, line in enumerate(lines):
        if line:
            run.read(index, line)
    run.finish()


class _Run:
    def __init__(self, marks: Marks, lines: Lines) -> None:
        self.marks = marks
        self.lines = lines
        self.rows = Rows(lines)
        self.failures: list[Failure] = []
        self.file: int | None = None
        self.printed_from: int | None = None
        """Where the text since the last row starts. It belongs to the next row."""
        self.is_in_a_list = False
        self.last_total: int | None = None
        self.unlisted: dict[str, list[Failure]] = {}
        """The failures that no closing list has named yet, by their rows."""
        self.skipped: set[str] = set()
        self.passing: list[int] = []
        self.stated_passes = 0
        self.has_banner = any(line.startswith("bun test v") for line in lines)
        """Without it the start was cut off, and the closing list may name failures that are not shown."""

    def read(self, index: int, line: str) -> None:
        if _TOTAL(line):
            self.marks.rank(Tier.SUMMARY, (index,))
            read_total(self.marks, self.lines, index, rf"{COUNT} fail$", FAILURE)
            self.stated_passes += int(line.split()[0][:9]) if line.endswith(" pass") else 0
            self.last_total, self.file, self.is_in_a_list = index, None, False
        elif _LIST(line):
            self.is_in_a_list = True
        elif self.is_in_a_list:
            self._read_listed(index, line)
        elif _FILE(line) and (index == 0 or not self.lines[index - 1]):
            self.file = index
            self.rows.hide(index, ATTACHED)
        elif _FAILED(line) or _PASSED(line) or _SKIPPED(line):
            self._read_row(index, line)
        elif not line.startswith(("bun test v", "  ^ ")):
            self._read_text(index, line)
            return
        self.printed_from = None

    def _read_text(self, index: int, line: str) -> None:
        if self.file is not None:
            self.rows.show(self.file)
        if self.printed_from is None:
            self.printed_from = index
        if line == _UNHANDLED:
            errors = (row for row in range(index, min(index + 20, len(self.lines))) if _ERROR(self.lines[row]))
            error = next(errors, index)
            self.marks.rank(Tier.MESSAGE, (index, error))
            # Bun counts it among the tests that failed.
            file = "" if self.file is None else self.lines[self.file].removesuffix(":")
            self.marks.problems.append(failing_row(error, file, self.lines[error], file))

    def _read_row(self, index: int, line: str) -> None:
        if self.file is not None:
            self.rows.put_under(index, self.file)
        if failed := _FAILED(line):
            self.failures.append(self._failure(index, failed[1]))
            self.unlisted.setdefault(line, []).append(self.failures[-1])
        elif _SKIPPED(line):
            self.skipped.add(line)
            self.rows.hide(index, SKIPPED)
        else:
            self.passing.append(index)
            if self.printed_from is None:
                self.rows.hide(index, PASSING)

    def _read_listed(self, index: int, line: str) -> None:
        """The failures' list stays: their rows above may have folded into one another."""
        if line in self.skipped:
            self.rows.hide(index, SKIPPED)
        elif self.unlisted.get(line):
            failure = self.unlisted[line].pop(0)
            failure.names = [(index, failure.names[0][1])]
            failure.is_listed = True
        elif not self.has_banner and (failed := _FAILED(line)):
            self.marks.problems.append(failing_row(index, failed[1]))

    def _failure(self, row: int, name: str) -> Failure:
        prefix, separator, title = name.rpartition(" > ")
        start = row if self.printed_from is None else self.printed_from
        has_reason = row + 1 < len(self.lines) and self.lines[row + 1].startswith("  ^ ")
        failure = Failure(name, start, row + 2 if has_reason else row + 1, title=title, prefix=prefix + separator)
        failure.header = (row,)
        failure.names = [(row, name)]
        if self.file is not None:
            failure.scope = self.lines[self.file].removesuffix(":")
        return failure

    def finish(self) -> None:
        if len(self.passing) > self.stated_passes:
            # Other programs print ticks too, but no time in this form.
            for index in self.passing:
                if self.lines[index].startswith("✓") and not self.lines[index].endswith("s]"):
                    self.rows.show(index)
        self.rows.show_few_skipped()
        self.rows.show_last(self.last_total)
        self.rows.fold(self.marks, _ROWS)
        report = Report(self.marks, self.lines)
        labels = short_labels([failure.label for failure in self.failures], " > ")
        for failure, label in zip(self.failures, labels, strict=True):
            failure.label = label
            _read_error(report, self.lines, failure)
        report.mark()


def _read_error(report: Report, lines: Lines, failure: Failure) -> None:
    """What the test printed, then source that ends in a caret, then the message and its frames."""
    row = failure.header[0]
    span = range(failure.start, row)
    source = next((index for index in span if _SOURCE(lines[index]) or _ERROR(lines[index])), row)
    message = source
    while message < row and (_SOURCE(lines[message]) or is_caret_row(lines[message])):
        message += 1
    report.add(failure, message, row)
    if message == row:
        failure.headline = range(row + 1, failure.stop)
    before = [Part(Role.OUTPUT, failure.start, source), Part(Role.SOURCE, source, message)]
    failure.parts[:0] = [part for part in before if part.start < part.stop]
