"""go test: the rows of `-v`, the logs of failing tests and subtests, and the stack dump of a panic or timeout."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import pairwise

from fonn.adapters.go.goroutines import mark_goroutines
from fonn.adapters.marks import Lines, Marks, Tier
from fonn.adapters.shared.failures import Failure, Role, mark_failures

_EVENT = re.compile(r"=== (?:RUN  |PAUSE|CONT |NAME ) (\S*)$").match
_RESULT = re.compile(r"((?:    )*+)--- (PASS|FAIL|SKIP): (\S+) \(\d[\d.]*s\)$").match
_ENTRY = re.compile(r"( +)(\S+\.go:\d+): ?(.*)").match
_PACKAGE = ("ok  \t", "FAIL\t")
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
            entry = _ENTRY(line) if line.startswith("    ") and ".go:" in line else None
            entry_indent = entry[1] if entry else ""
        if not quoted and line and (row := _row(index, line)):
            rows.append(row)
        elif line and line.startswith(_PACKAGE):
            marks.rank(Tier.SUMMARY if line[0] == "F" else Tier.REST, (index,))
            failures += _mark_package(marks, lines, rows, finished=True)
            rows = []
        elif rows and rows[-1].stop == index and line not in ("PASS", "FAIL"):
            rows[-1].stop += 1
        if line and line.startswith(_CRASH):
            marks.rank(Tier.MESSAGE, (index,))
    failures += _mark_package(marks, lines, rows, finished=False)
    mark_failures(marks, lines, failures)
    _rank_later_entries(marks, lines, failures)
    mark_goroutines(marks, lines)


def _row(index: int, line: str) -> _Row | None:
    if line.startswith("=== ") and (event := _EVENT(line)):
        return _Row(index, event[1], "")
    # A subtest's result is indented once for each level of its name.
    if "--- " in line and (result := _RESULT(line)) and len(result[1]) <= 4 * result[3].count("/"):
        return _Row(index, result[3], result[2])
    return None


def _is_progress(line: str) -> bool:
    return bool(_EVENT(line) or ((result := _RESULT(line)) and result[2] == "PASS"))


def _mark_package(marks: Marks, lines: Lines, rows: list[_Row], finished: bool) -> list[Failure]:
    """A row stays when output follows it, which is that test's, or when its test has no result."""
    last_result = {row.name: row.index for row in rows if row.verdict}
    failed = {row.name: row.index for row in rows if row.verdict == "FAIL"}
    failures = []
    for row in rows:
        is_bare = row.stop == row.index + 1 and (finished or row is not rows[-1])
        if is_bare and row.verdict == "PASS":
            marks.noise(row.index, row.stop, "passing tests", _is_progress, 1)
        elif is_bare and not row.verdict and last_result.get(row.name, -1) > row.index:
            marks.noise(row.index, row.stop, "progress", _is_progress)
        elif row.name in failed and row.stop > row.index + 1:
            failures.append(_failure(lines, row, failed[row.name]))
        elif row.verdict == "FAIL" or row.name not in last_result:
            marks.quote(row.index, row.name)
    return failures


def _failure(lines: Lines, row: _Row, result: int) -> Failure:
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
    failure = Failure(row.name, row.index, stop)
    failure.names.append((result, row.name))
    if not entries:
        return failure
    failure.place = (entries[0][0], entries[0][1][2])
    starts = [index for index, _ in entries]
    failure.add(Role.OUTPUT, row.index + 1, starts[0])
    # testify puts the location, the trace and the test's name on lines of their own.
    failure.locations = [index for index, entry in entries if not entry[3]]
    for start, end in pairwise([*starts, stop]):
        _add_entry(lines, failure, start, end)
    failure.headline = next(_openings(failure), ())
    return failure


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
