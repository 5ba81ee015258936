"""Mocha: test rows, dots, library frames, repeated failures.

It reads the spec and dot reporters. The others keep their rows.
"""

from __future__ import annotations

import re
from collections import Counter

from fonn.adapters.grammar import Grammar
from fonn.adapters.js.js_failures import Report
from fonn.adapters.js.js_frames import CALL
from fonn.adapters.js.js_rows import FAILING, PASSING, PROGRESS, SKIPPED, STAYS, TITLE, Rows
from fonn.adapters.marks import Lines, Marks, Tier
from fonn.adapters.problem import FAILURE
from fonn.adapters.shared.cuts import is_cut_notice
from fonn.adapters.shared.failures import Failure
from fonn.adapters.shared.layout import indent
from fonn.adapters.shared.rows import is_blank
from fonn.adapters.shared.totals import COUNT, read_total
from fonn.adapters.shared.trouble import mentions_trouble

CUES = (" passing (", "    ✔ ", "\n      at Context.")

_PASSING_TOTAL = re.compile(r"  \d+ passing \(\d+m?[smh]\)$").match
_OTHER_TOTAL = re.compile(r"  \d+ (?:pending|failing)$").match
_HEADER = re.compile(r"  (\d{1,9})\) ").match
_ROW = re.compile(r"(?:  )+(?:([✔✓√])|-|(\d{1,9})\)) ").match
_DOTS = re.compile(r"  [.․,!]+$").match
_ROWS = Grammar(rf"(?:  )+(?:[-✔✓√]|\d++\)) {TITLE}(?:\(\d++ms\))?", r"  [.․,!]++", free=r"(?:  )+\S.*")
# A frame that a message or a diff quotes is indented otherwise.
_OWN_FRAME = Grammar(rf" {{6}}at {CALL}")
# `node --test` has the same rows, with a finer time.
_NODE_TIME = re.compile(r"\(\d+\.\d+ms\)$").search
_PRINTED_VALUE = re.compile(r"=|: |[,;:{\[]$|(?i:debug)|\d\d:\d\d").search
_MAX_TITLE_LINES = 30
_Titles = dict[str, set[str]]
"""The lines of each failure's title, by its number."""


class _Summary:
    """The totals and the failures below a tree. They tell its rows from lines that tests printed in their likeness."""

    def __init__(self, totals: Lines, titles: _Titles) -> None:
        self._totals = totals
        self._titles = titles

    def real_signs(self, tree: Lines) -> set[str]:
        """The signs of passing and skipped rows that occur no more often than the totals count them."""
        used = Counter(row[1] or "-" for line in tree if (row := _ROW(line)) and not row[2])
        ticks = [sign for sign, _ in used.most_common() if sign != "-"][:1]
        limits = {"-": _total(self._totals, "pending"), **dict.fromkeys(ticks, _total(self._totals, "passing"))}
        return {sign for sign, limit in limits.items() if used[sign] <= limit}

    def details(self, number: str, title: str) -> bool:
        return title.strip() in self._titles.get(number, ())


def _total(totals: Lines, word: str) -> int:
    return next((int(line.split()[0][:9]) for line in totals if word in line), 0)


def mark(marks: Marks, lines: Lines, words: frozenset[str]) -> None:
    if "--dry-run" in words:
        # The rows are the answer.
        return
    folds_frames = "--full-trace" not in words
    start = index = 0
    while index < len(lines):
        if not lines[index]:
            index += 1
        elif _PASSING_TOTAL(lines[index]):
            end = index + 1
            while end < len(lines) and _OTHER_TOTAL(lines[end]):
                end += 1
            marks.rank(Tier.SUMMARY, range(index, end))
            read_total(marks, lines, end - 1, rf"{COUNT} failing", FAILURE)
            totals = lines[index:end]
            report = Report(marks, lines, folds_frames=folds_frames)
            titles, end = _mark_failures(report, lines, end, _total(totals, "failing"))
            tree = range(_run_start(lines, start, index) or start, index)
            _mark_tree(marks, lines, tree, _Summary(totals, titles))
            start = index = end
        elif _is_header_in_fragment(lines, index):
            _, end = _mark_failures(Report(marks, lines, folds_frames=folds_frames), lines, index, None)
            start = index = max(end, index + 1)
        else:
            index += 1
    # A run that `head` cut has no totals. A script's tree of ticks under two empty lines cannot be told from one.
    opening = _run_start(lines, start, len(lines))
    if opening and any(line.startswith("    ") and line.lstrip(" ").startswith("✔ ") for line in lines[opening:]):
        _mark_tree(marks, lines, range(opening, len(lines)), None)


