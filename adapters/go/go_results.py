"""The rows of Go's test runner, and the failures and problems in the rows of one package."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from itertools import takewhile

from fonn.adapters.go.go_entries import ENTRY, Entry, read_entries
from fonn.adapters.grammar import Grammar
from fonn.adapters.marks import Lines, Marks
from fonn.adapters.problem import ERROR, FAILURE, SUITE, Problem, failing_row
from fonn.adapters.shared.failure_model import wording
from fonn.adapters.shared.failures import Failure, Role
from fonn.adapters.shared.layout import with_text

_EVENT = Grammar(r"=== (?:RUN  |PAUSE|CONT |NAME )(?: (\S++))?")
_PROGRESS = Grammar(_EVENT, r"(?:    )*--- PASS: \S++ \(\d[\d.]*+s\)")
RESULT = re.compile(r"((?:    )*)--- (PASS|FAIL|SKIP): (\S+) \(\d[\d.]*s\)$").match
_TRACE = "\tError Trace:\t"
CRASH = ("panic: ", "fatal error: ", "WARNING: DATA RACE")
_LINES_OF_A_PRINT = 6


class Row:
    """A row of the runner's own, and the output that follows it up to `stop`."""

    __slots__ = ("index", "name", "stop", "verdict")

    def __init__(self, index: int, name: str, verdict: str) -> None:
        self.index = index
        self.stop = index + 1
        self.name = name
        self.verdict = verdict


def read_row(index: int, line: str) -> Row | None:
    if line.startswith("=== ") and (event := _EVENT(line)):
        return Row(index, event[1] or "", "")
    # A subtest's result is indented once for each level of its name.
    if "--- " in line and (result := RESULT(line)) and len(result[1]) <= 4 * result[3].count("/"):
        return Row(index, result[3], result[2])
    return None


def mark_package(
    marks: Marks, lines: Lines, span: range, rows: list[Row], package: str | None, parents: Collection[str] = ()
) -> list[Failure]:
    """A row stays when output follows it, which is that test's, or when its test has no result.

    There is no `package` where the output ends before that package's own row. `parents` are tests whose
    subtests failed outside these rows.
    """
    last_result = {row.name: row.index for row in rows if row.verdict}
    failed = {row.name: row.index for row in rows if row.verdict == "FAIL"}
    started = {row.name for row in rows if not row.verdict}
    reports: list[tuple[Failure, list[Entry]]] = []
    has_begun = False
    for row in rows:
        is_bare = row.stop == row.index + 1 and (package is not None or row is not rows[-1])
        is_top = "/" not in row.name
        # A test that also failed is flaky, and a result for a test that never started is somebody's print.
        is_telling = row.name in failed or (has_begun and is_top and row.name not in started)
        if is_bare and row.verdict == "PASS" and not is_telling:
            marks.noise(row.index, row.stop, "passing tests", _PROGRESS, 1)
        elif is_bare and not row.verdict and last_result.get(row.name, 0) > row.index:
            marks.noise(row.index, row.stop, "progress", _PROGRESS)
        elif row.name in failed and row.verdict != "PASS" and _has_log(lines, row):
            reports.append(read_report(lines, row, failed[row.name], package or ""))
        elif row.verdict == "FAIL" or row.name not in last_result:
            marks.quote(row.index, row.name)
        has_begun = has_begun or (is_top and not row.verdict)
    marks.problems += _other_problems(lines, span, reports, failed, package or "", parents)
    failures = [failure for failure, _ in reports]
    results = [failure.names[0][0] for failure in failures]
    if results == sorted(set(results)):
        for failure, result in zip(failures, results, strict=True):
            failure.is_listed = result > failure.stop
    return failures


def _has_log(lines: Lines, row: Row) -> bool:
    return row.stop > row.index + 1 and not lines[row.index + 1].startswith(CRASH)


def _other_problems(
    lines: Lines,
    span: range,
    reports: list[tuple[Failure, list[Entry]]],
    failed: dict[str, int],
    package: str,
    other_parents: Collection[str],
) -> Iterator[Problem]:
    """Each failing test counts once: by its log, or else by the panic that ended it, or else by its row."""
    parents = {name.rpartition("/")[0] for name in failed} | {name for name in failed if name in other_parents}
    counted = _count_once(reports, parents)
    for failure, entries in reports:
        places = {failure.raised_at[1]} if failure.raised_at else set()
        for entry in entries:
            if entry.is_error and entry.place[1] not in places:
                places.add(entry.place[1])
                yield _later_error(lines, failure, entry)
    names = {row: name for name, row in failed.items()}
    # The results of the tests that were running come just before a panic, with what those had logged.
    ended = {failure.stop: failure.label for failure, _ in reports} | {row + 1: name for row, name in names.items()}
    for start in (index for index in span if lines[index].startswith(CRASH)):
        message, recovered, _ = lines[start].partition(" [recovered")
        crash = Problem(ERROR, range(start, start + 1), message, (start,), file=package)
        if recovered and start in ended:
            crash.name = ended[start]
            if crash.name not in counted:
                counted.add(crash.name)
                crash.kind, crash.span = FAILURE, range(start - 1, start + 1)
        yield crash
    told = counted | parents
    yield from (failing_row(row, name, file=package) for name, row in failed.items() if name not in told)


