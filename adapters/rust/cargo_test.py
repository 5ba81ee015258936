"""cargo test: libtest's rows for each test binary, and the output of its failing tests."""

from __future__ import annotations

import re
from collections.abc import Iterator

from fonn.adapters.marks import Lines, Marks, Tier
from fonn.adapters.rust import rust_panics
from fonn.adapters.shared.failures import Failure, mark_failures
from fonn.adapters.shared.layout import with_text
from fonn.adapters.shared.rows import fold_rows

_PASSED = re.compile(r"test \S.* \.\.\. ok$").match
_DOTS = re.compile(r"\.+ \d+/\d+$").match
_FAILED = re.compile(r"test (\S.*?)(?: - should panic)? \.\.\. FAILED$|(\S.*) --- FAILED$").match
_HEADER = re.compile(r"---- (.+) stdout ----$").match
_RESULT = "test result: "
# Anyone's script may print "test server1 ... ok".
_SIGN = re.compile(r"running \d+ tests?$|test result: |---- .* stdout ----$|test (?:\w+::\w|\S+\.rs - )").match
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
    rust_panics.fold_backtraces(marks, lines)
    if not any(map(_SIGN, filter(None, lines))):
        return
    failures: list[Failure] = []
    position = 0
    for section in _sections(lines):
        _mark_rows(marks, lines, position, section.start, finished=True, section=section)
        marks.claim(section.start, section.stop)
        if section.failed:
            failures += _failures(lines, section)
        position = section.stop
    end = _last_result(lines, position, len(lines), position)
    _mark_rows(marks, lines, position, end, finished=True)
    _mark_rows(marks, lines, end, len(lines), finished=False)
    mark_failures(marks, lines, failures)


def _last_result(lines: Lines, start: int, stop: int, default: int) -> int:
    rows = reversed(with_text(lines, start, stop))
    return next((index for index in rows if lines[index].startswith(_RESULT)), default)


def _mark_rows(
    marks: Marks, lines: Lines, start: int, stop: int, finished: bool, section: _Section | None = None
) -> None:
    crashes = [index for index in range(start, stop) if "process didn't exit successfully" in lines[index]]
    for first, end in zip([start, *crashes], [*crashes, stop], strict=True):
        fold_rows(marks, lines, first, end, _PASSED, "passing rows", keep_last=end < stop or not finished)
    fold_rows(marks, lines, start, stop, _DOTS, "progress rows", keep_last=not finished)
    last_result = _last_result(lines, start, stop, -1)
    for index in with_text(lines, start, stop):
        line = lines[index]
        if line.startswith((_RESULT, "error: test failed", "error: doctest failed")):
            marks.rank(Tier.SUMMARY, (index,))
        elif line.endswith(" FAILED") and (row := _FAILED(line)):
            name = row[1] or row[2]
            if section and section.failed and name in section.names and index > last_result:
                marks.context(index, index + 1, "failing rows", _FAILED, (section.names[name],), 1)
                marks.quote(section.names[name], name)
            else:
                marks.quote(index, name)
    for index in crashes:
        marks.rank(Tier.SUMMARY, (index,))


def _sections(lines: Lines) -> Iterator[_Section]:
    """A section runs from its first header to the list that names that test, so a quoted run cannot end it."""
    start, first_name = -1, ""
    for index, line in enumerate(lines):
        if start < 0 and line and line.startswith("---- ") and (header := _HEADER(line)):
            start, first_name = index, header[1]
        elif line in _SECTIONS:
            names = _listed(lines, index + 1)
            if start >= 0 and first_name in names:
                yield _Section(start, index, names, line == _SECTIONS[0])
                start = -1
    if start >= 0:
        yield _Section(start, len(lines), {}, lines[start - 2] != _SECTIONS[1])


def _listed(lines: Lines, index: int) -> dict[str, int]:
    names = {}
    while index < len(lines) and lines[index].startswith("    "):
        names[lines[index][4:]] = index
        index += 1
    return names


def _failures(lines: Lines, section: _Section) -> Iterator[Failure]:
    headers = [
        (index, header[1])
        for index in range(section.start, section.stop)
        if (header := _HEADER(lines[index])) and (header[1] in section.names or not section.names)
    ]
    for (start, name), stop in zip(headers, [*(index for index, _ in headers[1:]), section.stop], strict=True):
        failure = Failure(name, start, stop)
        failure.names.append((start, name))
        rust_panics.read_panics(lines, failure)
        yield failure
