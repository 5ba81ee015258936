"""TAP as `node --test` writes it: a heading, a result and a block of YAML for each test."""

from __future__ import annotations

import re

from fonn.adapters.grammar import Grammar
from fonn.adapters.js.js_failures import Report, headline, short_labels
from fonn.adapters.js.js_frames import CALL
from fonn.adapters.js.js_rows import ATTACHED, PASSING, SKIPPED, Rows
from fonn.adapters.marks import Lines, Marks
from fonn.adapters.problem import ERROR, SUITE, file_of
from fonn.adapters.shared.failures import Failure
from fonn.adapters.shared.layout import block_end, indent

SCRIPTS = (".js", ".mjs", ".cjs", ".ts", ".mts", ".cts")
"""A failure that is named after a file is its process dying. The last row before it shows how far that got."""
_RESULT = re.compile(r"(?:    )*(not )?ok \d+ - ").match
_ROUTINE = Grammar(r" ++(?:---|\.\.\.|duration_ms: [\d.]++|type: '(?:test|suite)')")
_HEADING = Grammar(r"(?:    )*# Subtest: .*")
_PLAN = Grammar(r"(?:    )+1\.\.\d++")
_ROWS = Grammar(_ROUTINE, _HEADING, _PLAN, r"(?:    )*ok \d++ - .*")
# The `stack` field has its frames without the "at". A field's own value, such as `location`, ends in a quote.
_FRAME = Grammar(rf" {{4}} *+(?:async |new )?(?:[\w$.<>#]++(?: \[as \w++\])? (?=\()|(?=[^ ]++$)){CALL}")
_DECLARED = re.compile(r"(?: ++location: '|test at )(.+:\d++):\d++'?$").match
_LEVEL = 4


def mark_tap(marks: Marks, lines: Lines, last_total: int | None) -> None:
    rows = Rows(lines)
    failing: list[tuple[int, int, int]] = []
    headings: dict[int, int] = {}
    last_passed: int | None = None
    reach = 0
    for index, line in enumerate(lines):
        if index < reach:
            continue
        if "# Subtest: " in line and _HEADING(line):
            _put_under_suite(rows, headings, index, indent(line))
            headings[indent(line)] = index
        elif "ok " in line and (row := _RESULT(line)) and _has_block(lines, index):
            reach = _block_stop(lines, index)
            heading = headings.pop(indent(line), None)
            _put_under_suite(rows, headings, index, indent(line))
            if row[1]:
                start = heading if heading == index - 1 else index
                failing.append((start, index, reach))
                if line.endswith(SCRIPTS) and last_passed is not None:
                    rows.show(last_passed)
            elif " # TODO" not in line and all(map(_ROUTINE, lines[index + 1 : reach])):
                rows.hide(index, SKIPPED if " # SKIP" in line else PASSING, reach)
                _hide_around(rows, lines, heading, index)
                last_passed = index
    rows.show_few_skipped()
    rows.show_last(after=last_total)
    rows.fold(marks, _ROWS)
    report = Report(marks, lines)
    titles = [lines[result].partition(" - ")[2] for _, result, _ in failing]
    for (start, result, stop), title, label in zip(failing, titles, short_labels(titles, "\n"), strict=True):
        _add_failure(report, lines, Failure(label, start, stop, title=title), result)
    report.mark()


def _put_under_suite(rows: Rows, headings: dict[int, int], index: int, depth: int) -> None:
    if depth - _LEVEL in headings:
        rows.put_under(index, headings[depth - _LEVEL])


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


def _hide_around(rows: Rows, lines: Lines, heading: int | None, result: int) -> None:
    """A heading with no result stays: it names the test that was running."""
    if heading is not None:
        rows.hide(heading, ATTACHED)
    if result > 0 and _PLAN(lines[result - 1]):
        rows.hide(result - 1, ATTACHED)


def _add_failure(report: Report, lines: Lines, failure: Failure, result: int) -> None:
    margin = " " * (indent(lines[result]) + 2)

    def find(key: str, default: int) -> int:
        return next((index for index in range(result, failure.stop) if lines[index].startswith(margin + key)), default)

    stop = find("...", failure.stop)
    failure.names = [(result, failure.title)]
    if find("type: 'suite'", stop) < stop:
        failure.kind = SUITE if find("failureType: 'subtestsFailed'", stop) < stop else ERROR
    failure.header = (result, find("location: ", result))
    error = min(find("error: ", stop), stop)
    report.add(failure, error, stop, _FRAME)
    if error < stop:
        # The field's text is the message. The other fields, and what opens a text of several lines, are not.
        text = range(error + 1, block_end(lines, error + 1, len(margin) + 1))
        frames = [index for index in failure.headline if _FRAME(lines[index]) and index not in text]
        failure.headline = [*(headline(lines, text) or [error]), *frames]
    locate_declaration(failure, lines, failure.header[1])


def locate_declaration(failure: Failure, lines: Lines, line: int) -> None:
    """A timeout has no frames. Then the place where the test is declared must do."""
    if not failure.place and (declared := _DECLARED(lines[line])):
        failure.test_place = failure.raised_at = (line, declared[1])
        failure.file = file_of(declared[1])
