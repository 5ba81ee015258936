"""`node --test`: test rows, library frames, repeated failures.

The spec reporter is read here, and TAP in `node_test_tap`.
"""

from __future__ import annotations

import re

from fonn.adapters.grammar import Grammar
from fonn.adapters.js.js_failures import Report, short_labels
from fonn.adapters.js.js_frames import FRAME
from fonn.adapters.js.js_rows import FAILING, PASSING, SKIPPED, STAYS, Rows
from fonn.adapters.js.node_test_tap import SCRIPTS, locate_declaration, mark_tap
from fonn.adapters.marks import Lines, Marks, Tier
from fonn.adapters.problem import FAILURE
from fonn.adapters.shared.failures import Failure
from fonn.adapters.shared.layout import block_end, indent
from fonn.adapters.shared.totals import COUNT, read_total

CUES = ("# Subtest: ", "\n✔ ", "\n▶ ", "\nℹ tests ", "\ntest at ")

_ROW = re.compile(r"(?:  )*([✔✖﹣]) ").match
_ROWS = Grammar(r"(?:  )*[✔✖﹣] .* \(\d++\.\d++ms\)(?: # .*)?", r"(?:  )*▶ .*", FRAME)
_TIME = re.compile(r" \(\d+\.\d+ms\)( # .*)?$").search
_TOTAL = re.compile(r"[ℹ#] (?:tests|pass|fail|cancelled|skipped|todo) \d+$").match
_DECLARED = "test at "
_ENDING = 80


def mark(marks: Marks, lines: Lines, words: frozenset[str]) -> None:
    totals = [index for index, line in enumerate(lines) if line and _TOTAL(line)]
    for index in totals:
        marks.rank(Tier.SUMMARY, (index,))
        read_total(marks, lines, index, rf"(?:fail|cancelled) {COUNT}", FAILURE)
    last_total = max(totals, default=None)
    mark_tap(marks, lines, last_total)
    _mark_spec(marks, lines, last_total)


class _Detail:
    """A failing row with its error. In the closing list, a line before it says where the test is declared."""

    def __init__(self, lines: Lines, row: int, title: str, stop: int) -> None:
        self.row = row
        self.title = title
        self.stop = stop
        self.is_listed = row > 0 and lines[row - 1].startswith(_DECLARED)
        self.start = row - 1 if self.is_listed else row
        depth = indent(lines[row])
        self.text = "\n".join(line[depth:].rstrip(" ") for line in lines[row:stop])


def _mark_spec(marks: Marks, lines: Lines, last_total: int | None) -> None:
    kinds, details = _read_rows(lines)
    if not kinds:
        return
    rows = Rows(lines)
    rows.hide_tree(range(len(lines)), kinds.get, lambda index: lines[index].lstrip(" ").startswith("▶ "))
    retold = _hide_listed(rows, lines, kinds, details)
    rows.show_last(after=last_total)
    rows.fold(marks, _ROWS)
    for detail in retold:
        marks.claim(detail.row, detail.stop)
    _mark_failures(marks, lines, [detail for detail in details if detail not in retold])


def _read_rows(lines: Lines) -> tuple[dict[int, str], list[_Detail]]:
    kinds: dict[int, str] = {}
    details: list[_Detail] = []
    reach = 0
    for index, line in enumerate(lines):
        if index < reach or "ms)" not in line or not (row := _ROW(line)):
            continue
        time = _TIME(line, max(len(line) - _ENDING, 0))
        if not time:
            continue
        if row[1] == "﹣":
            kinds[index] = SKIPPED
        elif row[1] == "✔":
            kinds[index] = STAYS if time[1] else PASSING
        else:
            if kinds and line[: time.start()].endswith(SCRIPTS):
                kinds[next(reversed(kinds))] = STAYS
            kinds[index] = STAYS
            reach = block_end(lines, index + 1, indent(line) + 2)
            if reach > index + 1:
                details.append(_Detail(lines, index, line[row.end() : time.start()], reach))
    return kinds, details


def _hide_listed(rows: Rows, lines: Lines, kinds: dict[int, str], details: list[_Detail]) -> set[_Detail]:
    """Hide the failing rows that the closing list prints again. Before version 23, their errors are there twice too.

    That list names no suite, but each failing suite has a row of its own at its end, which stays.
    """
    listed = {detail.text: detail for detail in details if detail.is_listed}
    retold = {detail for detail in details if not detail.is_listed and detail.text in listed}
    for detail in retold:
        copy = listed[detail.text]
        told_at = [index for index in range(copy.row + 1, copy.stop) if not FRAME(lines[index])]
        rows.hide(detail.row, FAILING, detail.stop, told_at)
    with_errors = {detail.row for detail in details}
    listed_rows = {lines[detail.row] for detail in details if detail.is_listed}
    for index in kinds:
        if index not in with_errors and lines[index].lstrip(" ") in listed_rows:
            rows.hide(index, FAILING)
    return retold


def _mark_failures(marks: Marks, lines: Lines, details: list[_Detail]) -> None:
    report = Report(marks, lines)
    for detail, label in zip(details, short_labels([detail.title for detail in details], "\n"), strict=True):
        failure = Failure(label, detail.start, detail.stop, title=detail.title)
        failure.header = range(detail.start, detail.row + 1)
        failure.names = [(detail.row, detail.title)]
        report.add(failure, detail.row + 1, detail.stop)
        locate_declaration(failure, lines, detail.start)
    report.mark()
