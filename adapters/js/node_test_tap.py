"""TAP as `node --test` writes it: a heading, a result and a block of YAML for each test."""

from __future__ import annotations

import re

from fonn.adapters.js.js_failures import Report, short_labels
from fonn.adapters.js.js_frames import is_call
from fonn.adapters.js.js_rows import ATTACHED, PASSING, SKIPPED, Rows
from fonn.adapters.marks import Lines, Marks
from fonn.adapters.shared.failures import Failure
from fonn.adapters.shared.layout import indent

SCRIPTS = (".js", ".mjs", ".cjs", ".ts", ".mts", ".cts")
"""A failure that is named after a file is its process dying. The last row before it shows how far that got."""
_RESULT = re.compile(r"(?:    )*+(not )?ok \d+ - ").match
_ROUTINE = re.compile(r" ++(?:---|\.\.\.|duration_ms: [\d.]+|type: '(?:test|suite)')$").match
_HEADING = re.compile(r"(?:    )*+# Subtest: ").match
_PLAN = re.compile(r"(?:    )++1\.\.\d+$").match


def mark_tap(marks: Marks, lines: Lines, last_total: int) -> None:
    rows = Rows(lines)
    failing: list[tuple[int, int, str]] = []
    headings: dict[int, int] = {}
    index, last_passed = 0, -1
    while index < len(lines):
        line, stop = lines[index], index + 1
        result = _RESULT(line) if "ok " in line else None
        if result and _has_block(lines, index):
            stop = _block_stop(lines, index)
            heading = headings.pop(indent(line), -1)
            if result[1]:
                failing.append((index, stop, line[result.end() :]))
                if line.endswith(SCRIPTS):
                    rows.show(last_passed)
                if heading == index - 1 >= 0:
                    rows.hide(heading, ATTACHED)
            elif " # TODO" not in line and all(map(_ROUTINE, lines[index + 1 : stop])):
                rows.hide(index, SKIPPED if " # SKIP" in line else PASSING, stop)
                _hide_around(rows, lines, heading, index)
                last_passed = index
        elif line and _HEADING(line):
            headings[indent(line)] = index
        index = stop
    rows.show_few_skipped()
    rows.show_last(after=last_total)
    rows.fold(marks, lambda line: _ROUTINE(line) or _RESULT(line) or _HEADING(line) or _PLAN(line))
    report = Report(marks, lines)
    for (start, stop, title), label in zip(failing, short_labels([title for *_, title in failing], "\n"), strict=True):
        _add_failure(report, lines, Failure(label, start, stop), title)
    report.mark()


def _has_block(lines: Lines, result: int) -> bool:
    opening = [line.strip() for line in lines[result + 1 : result + 3]]
    return len(opening) == 2 and opening[0] == "---" and opening[1].startswith("duration_ms: ")


def _block_stop(lines: Lines, result: int) -> int:
    margin = " " * (indent(lines[result]) + 2)
    for index in range(result + 1, len(lines)):
        if lines[index] == margin + "...":
            return index + 1
        if lines[index] and not lines[index].startswith(margin):
            return index
    return len(lines)


def _hide_around(rows: Rows, lines: Lines, heading: int, result: int) -> None:
    """A heading with no result stays: it names the test that was running."""
    if heading >= 0:
        rows.hide(heading, ATTACHED)
    if _PLAN(lines[result - 1]) and result:
        rows.hide(result - 1, ATTACHED)


def _add_failure(report: Report, lines: Lines, failure: Failure, title: str) -> None:
    margin = " " * (indent(lines[failure.start]) + 2)
    block = range(failure.start + 1, failure.stop)

    def find(key: str, default: int) -> int:
        return next((index for index in block if lines[index].startswith(margin + key)), default)

    stop = find("...", failure.stop)
    start = min(find("error: ", stop), stop)
    frames = {lines[index] for index in range(find("stack: |", stop) + 1, stop) if is_call(lines[index])}
    failure.names = [(failure.start, title)]
    failure.header = (failure.start, find("location: ", failure.start))
    report.add(failure, start, stop, frames.__contains__)
