"""gotestsum's closing sections. They tell every failure, which some of its formats have printed already."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

from fonn.adapters.go.go_results import CRASH, RESULT, Row, mark_package, read_report, take_in_results
from fonn.adapters.grammar import Grammar
from fonn.adapters.marks import Lines, Marks, Tier
from fonn.adapters.problem import ERROR, FAILURE, SUITE, WARNING, Problem
from fonn.adapters.shared.failures import Failure, mark_failures
from fonn.adapters.shared.layout import end_of_text, with_text
from fonn.adapters.shared.totals import COUNT, read_total

# A package that failed outside any test has no name after it.
_HEADING = Grammar(r"=== (FAIL|SKIP): (\S++) (\S*+)(?: \(re-run \d++\))? \((?:-?[\d.]++s|unknown|panic)\)")
_ERRORS = "=== Errors"
_SECTIONS = ("=== Skipped", "=== Failed", _ERRORS)
_DONE = re.compile(r"(?:DONE(?: \d++ runs,)?)? \d++ tests(?:, \d++ [a-z]++)* in [\d.]++s").match
_RETOLD = "retold failures"


class Told:
    """What a run printed before its closing sections."""

    def __init__(
        self, lines: Lines, span: range, rows: Sequence[Row], failures: Sequence[Failure], problems: Sequence[Problem]
    ) -> None:
        self.first_with_text = {lines[index]: index for index in reversed(span)}
        self.logs: dict[str, dict[str, int]] = {}
        """For each test, the first line of its own that has each text."""
        for row in rows:
            log = self.logs.setdefault(row.name, {})
            for index in range(row.index, row.stop):
                log.setdefault(lines[index], index)
        self.counted: dict[str, list[Failure | Problem]] = {}
        """What counts each test as a failure."""
        for failure in failures:
            if failure.kind == FAILURE:
                self.counted.setdefault(failure.label, []).append(failure)
        for problem in problems:
            if problem.kind == FAILURE:
                self.counted.setdefault(problem.name, []).append(problem)
        self.crashes = {
            one.span[0]: one
            for one in problems
            if one.kind == ERROR and not one.name and lines[one.span[0]].startswith(CRASH)
        }
        """Those that no result ties to a test, by their lines."""
        self.names_packages = any(lines[index].startswith(("FAIL\t", "FAIL ")) for index in span)


def summaries(lines: Lines) -> Iterator[range]:
    """Each is from its first heading, wherever a `tail` has left that, to the totals."""
    start: int | None = None
    for index, line in enumerate(lines):
        if start is None:
            if line.startswith("=== ") and (line in _SECTIONS or _HEADING(line)):
                start = index
        elif _DONE(line):
            yield range(start, index + 1)
            start = None
    if start is not None and any(map(_HEADING, lines[start : start + 2])):
        yield range(start, len(lines))


def mark_summary(marks: Marks, lines: Lines, span: range, told: Told) -> list[Failure]:
    """Returns the failures that are told only here."""
    has_totals = _DONE(lines[span[-1]]) is not None
    edges = [index for index in span if lines[index] in _SECTIONS or _HEADING(lines[index])]
    headings = {index: heading for index in edges if (heading := _HEADING(lines[index]))}
    parents = {(one[2], one[3].rpartition("/")[0]) for one in headings.values() if one[1] == "FAIL"}
    failures: list[Failure] = []
    skipped: list[Failure] = []
    for start, limit in pairwise([*edges, span.stop - has_totals]):
        block = range(start, end_of_text(lines, start, limit))
        if lines[start] == _ERRORS:
            _fold_errors(marks, lines, block, told)
        elif start in headings:
            verdict, package, name = headings[start].groups()
            if verdict == "SKIP":
                skipped.append(read_report(lines, _as_row(lines, block, name), start, package)[0])
            else:
                failures += _mark_failure(marks, lines, block, package, name, told, (package, name) in parents)
    _mark_skipped(marks, lines, skipped)
    if has_totals:
        # It counts a test whose subtests failed too.
        read_total(marks, lines, span[-1], rf"{COUNT} failure", FAILURE, SUITE)
    return failures


def _as_row(lines: Lines, block: range, name: str) -> Row:
    row = Row(block.start, name, "FAIL")
    # Before Go 1.20 a subtest's result was indented, and gotestsum left it in.
    row.stop = block.stop - (len(block) > 1 and RESULT(lines[block[-1]]) is not None)
    return row


def _mark_failure(
    marks: Marks, lines: Lines, block: range, package: str, name: str, told: Told, is_parent: bool
) -> list[Failure]:
    earlier = told.counted[name].pop() if told.counted.get(name) else None
    copies = _copies(lines, block, told.logs.get(name, {}) if name else told.first_with_text)
    if earlier is None and name in told.logs and copies is not None and (is_parent or (copies and not name)):
        marks.problems.append(Problem(SUITE, block, name=name, file=package))
        _fold_retold(marks, block, copies, with_heading=told.names_packages)
        return []
    if earlier is None and name and copies:
        earlier = _crash_of(name, copies, told)
    if earlier and copies is not None and (isinstance(earlier, Failure) or earlier.message or not copies):
        _fold_retold(marks, block, copies, with_heading=_settle_package(earlier, package) and told.names_packages)
        return []
    # The logs of tests that ran at the same time may have been mixed. Here each has its own.
    if earlier:
        earlier.kind = SUITE
    known = len(marks.problems)
    failures = mark_package(marks, lines, block, [_as_row(lines, block, name or package)], package, [name] * is_parent)
    for failure in failures:
        take_in_results(lines, failure, block.stop)
    for index in block:
        if lines[index].startswith(CRASH):
            marks.rank(Tier.MESSAGE, (index,))
    if not failures and len(marks.problems) == known:
        marks.problems.append(Problem(SUITE, block, name=name, file=package))
    return failures


def _crash_of(name: str, copies: list[tuple[range, int]], told: Told) -> Problem | None:
    """A test that hung, or whose process died, has no result. The crash in its log becomes its failure."""
    for copy, source in copies:
        for line in range(source, source + len(copy)):
            if crash := told.crashes.pop(line, None):
                crash.kind, crash.name, crash.span = FAILURE, name, range(source, line + 1)
                return crash
    return None


def _settle_package(earlier: Failure | Problem, package: str) -> bool:
    """Packages print at the same time, so the row that followed a test may be another's. Says whether it was right."""
    known = earlier.scope if isinstance(earlier, Failure) else earlier.file
    if package == "." or f"/{known}".endswith(f"/{package}"):
        return True
    if isinstance(earlier, Failure):
        earlier.scope = package
    else:
        earlier.file = package
    return False


