"""cargo test: passing rows, failing rows that are listed again, repeated failures, and library frames."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator

from fonn.adapters.grammar import Grammar
from fonn.adapters.marks import Lines, Marks, Tier
from fonn.adapters.problem import ERROR, FAILURE, Problem, failing_row
from fonn.adapters.rust import rust_panics
from fonn.adapters.shared.failures import Failure, mark_failures
from fonn.adapters.shared.rows import fold_rows
from fonn.adapters.shared.totals import COUNT, read_total

CUES = ("\ntest result: ", " ... ok\ntest ", " stdout ----\n", "\nstack backtrace:\n", " panicked at ")

_DOC_TEST = r"\S++ - (?:\S++ )?\(line \d++\)"
_PASSED = Grammar(rf"test (?:\[[\w-]++\] )?(?:{_DOC_TEST}|\S++)(?: - (?:should panic|compile(?: fail)?))? \.\.\. ok")
_DOTS = Grammar(r"\.++ \d++/\d++")
_FAILED = Grammar(r"test (\S.*?)(?: - should panic)? \.\.\. FAILED", r"(\S.*) --- FAILED")
_RUNNING = re.compile(r" +(?:Running (?:unittests )?|Doc-tests )(\S+)").match
_HEADER = re.compile(r"---- (.+) stdout ----$").match
_RESULT = "test result: "
# Anyone's script may print "test server1 ... ok".
_SIGN = re.compile(r"running \d+ tests?$|test result: |---- .* stdout ----$|test (?:\w+::\w|\S+\.rs - )").match
# So few failing rows cost little, and show where in the run the failures were.
_FEW_FAILURES = 5
_SECTIONS = ("failures:", "successes:")


class _Section:
    """The captured output of a run's failing tests, or under `--show-output` of its passing ones."""

    def __init__(self, start: int, stop: int, names: dict[str, int], failed: bool) -> None:
        self.start = start
        self.stop = stop
        self.names = names
        """Each name in the list that ends the section, with its line."""
        self.failed = failed


def mark(marks: Marks, lines: Lines, words: frozenset[str]) -> None:
    if "RUST_BACKTRACE=full" not in words:
        rust_panics.fold_backtraces(marks, lines)
    if not any(map(_SIGN, filter(None, lines))):
        rust_panics.mark_panics(marks, lines)
        return
    failures: list[Failure] = []
    position = 0
    sections = list(_sections(lines))
    for section in sections:
        _mark_rows(marks, lines, range(position, section.start), finished=True, section=section)
        marks.claim(section.start, section.stop)
        if section.failed:
            failures += _failures(lines, section, _binary(lines, position, section.start))
        position = section.stop
    end = max(_results(lines, range(position, len(lines))), default=position)
    _mark_rows(marks, lines, range(position, end), finished=True)
    _mark_rows(marks, lines, range(end, len(lines)), finished=False)
    mark_failures(marks, lines, failures)
    marks.problems += _only_listed(lines, sections, failures)


def _only_listed(lines: Lines, sections: list[_Section], failures: list[Failure]) -> Iterator[Problem]:
    """The failing tests with no captured output, as under `--nocapture`."""
    if _SECTIONS[0] not in lines:
        return
    reported = Counter(failure.title for failure in failures)
    panics = {name: panic for name, panic in rust_panics.panics_by_thread(lines).items() if name not in reported}
    quoted = {index for section in sections for index in range(section.start, section.stop)}
    for index, line in enumerate(lines):
        if line == _SECTIONS[0] and index not in quoted:
            for name, row in _listed(lines, index + 1).items():
                reported[name] -= 1
                if reported[name] < 0:
                    problem = panics.pop(name, None) or failing_row(row, name)
                    problem.kind, problem.name = FAILURE, name
                    yield problem


def _results(lines: Lines, span: range) -> list[int]:
    return [index for index in span if lines[index].startswith(_RESULT)]


