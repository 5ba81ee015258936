"""Collision's failures: a header, the message, an excerpt of the source and a few numbered frames."""

from __future__ import annotations

import re

from fonn.adapters.grammar import Grammar
from fonn.adapters.marks import Lines, Marks, Tier
from fonn.adapters.php import php_traces
from fonn.adapters.php.php_failures import mark_php_failures
from fonn.adapters.problem import FAILURE, WARNING
from fonn.adapters.shared.failures import Failure, Role
from fonn.adapters.shared.layout import has_own_spacing

SUITE = re.compile(r"   (?:PASS|FAIL|WARN|DEPR|NOTI|RISK|TODO|SKIP)  ([\w\\].*)").match
TOTALS = re.compile(r"  Tests: {2,4}\d+ [a-z]").match

_HEADER = re.compile(
    r"   (?:FAILED|DEPRECATED|WARNINGS?|NOTICES?|RISKY|INCOMPLETED?|SKIPPED)  (?=\S)|  • (?=[\w\\]+ > )"
    # In a narrow terminal, a long exception's class leaves room for only part of the badge.
    r"|   (?:F|FA|FAI|FAIL|FAILE|FAILED ?)(?=…)"
).match
_AT = re.compile(r"  at (.+:\d+)").fullmatch
_SOURCE = Grammar(r"  [➜ ] {1,6}\d+▕.*")
_FAILED_ROW = Grammar(r"  ⨯ .*")
_FAILED = ("   F", "  •")
_OLD_TITLE = re.compile(r"   [\w\\]+ ").fullmatch


class FailedRow:
    """A failing test's row in the list of tests. It has the whole name, which the failure's header may cut short."""

    def __init__(self, line: int, suite: str, name: str) -> None:
        self.line = line
        self.suite = suite
        self.name = name


def starts_failure(lines: Lines, index: int) -> bool:
    if not _HEADER(lines[index]):
        return False
    return lines[index].startswith(_FAILED) or (index > 0 and _is_rule(lines[index - 1]))


def _is_rule(line: str) -> bool:
    return line.startswith("  ──") and not line.strip("─ ")


def mark_report(marks: Marks, lines: Lines, start: int, rows: list[FailedRow]) -> int:
    """Mark the failures from `start` on. Return the line of the totals, or the number of lines if there is none."""
    starts, stop = _headers(lines, start)
    ends = [*starts[1:], stop if stop < len(lines) else _end_of_cut_failure(lines, starts)]
    failures = [_failure(marks, lines, first, end) for first, end in zip(starts, ends, strict=False)]
    _name_by_rows(marks, lines, [failure for failure in failures if failure.names], rows)
    mark_php_failures(marks, lines, failures)
    return stop


def _headers(lines: Lines, start: int) -> tuple[list[int], int]:
    """A message may quote another run, whose failures and totals are then not this run's."""
    starts: list[int] = []
    quotes_run = False
    for index in range(start, len(lines)):
        if TOTALS(lines[index]):
            if not quotes_run:
                return starts, index
            quotes_run = False
        elif SUITE(lines[index]):
            quotes_run = True
        elif not quotes_run and starts_failure(lines, index):
            starts.append(index)
    return starts, len(lines)


def _end_of_cut_failure(lines: Lines, starts: list[int]) -> int:
    """With no totals, the last failure ends with its excerpt: a later command may have printed the rest."""
    start = starts[-1] if starts else len(lines)
    return _excerpt(lines, start, len(lines)).stop or start + 1


def _excerpt(lines: Lines, start: int, stop: int) -> range:
    """The `at FILE:LINE` row and the source below it."""
    for index in range(start, stop - 1):
        if _SOURCE(lines[index + 1]) and _AT(lines[index]):
            return range(index, next((end for end in range(index + 1, stop) if not _SOURCE(lines[end])), stop))
    return range(0)


def _read_title(header: str) -> str:
    """`Class > name`, without the badge before it and the exception's class after it."""
    column = badge.end() if (badge := _HEADER(header)) else 0
    before, gap, last = header[column:].rstrip().rpartition("  ")
    if gap and last.isidentifier() and last[0].isupper():
        return before.rstrip()
    return header[column:].rstrip()


def _failure(marks: Marks, lines: Lines, start: int, stop: int) -> Failure:
    if stop - 1 > start and _is_rule(lines[stop - 1]):
        stop -= 1
    title = _read_title(lines[start])
    name = title.partition(" > ")[2] or title
    failure = Failure(
        f'"{name}"', start, stop, title=name, prefix=title.removesuffix(name), scope=title.rpartition(f" > {name}")[0]
    )
    failure.kind = FAILURE if lines[start].startswith(_FAILED) else WARNING
    if failure.kind == FAILURE:
        failure.names.append((start, title))
    if not has_own_spacing(title):
        marks.padding(start, start + 1, gaps=True)
    if start and _is_rule(lines[start - 1]):
        marks.padding(start - 1, start)
    excerpt = _excerpt(lines, start + 1, stop)
    if not excerpt:
        php_traces.describe(marks, lines, failure, start + 1)
        return failure
    php_traces.add_text_and_traces(marks, lines, failure, start + 1, excerpt.start)
    failure.add(Role.FRAMES, excerpt.start, excerpt.start + 1)
    failure.add(Role.SOURCE, excerpt.start + 1, excerpt.stop)
    php_traces.add_text_and_traces(marks, lines, failure, excerpt.stop, stop)
    at_excerpt = (excerpt.start, lines[excerpt.start].removeprefix("  at "))
    failure.place = failure.place or at_excerpt
    if not php_traces.is_library(at_excerpt[1]):
        failure.raised_at = at_excerpt
    message = start + 2 if _OLD_TITLE(lines[start + 1]) else start + 1
    failure.headline = [*range(start + 1, message), *php_traces.headline(lines, message, excerpt.start), excerpt.start]
    return failure


def _name_by_rows(marks: Marks, lines: Lines, failures: list[Failure], rows: list[FailedRow]) -> None:
    """Rows and failures come in one order. A row stays, and names its failure, unless the header says as much."""
    # `tail` cuts off the first rows, `head` the last failures.
    pairs = list(zip(failures[max(len(failures) - len(rows), 0) :], rows, strict=False))
    if not all(_is_same_test(failure.names[0][1], row) for failure, row in pairs):
        pairs = []
    for failure, row in pairs:
        if failure.names[0][1].endswith(f" > {row.name}") and not row.name.endswith("…"):
            marks.context(row.line, row.line + 1, "failing rows", _FAILED_ROW, (failures[0].start,), 1)
        else:
            failure.names, failure.is_listed = [(row.line, row.name)], True
            failure.label, failure.title = f'"{row.name}"', row.name
            if row.suite:
                failure.prefix, failure.scope = f"{row.suite} > ", row.suite
    for row in rows[len(pairs) :]:
        marks.rank(Tier.NAME, (row.line,))


def _is_same_test(title: str, row: FailedRow) -> bool:
    whole = f"{row.suite or title.partition(' > ')[0]} > {row.name}"
    shared = min(len(whole), len(title)) - 1
    return title == whole or ("…" in (title[-1:], whole[-1]) and title[:shared] == whole[:shared])