def _run_start(lines: Lines, start: int, stop: int) -> int | None:
    """A run opens with two empty lines."""
    for index in range(stop - 1, start + 1, -1):
        if lines[index] and not lines[index - 1] and not lines[index - 2] and indent(lines[index]) == 2:
            return index
    return None


def _mark_tree(marks: Marks, lines: Lines, span: range, summary: _Summary | None) -> None:
    signs = summary.real_signs(lines[span.start : span.stop]) if summary else {"✔"}

    def kind_of(index: int) -> str | None:
        line = lines[index]
        if summary and _DOTS(line):
            return PROGRESS
        row = _ROW(line)
        if not row:
            return None
        if index > span.start and _is_printed(lines[index - 1], indent(line)):
            # The row tells which test printed it.
            return STAYS
        if row[2]:
            is_detailed = summary and summary.details(row[2], line[row.end() :])
            return FAILING if is_detailed else STAYS
        if (row[1] or "-") not in signs or _NODE_TIME(line, len(line) - 24):
            return STAYS
        return PASSING if row[1] else SKIPPED

    def is_heading(index: int) -> bool:
        """Tests print straight into the tree, so a heading must also fit the line before it."""
        line, before = lines[index], lines[index - 1] if index else ""
        depth = indent(line)
        fits = is_blank(before) or (depth > 2 and (indent(before) == depth - 2 or bool(_ROW(before))))
        return depth >= 2 and fits and not mentions_trouble(line) and not _PRINTED_VALUE(line)

    rows = Rows(lines)
    rows.hide_tree(span, kind_of, is_heading)
    if not summary:
        rows.show_last()
    rows.fold(marks, _ROWS)


def _is_printed(line: str, row_depth: int) -> bool:
    """Whether the line before a row is neither a row nor that row's heading."""
    return not (is_blank(line) or _ROW(line) or indent(line) == row_depth - 2 > 0)


def _is_header_in_fragment(lines: Lines, index: int) -> bool:
    if not _HEADER(lines[index]) or (index and lines[index - 1]):
        return False
    end = _nested_titles_end(lines, index)
    return lines[end - 1].endswith(":") and any(map(_OWN_FRAME, lines[end : end + 2 * _MAX_TITLE_LINES]))


def _mark_failures(report: Report, lines: Lines, start: int, count: int | None) -> tuple[_Titles, int]:
    """Mark `count` failures from `start` on, or those that a fragment has. Return their titles and their end."""
    titles: _Titles = {}
    number = 0
    while number != count:
        first = next((index for index in range(start, len(lines)) if not is_blank(lines[index])), start)
        header = _HEADER(lines[first]) if first < len(lines) else None
        if not header:
            break
        body = _title_end(lines, first)
        number = int(header[1])
        start = _body_end(lines, body, number, is_last=count in (None, number))
        failure = Failure(f"{number})", first, start)
        failure.header = range(first, body)
        failure.names = [(index, lines[index].strip().removesuffix(":")) for index in failure.header]
        *suites, title = [name.removeprefix(f"{number}) ") for _, name in failure.names]
        failure.whole_name = " > ".join((*suites, title))
        if body == _nested_titles_end(lines, first):
            failure.prefix, failure.title = "".join(f"{suite} > " for suite in suites), title
        report.add(failure, body, start, _OWN_FRAME)
        titles[header[1]] = {*suites, title}
    report.mark()
    return titles, start


def _nested_titles_end(lines: Lines, start: int) -> int:
    """Each suite's title is on a line of its own, indented further than the one before."""
    end = start + 1
    while end < len(lines) and indent(lines[end]) == 5 + 2 * (end - start):
        end += 1
    return end


def _title_end(lines: Lines, start: int) -> int:
    end = _nested_titles_end(lines, start)
    for index in range(end - 1, min(end + _MAX_TITLE_LINES, len(lines))):
        if is_cut_notice(lines[index]):
            break
        if lines[index].endswith(":"):
            return index + 1
    return end


def _body_end(lines: Lines, start: int, number: int, is_last: bool) -> int:
    """A message can hold anything, so it takes the next header, or the end of the last one's frames, to end it."""
    next_header = f"  {number + 1}) "
    has_frames = is_cut = False
    for index in range(start, len(lines)):
        line = lines[index]
        if line.startswith(next_header) or (is_last and has_frames and is_blank(line)):
            return index
        if is_cut and _is_header_in_fragment(lines, index):
            return index
        has_frames = _OWN_FRAME(line) is not None
        is_cut = is_cut or is_cut_notice(line)
    return len(lines)
