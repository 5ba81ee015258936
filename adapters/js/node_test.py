"""`node --test`: the spec reporter here, and TAP in `node_test_tap`."""

from __future__ import annotations

import re

from fonn.adapters.js.js_failures import Report, short_labels
from fonn.adapters.js.js_rows import PASSING, SKIPPED, STAYS, Rows
from fonn.adapters.js.js_workspaces import mark_each_package
from fonn.adapters.js.node_test_tap import SCRIPTS, mark_tap
from fonn.adapters.marks import Lines, Marks, Tier
from fonn.adapters.shared.failures import Failure
from fonn.adapters.shared.layout import block_end, indent

_ROW = re.compile(r"(?:  )*+([✔✖﹣]) ").match
_TIME = re.compile(r" \(\d+\.\d+ms\)( # .*)?$").search
_TOTAL = re.compile(r"[ℹ#] (?:tests|pass|fail|cancelled|skipped|todo) \d+$").match
_DECLARED = "test at "
_ENDING = 80


def mark(marks: Marks, lines: Lines, words: frozenset[str]) -> None:
    mark_each_package(marks, lines, _mark_runs)


def _mark_runs(marks: Marks, lines: Lines) -> None:
    totals = [index for index, line in enumerate(lines) if line and _TOTAL(line)]
    for index in totals:
        marks.rank(Tier.SUMMARY, (index,))
    last_total = totals[-1] if totals else -1
    mark_tap(marks, lines, last_total)
    _mark_spec(marks, lines, last_total)


class _Detail:
    """A failing row with its error. In the closing list, a line before it says where the test is declared."""

    def __init__(self, lines: Lines, row: int, title: str, stop: int) -> None:
        self.row = row
        self.title = title
        self.stop = stop
        self.is_listed = row > 0 and lines[row - 1].startswith(_DECLARED)
        depth = indent(lines[row])
        self.text = "\n".join(line[depth:].rstrip(" ") for line in lines[row:stop])


def _mark_spec(marks: Marks, lines: Lines, last_total: int) -> None:
    kinds: dict[int, str] = {}
    details: list[_Detail] = []
    index = 0
    while index < len(lines):
        line, stop = lines[index], index + 1
        row = _ROW(line) if line else None
        time = row and _TIME(line, max(len(line) - _ENDING, 0))
        if row and time and row[1] != "✖":
            kinds[index] = SKIPPED if row[1] == "﹣" else STAYS if time[1] else PASSING
        elif row and time:
            if kinds and line[: time.start()].endswith(SCRIPTS):
                kinds[next(reversed(kinds))] = STAYS
            kinds[index] = STAYS
            stop = block_end(lines, stop, indent(line) + 2)
            if stop > index + 1:
                details.append(_Detail(lines, index, line[row.end() : time.start()], stop))
        index = stop
    if kinds:
        rows = Rows(lines)
        rows.hide_tree(range(len(lines)), kinds.get, lambda index: lines[index].lstrip(" ").startswith("▶ "))
        rows.show_last(after=last_total)
        rows.fold(marks, lambda line: line.lstrip(" ").startswith(("✔ ", "﹣ ", "▶ ")))
        _mark_failures(marks, lines, details)


def _mark_failures(marks: Marks, lines: Lines, details: list[_Detail]) -> None:
    """Before version 23, each error is printed under its row and again in the closing list."""
    listed = {detail.text for detail in details if detail.is_listed}
    listed_lines = {line.strip() for text in listed for line in text.split("\n")}
    shown = []
    for detail in details:
        if detail.is_listed or detail.text not in listed:
            shown.append(detail)
        else:
            marks.noise(detail.row + 1, detail.stop, "detailed below", lambda line: line.strip() in listed_lines)
            marks.claim(detail.row, detail.stop)
    report = Report(marks, lines)
    for detail, label in zip(shown, short_labels([detail.title for detail in shown], "\n"), strict=True):
        failure = Failure(label, detail.row - detail.is_listed, detail.stop)
        failure.header = range(failure.start, detail.row + 1)
        failure.names = [(detail.row, detail.title)]
        report.add(failure, detail.row + 1, detail.stop)
    report.mark()
