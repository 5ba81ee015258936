"""PHPStan: progress, repeated errors and tips. From source.

It reads the table and the raw format. An error that was already shown has its place listed in a marker.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from fonn.adapters.grammar import Grammar
from fonn.adapters.marks import Lines, Marks, Tier
from fonn.adapters.php.phpstan_errors import Error, FileReport, is_link, mark_reports
from fonn.adapters.problem import ERROR
from fonn.adapters.shared.layout import has_own_spacing
from fonn.adapters.shared.rows import fold_rows
from fonn.adapters.shared.totals import COUNT, read_total

CUES = ("\n  Line  ", "\n [ERROR] Found ", ":Call to ", ":Method ", ":Parameter #", ":Access to ", "[identifier=")

_RULE = re.compile(r" -{2,12} -{4,} ?").fullmatch
_SOURCE_FILE = re.compile(r"\.(?:php|phtml|inc|module|install|theme|stub|neon)(?:$| ?\(in)").search
_NUMBER = re.compile(r"  (:?-?\d+) +").fullmatch
_RAW = re.compile(r"((?:/|[A-Z]:\\)[^:]{1,1000}\.(?:php|phtml|inc|module)[^:]{0,500}):(\d+):(?=[A-Z])").match
_PROGRESS = Grammar(r" {0,9}\d+/\d+ \[[░▓=>-]{28}\] +\d+%(?: [ \w<./]{0,60})?")
_VERDICT = (" [ERROR] Found ", " [OK] No errors", " [WARNING] Found ")
_NOTES = ("🪪", "💡")
_USUAL_COLUMN = 9
_LONGEST_HEADER = 12


def mark(marks: Marks, lines: Lines, words: frozenset[str]) -> None:
    reports = list(_tables(marks, lines)) or list(_raw_reports(lines))
    mark_reports(marks, lines, reports)
    verdicts = [index for index, line in enumerate(lines) if line and line.startswith(_VERDICT)]
    for index in verdicts:
        marks.rank(Tier.SUMMARY, (index,))
        marks.padding(index, index + 1)
        read_total(marks, lines, index, rf"Found {COUNT} error", ERROR)
    if reports or verdicts:
        fold_rows(marks, lines, 0, len(lines), _PROGRESS, "progress rows")


def _tables(marks: Marks, lines: Lines) -> Iterator[FileReport]:
    header = 0
    while header < len(lines):
        table = None
        if lines[header].startswith(("  Line ", "     Error ")):
            table = _table(marks, lines, header)
        elif header == 0 or (_NUMBER(lines[header][:_USUAL_COLUMN]) and not lines[header - 1].startswith("  ")):
            table = _cut_table(marks, lines, header)
        if table is None:
            header += 1
        else:
            report, header = table
            yield report


def _table(marks: Marks, lines: Lines, header: int) -> tuple[FileReport, int] | None:
    """The table of one file's errors, or of those that belong to no file, and where it ends."""
    below = _rule_below(lines, header)
    if below is None:
        return None
    column = lines[below].index("- -") + 3
    title = "".join(line[column:].rstrip() for line in lines[header:below])
    # Any Symfony command draws such tables.
    if title != "Error" and not _SOURCE_FILE(title):
        return None
    report = FileReport("" if title == "Error" else title, range(header, below))
    stop = _read_rows(lines, below + 1, column, report)
    has_top_rule = header > 0 and _RULE(lines[header - 1])
    _pad(marks, lines, header - 1 if has_top_rule else header, stop, column)
    return report, stop


def _rule_below(lines: Lines, header: int) -> int | None:
    """A long path wraps, so the header may have several lines."""
    for index in range(header + 1, min(header + _LONGEST_HEADER, len(lines))):
        if _RULE(lines[index]):
            return index
        if not lines[index].startswith(" " * _USUAL_COLUMN):
            break
    return None


def _cut_table(marks: Marks, lines: Lines, start: int) -> tuple[FileReport, int] | None:
    """The end of a table whose header was cut off. It counts only if more of PHPStan's output follows."""
    report = FileReport("", range(0))
    stop = _read_rows(lines, start, _USUAL_COLUMN, report)
    following = [line for line in lines[stop : stop + 4] if line.strip()][:1]
    if stop > start and _RULE(lines[stop - 1]) and any(_RULE(line) or line.startswith(_VERDICT) for line in following):
        _pad(marks, lines, start, stop, _USUAL_COLUMN)
        return report, stop
    return None


def _read_rows(lines: Lines, start: int, column: int, report: FileReport) -> int:
    """Add the errors of the table's rows to `report`, and return the line after its closing rule."""
    error = None
    for index in range(start, len(lines)):
        margin, cell = lines[index][:column], lines[index][column:].rstrip()
        if number := _NUMBER(margin):
            error = Error(number[1], index)
            report.errors.append(error)
        elif margin.strip() or (len(margin) < column and not _is_inner_blank(lines, index, column)):
            return index + 1 if _RULE(lines[index]) else index
        elif error is None:
            report.loose.append(index)
        if error is not None:
            error.add(cell, cell.startswith(_NOTES) or is_link(cell))
    return len(lines)


def _is_inner_blank(lines: Lines, index: int, column: int) -> bool:
    """An empty row ends a tip of several lines. Logs that trim trailing spaces leave nothing of it."""
    return index + 1 < len(lines) and bool(_RULE(lines[index + 1]) or _NUMBER(lines[index + 1][:column]))


def _pad(marks: Marks, lines: Lines, start: int, stop: int, column: int) -> None:
    """Shrink rules and padding, except where a message quotes a string that holds the like."""
    marks.claim(start, stop)
    first = start
    for index in range(start, stop):
        if has_own_spacing(lines[index][column:].strip()) and not _RULE(lines[index]):
            marks.padding(first, index, gaps=True)
            first = index + 1
    marks.padding(first, stop, gaps=True)


def _raw_reports(lines: Lines) -> Iterator[FileReport]:
    report = None
    for index, line in enumerate(lines):
        found = _RAW(line) if line and line.endswith((".", "]", "?")) else None
        if report is not None and (found is None or found[1] != report.file):
            yield report
            report = None
        if found:
            report = report or FileReport(found[1], range(index, index))
            error = Error(found[2], index)
            error.add(line[found.end() :], is_note=False)
            report.errors.append(error)
    if report is not None:
        yield report