def _fold_retold(marks: Marks, block: range, copies: list[tuple[range, int]], *, with_heading: bool) -> None:
    """The heading stays where nothing else says which package the test is in."""
    marks.claim(block.start, block.stop)
    if with_heading:
        marks.noise(block.start, block.start + 1, _RETOLD, _HEADING, 1)
    for copy, source in copies:
        marks.repeat(copy.start, copy.stop, source, _RETOLD if with_heading else "its log again")


def _copies(lines: Lines, block: range, earlier: Mapping[str, int]) -> list[tuple[range, int]] | None:
    """The stretches under a heading, each with the line from which it was printed before. None if anything is new."""
    copies: list[tuple[range, int]] = []
    for index in range(block.start + 1, block.stop):
        copy, source = copies[-1] if copies else (range(0), 0)
        if copy.stop == index and lines[source + len(copy)] == lines[index] and source + len(copy) < block.start:
            copies[-1] = range(copy.start, index + 1), source
        elif lines[index].strip():
            if lines[index] not in earlier:
                return None
            copies.append((range(index, index + 1), earlier[lines[index]]))
    return copies


def _fold_errors(marks: Marks, lines: Lines, block: range, told: Told) -> None:
    """The compiler's errors would otherwise count twice."""
    if with_text(lines, block.start + 1, block.stop) and (copies := _copies(lines, block, told.first_with_text)):
        marks.claim(block.start, block.stop)
        for copy, source in copies:
            marks.repeat(copy.start, copy.stop, source, "retold errors")


def _mark_skipped(marks: Marks, lines: Lines, skipped: list[Failure]) -> None:
    """Those with one reason fold as alike warnings do, and keep their names. They are no problems."""
    for one in skipped:
        one.kind = WARNING
    known = len(marks.problems)
    mark_failures(marks, lines, skipped)
    del marks.problems[known:]