def _count_once(reports: list[tuple[Failure, list[Entry]]], parents: set[str]) -> set[str]:
    """Under `-v`, a test's log may come in pieces. Returns the names of the tests that now count."""
    counted: set[str] = set()
    with_errors = [failure for failure, entries in reports if any(entry.is_error for entry in entries)]
    others = [failure for failure, entries in reversed(reports) if not any(entry.is_error for entry in entries)]
    for failure in with_errors:
        failure.kind = ERROR if failure.label in counted else FAILURE
        counted.add(failure.label)
    for failure in others:
        if failure.label in counted or failure.label in parents:
            failure.kind = SUITE
        counted.add(failure.label)
    return counted


def _later_error(lines: Lines, failure: Failure, entry: Entry) -> Problem:
    return Problem(
        ERROR,
        entry.span,
        "\n".join(wording(entry.excerpts.get(index, lines[index]), entry.place) for index in entry.message_lines),
        entry.message_lines,
        name=failure.label,
        file=failure.scope,
        raised_at=entry.place,
        test_place=entry.test_place,
    )


def read_report(lines: Lines, row: Row, result: int, package: str) -> tuple[Failure, list[Entry]]:
    """Each log entry is a part. One that fits a line holds its own location, so it folds only if that is the same."""
    stop = row.index + 1
    heads: list[tuple[int, re.Match[str]]] = []
    for index in range(row.index + 1, row.stop):
        if lines[index].startswith(CRASH):
            break
        if (head := ENTRY(lines[index])) and (not heads or len(head[1]) <= len(heads[0][1][1])):
            heads.append((index, head))
        if lines[index].startswith(" "):
            stop = index + 1
    failure = Failure(row.name, row.index, stop, scope=package)
    failure.names.append((result, row.name))
    if not heads:
        # An example's `got:` and `want:`, or a report that did not go through `t.Log`.
        printed = with_text(lines, row.index + 1, row.stop)[:_LINES_OF_A_PRINT]
        failure.explanation = list(takewhile(lambda index: not lines[index].startswith(CRASH), printed))
        return failure, []
    entries = read_entries(lines, heads, stop)
    failure.title = row.name
    failure.place = entries[0].place
    failure.add(Role.OUTPUT, row.index + 1, entries[0].span.start)
    # testify puts the location, the trace and the test's name on lines of their own.
    failure.locations = [entry.span.start for entry in entries if entry.is_bare]
    failure.locations += [index + 1 for index in failure.locations if index + 1 < stop and _TRACE in lines[index + 1]]
    for entry in entries:
        _add_entry(lines, failure, entry.span.start, entry.span.stop)
    # `t.Fatal` ends a test, so the last entry is the likeliest to be its error.
    error = next((entry for entry in entries if entry.is_error), entries[-1])
    failure.headline = [index for index in error.message_lines if not lines[index].lstrip().startswith("Messages:")]
    failure.explanation, failure.excerpts = error.message_lines, error.excerpts
    failure.raised_at, failure.test_place = error.place, error.test_place
    if result == stop and not _has_subtests(lines, result):
        failure.header, failure.stop = (row.index, result), result + 1
    return failure, entries


def take_in_results(lines: Lines, failure: Failure, stop: int) -> None:
    """gotestsum may end a test's log with its result, twice. Repeats fold with those rows, the last before `stop`."""
    rows = range(failure.stop, stop)
    if all("FAIL" in lines[index] and failure.title in lines[index] for index in rows):
        failure.header, failure.stop = (*failure.header, *rows), max(failure.stop, stop)


def _has_subtests(lines: Lines, result: int) -> bool:
    return result + 1 < len(lines) and lines[result + 1].startswith("    ")


def _add_entry(lines: Lines, failure: Failure, start: int, stop: int) -> None:
    for index in range(start, stop):
        field = lines[index].lstrip()
        if field.startswith("Error:  "):
            start = index
        elif field.startswith("Test:  "):
            stop = index
            break
    failure.add(Role.MESSAGE, start, stop)
