"""go test: the rows of `-v`, the logs of failing tests and subtests, and the stack dump of a panic or timeout."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import pairwise

from fonn.adapters.go.goroutines import mark_goroutines
from fonn.adapters.grammar import Grammar
from fonn.adapters.marks import Lines, Marks, Tier
from fonn.adapters.problem import ERROR, Problem, failing_row
from fonn.adapters.shared.failures import Failure, Role, mark_failures

CUES = ("\n=== RUN   ", "--- FAIL: ", "--- PASS: ", "\ngoroutine ")

_EVENT = Grammar(r"=== (?:RUN  |PAUSE|CONT |NAME )(?: (\S++))?")
_PROGRESS = Grammar(_EVENT, r"(?:    )*--- PASS: \S++ \(\d[\d.]*+s\)")
_RESULT = re.compile(r"((?:    )*)--- (PASS|FAIL|SKIP): (\S+) \(\d[\d.]*s\)$").match
_ENTRY = re.compile(r"( +)(\S+\.go:\d+): ?(.*)").match
_TRACE = "\tError Trace:\t"
_PACKAGE = ("ok  \t", "FAIL\t")
_ASKS_FOR_GOROUTINES = ("GOTRACEBACK=all", "GOTRACEBACK=system", "GOTRACEBACK=crash")
_CRASH = ("panic: ", "fatal error: ", "WARNING: DATA RACE")


class _Row:
    """A row of the runner's own, and the output that follows it up to `stop`."""

    __slots__ = ("index", "name", "stop", "verdict")

    def __init__(self, index: int, name: str, verdict: str) -> None:
        self.index = index
        self.stop = index + 1
        self.name = name
        self.verdict = verdict


def mark(marks: Marks, lines: Lines, words: frozenset[str]) -> None:
    failures: list[Failure] = []
    rows: list[_Row] = []
    entry_indent = ""
    for index, line in enumerate(lines):
        # The later lines of a log entry are indented further than its first, and may quote another run.
        quoted = entry_indent and line.startswith(entry_indent + "    ")
        if not quoted:
            entry_indent = _entry_indent(line)
        if not quoted and line and (row := _row(index, line)):
            rows.append(row)
        elif line and line.startswith(_PACKAGE):
            marks.rank(Tier.SUMMARY if line[0] == "F" else Tier.REST, (index,))
            failures += _mark_package(marks, lines, rows, line.split("\t")[1].partition(" ")[0])
            rows = []
        elif rows and rows[-1].stop == index and line not in ("PASS", "FAIL"):
            rows[-1].stop += 1
        if line and line.startswith(_CRASH):
            marks.rank(Tier.MESSAGE, (index,))
            marks.problems.append(Problem(ERROR, range(index, index + 1), line, (index,)))
    failures += _mark_package(marks, lines, rows, None)
    mark_failures(marks, lines, failures)
    _rank_later_entries(marks, lines, failures)
    if words.isdisjoint(_ASKS_FOR_GOROUTINES):
        mark_goroutines(marks, lines)


def _entry_indent(line: str) -> str:
    if line.startswith("    ") and ".go:" in line and (entry := _ENTRY(line)):
        return entry[1]
    return ""


def _row(index: int, line: str) -> _Row | None:
    if line.startswith("=== ") and (event := _EVENT(line)):
        return _Row(index, event[1] or "", "")
    # A subtest's result is indented once for each level of its name.
    if "--- " in line and (result := _RESULT(line)) and len(result[1]) <= 4 * result[3].count("/"):
        return _Row(index, result[3], result[2])
    return None


def _mark_package(marks: Marks, lines: Lines, rows: list[_Row], package: str | None) -> list[Failure]:
    """A row stays when output follows it, which is that test's, or when its test has no result.

    There is no `package` where the output ends before that package's own row.
    """
    last_result = {row.name: row.index for row in rows if row.verdict}
    failed = {row.name: row.index for row in rows if row.verdict == "FAIL"}
    started = {row.name for row in rows if not row.verdict}
    failures = []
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
        elif row.name in failed and row.verdict != "PASS" and row.stop > row.index + 1:
            failures.append(_failure(lines, row, failed[row.name], package or ""))
        elif row.verdict == "FAIL" or row.name not in last_result:
            marks.quote(row.index, row.name)
        has_begun = has_begun or (is_top and not row.verdict)
    # A test that only failed through its subtests is no problem of its own.
    told = {failure.label for failure in failures} | {name.rpartition("/")[0] for name in failed}
    marks.problems += (failing_row(row, name, file=package or "") for name, row in failed.items() if name not in told)
    results = [failure.names[0][0] for failure in failures]
    if results == sorted(set(results)):
        for failure, result in zip(failures, results, strict=True):
            failure.is_listed = result > failure.stop
    return failures


def _failure(lines: Lines, row: _Row, result: int, package: str) -> Failure:
    """Each log entry is a part. One that fits a line holds its own location, so it folds only if that is the same."""
    stop = row.index + 1
    entries: list[tuple[int, re.Match[str]]] = []
    for index in range(row.index + 1, row.stop):
        if lines[index].startswith(_CRASH):
            break
        if (entry := _ENTRY(lines[index])) and (not entries or len(entry[1]) <= len(entries[0][1][1])):
            entries.append((index, entry))
        if lines[index].startswith(" "):
            stop = index + 1
    failure = Failure(row.name, row.index, stop, scope=package)
    failure.names.append((result, row.name))
    if not entries:
        return failure
    failure.title = row.name
    failure.place = (entries[0][0], entries[0][1][2])
    starts = [index for index, _ in entries]
    failure.add(Role.OUTPUT, row.index + 1, starts[0])
    # testify puts the location, the trace and the test's name on lines of their own.
    failure.locations = [index for index, entry in entries if not entry[3]]
    failure.locations += [index + 1 for index in failure.locations if index + 1 < stop and _TRACE in lines[index + 1]]
    for start, end in pairwise([*starts, stop]):
        _add_entry(lines, failure, start, end)
    failure.headline = next(_openings(failure), ())
    if result == stop and not _has_subtests(lines, result):
        failure.stop = result + 1
    return failure


def _has_subtests(lines: Lines, result: int) -> bool:
    return result + 1 < len(lines) and lines[result + 1].startswith("    ")


def _openings(failure: Failure) -> Iterator[range]:
    """The first lines of each log entry's message."""
    for part in failure.parts:
        if part.role is Role.MESSAGE:
            yield range(part.start, min(part.stop, part.start + 3))


def _rank_later_entries(marks: Marks, lines: Lines, failures: list[Failure]) -> None:
    """A Go test goes on after an error, so it may have many messages."""
    seen: set[tuple[str, ...]] = set()
    for failure in failures:
        for opening in _openings(failure):
            if (text := tuple(lines[opening.start : opening.stop])) not in seen:
                seen.add(text)
                marks.rank(Tier.MESSAGE, (failure.start, *opening))


def _add_entry(lines: Lines, failure: Failure, start: int, stop: int) -> None:
    for index in range(start, stop):
        field = lines[index].lstrip()
        if field.startswith("Error:  "):
            start = index
        elif field.startswith("Test:  "):
            stop = index
            break
    failure.add(Role.MESSAGE, start, stop)