def _binary(lines: Lines, start: int, stop: int) -> str:
    """The source file of the last test binary that was started."""
    rows = (_RUNNING(lines[index]) for index in reversed(range(start, stop)))
    return next((row[1] for row in rows if row), "")


def _mark_rows(marks: Marks, lines: Lines, span: range, finished: bool, section: _Section | None = None) -> None:
    crashes = [index for index in span if "process didn't exit successfully" in lines[index]]
    # Under `--nocapture`, what a test prints lands where its result would: its verdict then comes on a later line.
    unsure = _rows_with_a_later_verdict(lines, span)
    start = span.start
    for end in sorted({*crashes, *unsure, span.stop}):
        shows_how_far = end in crashes or (end == span.stop and not finished)
        fold_rows(marks, lines, start, end, _PASSED, "passing rows", keep_last=1 if shows_how_far else 0)
        start = end + 1
    fold_rows(marks, lines, span.start, span.stop, _DOTS, "progress rows", keep_last=0 if finished else 1)
    last_result = max(_results(lines, span), default=span.start - 1)
    for index in span:
        line = lines[index]
        if line.startswith((_RESULT, "error: test failed", "error: doctest failed")):
            marks.rank(Tier.SUMMARY, (index,))
            read_total(marks, lines, index, rf"passed; {COUNT} failed;", FAILURE)
        elif line.endswith(" FAILED") and (row := _FAILED(line)):
            name = row[1] or row[2]
            if section and section.failed and name in section.names and index > last_result:
                if len(section.names) > _FEW_FAILURES:
                    marks.context(index, index + 1, "failing rows", _FAILED, (section.names[name],), 1)
                marks.quote(section.names[name], name)
            else:
                marks.quote(index, name)
    for index in crashes:
        marks.rank(Tier.SUMMARY, (index,))
        if "(signal: " in lines[index]:
            marks.problems.append(Problem(ERROR, range(index, index + 1), lines[index].strip(), (index,)))


def _rows_with_a_later_verdict(lines: Lines, span: range) -> list[int]:
    found = []
    last_row: int | None = None
    for index in span:
        if lines[index].startswith("test ") and " ... " in lines[index]:
            last_row = index
        elif last_row is not None and lines[index] in ("ok", "FAILED"):
            found.append(last_row)
            last_row = None
    return found


def _sections(lines: Lines) -> Iterator[_Section]:
    """A section runs from its first header to the list that names that test, so a quoted run cannot end it."""
    start: int | None = None
    first_name = ""
    for index, line in enumerate(lines):
        if start is None and line.startswith("---- ") and (header := _HEADER(line)):
            start, first_name = index, header[1]
        elif line in _SECTIONS:
            names = _listed(lines, index + 1)
            if start is not None and first_name in names:
                yield _Section(start, index, names, line == _SECTIONS[0])
                start = None
    if start is not None:
        yield _Section(start, len(lines), {}, start < 2 or lines[start - 2] != _SECTIONS[1])


def _listed(lines: Lines, index: int) -> dict[str, int]:
    names = {}
    while index < len(lines) and lines[index].startswith("    "):
        names[lines[index][4:]] = index
        index += 1
    return names


def _failures(lines: Lines, section: _Section, binary: str) -> Iterator[Failure]:
    headers = [
        (index, header[1])
        for index in range(section.start, section.stop)
        if (header := _HEADER(lines[index])) and (header[1] in section.names or not section.names)
    ]
    is_listed = [name for _, name in headers] == list(section.names)
    for (start, name), stop in zip(headers, [*(index for index, _ in headers[1:]), section.stop], strict=True):
        failure = Failure(name, start, rust_panics.end_before_hint(lines, start, stop), title=name, scope=binary)
        failure.names.append((section.names[name] if is_listed else start, name))
        failure.is_listed = is_listed
        rust_panics.read_panics(lines, failure, range(start + 1, failure.stop))
        rust_panics.read_wrong_panic(lines, failure, range(start + 1, failure.stop))
        yield failure
