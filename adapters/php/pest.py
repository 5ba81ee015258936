"""Pest, `artisan test`: passing rows, vendor frames, repeated failures. From source.

Both print through Collision, read in versions 5 to 8: a heading per class and a row per test.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from fonn.adapters.grammar import Grammar
from fonn.adapters.marks import Lines, Marks, Tier
from fonn.adapters.php.pest_failures import SUITE, TOTALS, FailedRow, mark_report, starts_failure
from fonn.adapters.php.phpunit_metadata import fold_metadata_warnings
from fonn.adapters.problem import FAILURE
from fonn.adapters.shared.layout import has_own_spacing, with_text
from fonn.adapters.shared.rows import fold_rows, is_blank
from fonn.adapters.shared.totals import COUNT, read_total
from fonn.adapters.shared.trouble import reports_trouble

CUES = ("\n   PASS  ", "\n   FAIL  ", "\n   FAILED  ", "\n   FA", "\n  Tests:  ")

_ROW = ("  ✓ ", "  ⨯ ", "  ! ", "  - ", "  ↓ ", "  … ")
_COMPACT = Grammar(r"  [.⨯!sitd]{8,}")
# Nothing follows a duration in its column.
_PASSED = Grammar(r"  ✓ (?!.*  \d++\.\d\ds.).*")
_PASSING = Grammar(_PASSED, r"   PASS  \S+")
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
            read_total(marks, lines, end, rf"{COUNT} failed", FAILURE)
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


def _mark_rows(marks: Marks, lines: Lines, start: int, stop: int, has_totals: bool) -> None:
    blocks = list(_blocks(lines, start, stop))
    for block in blocks:
        passed = [index for index in block if _PASSED(lines[index]) and not reports_trouble(lines[index])]
        # The last row of a run with no totals shows how far it got.
        folding = set(passed if has_totals or block is not blocks[-1] else passed[:-1])
        # A heading stays over any row that does.
        if len(folding) == len(block) - 1 and _PASSING(lines[block.start]) and SUITE(lines[block.start]):
            marks.noise(block.start, block.start + 1, "passing rows", _PASSING)
        for index in block:
            if index in folding:
                marks.noise(index, index + 1, "passing rows", _PASSING, 1)
            elif lines[index].startswith(_ROW) and not has_own_spacing(_name(lines[index])):
                marks.padding(index, index + 1, gaps=True)


def _blocks(lines: Lines, start: int, stop: int) -> Iterator[range]:
    """Each class's heading and rows, which are printed at once. Other runners and tests' own prints have ticks too."""
    headings = [index for index in with_text(lines, start, stop) if SUITE(lines[index])]
    first = headings[0] if headings else stop
    # `tail` may have cut the first heading off.
    if first < len(lines) and all(line.startswith((*_ROW, "  ─")) or is_blank(line) for line in lines[start:first]):
        yield range(start, first)
    for heading, limit in zip(headings, [*headings[1:], stop], strict=False):
        end = next((index for index in range(heading, limit) if is_blank(lines[index])), limit)
        while end - 1 > heading and not lines[end - 1].startswith(_ROW):
            end -= 1
        yield range(heading, end)
