"""Collision's printer, which Pest and Laravel's `artisan test` use: a heading per class and a row per test."""

from __future__ import annotations

import re

from fonn.adapters.marks import Lines, Marks, Tier
from fonn.adapters.php.pest_failures import SUITE, TOTALS, FailedRow, mark_report, starts_failure
from fonn.adapters.php.phpunit_metadata import fold_metadata_warnings
from fonn.adapters.shared.layout import has_own_spacing, with_text
from fonn.adapters.shared.rows import fold_rows, is_blank

_ROW = ("  ✓ ", "  ⨯ ", "  ! ", "  - ", "  ↓ ", "  … ")
_COMPACT = re.compile(r"  [.⨯!sitd]{8,}").fullmatch
_DURATION = re.compile(r"\d+\.\d\ds").fullmatch
_TODOS = re.compile(r" - \d+ todos?$")


def mark(marks: Marks, lines: Lines, words: frozenset[str]) -> None:
    start = 0
    while start < len(lines):
        stop = next(
            (index for index in range(start, len(lines)) if lines[index] and _ends_rows(lines, index)), len(lines)
        )
        failed = _failed_rows(lines, start, stop)
        end = mark_report(marks, lines, stop, failed)
        has_totals = end < len(lines)
        _mark_rows(marks, lines, start, stop, has_totals)
        fold_metadata_warnings(marks, lines, start, stop)
        if has_totals:
            fold_rows(marks, lines, start, stop, _COMPACT, "progress rows")
            marks.rank(Tier.SUMMARY, (end,))
        start = end + 1


def _ends_rows(lines: Lines, index: int) -> bool:
    return lines[index].startswith("  ") and bool(starts_failure(lines, index) or TOTALS(lines[index]))


def _failed_rows(lines: Lines, start: int, stop: int) -> list[FailedRow]:
    rows = []
    suite = ""
    for index in with_text(lines, start, stop):
        line = lines[index]
        if heading := SUITE(line):
            suite = _TODOS.sub("", heading[1].rstrip())
        elif line.startswith("  ⨯ "):
            rows.append(FailedRow(index, suite, _name(line)))
    return rows


def _name(row: str) -> str:
    name, _, last = row[4:].rstrip().rpartition(" ")
    return name.rstrip() if _DURATION(last) else row[4:].rstrip()


def _is_passing_row(line: str) -> object:
    return line.startswith(("  ✓ ", "   PASS  "))


def _mark_rows(marks: Marks, lines: Lines, start: int, stop: int, has_totals: bool) -> None:
    """Other runners tick their tests too, so rows count only from a heading on, or where `tail` cut that off."""
    first = next((index for index in with_text(lines, start, stop) if SUITE(lines[index])), stop)
    if first < len(lines) and all(line.startswith((*_ROW, "  ─")) or is_blank(line) for line in lines[start:first]):
        first = start
    # The last row of a run with no totals shows how far it got, and its heading says where that is.
    last = stop if has_totals else _last_heading(lines, first, stop)
    for index in range(first, stop):
        line = lines[index]
        if index < last and _is_passing_row(line):
            marks.noise(index, index + 1, "passing rows", _is_passing_row, line.startswith("  ✓ "))
        elif line.startswith(_ROW) and not has_own_spacing(_name(line)):
            marks.padding(index, index + 1, gaps=True)
    if last < stop:
        end = next((index for index in range(last + 1, stop) if not lines[index].startswith(_ROW)), stop)
        fold_rows(marks, lines, last + 1, end, _is_passing_row, "passing rows", keep_last=1)


def _last_heading(lines: Lines, start: int, stop: int) -> int:
    return next((index for index in reversed(range(start, stop)) if SUITE(lines[index])), stop)
