"""SymPy's `bin/test`: passing rows, library frames, repeated failures."""

from __future__ import annotations

import re
from collections.abc import Iterator

from fonn.adapters.grammar import Grammar
from fonn.adapters.marks import Lines, Marks, Tier
from fonn.adapters.python import python_frames
from fonn.adapters.python.python_rows import LAST_ROWS, fold_chosen
from fonn.adapters.shared.failures import Failure, mark_failures
from fonn.adapters.shared.rows import fold_rows

CUES = ("= test process starts =", " tests finished: ")

_PASSED = Grammar(r"test_\w++ ok")
_FILE_PASSED = Grammar(r"\S+\.py\[\d+\] [.fsw]++ *+\[OK\]")
_HEADER = re.compile(r"_* (\S+\.py:\w+) _*")


def mark(marks: Marks, lines: Lines, words: frozenset[str]) -> None:
    for start, headers, stop in _runs(lines):
        rows_stop = headers[0] if headers else stop
        keep_last = 0 if rows_stop < len(lines) else LAST_ROWS
        # A test that prints "ok" and then fails has a row that looks like a passing one.
        failed = {lines[header].strip("_ ").rpartition(":")[2] + " ok" for header in headers}
        rows = range(start, rows_stop)
        passed = [index for index in rows if _PASSED(lines[index]) and lines[index] not in failed]
        chosen = set(passed[: max(len(passed) - keep_last, 0)])
        fold_chosen(marks, chosen, _PASSED, "ok rows", chosen)
        fold_rows(marks, lines, start, rows_stop, _FILE_PASSED, "OK files", keep_last)
        ends = [*(_start_of_failure(lines, index) for index in headers[1:]), stop]
        mark_failures(marks, lines, [_failure(marks, lines, *span) for span in zip(headers, ends, strict=False)])
        if stop < len(lines):
            # Long totals wrap.
            marks.rank(Tier.SUMMARY, range(stop, stop + 1 if "seconds" in lines[stop] else min(stop + 2, len(lines))))
            marks.padding(stop, stop + 1)


def _runs(lines: Lines) -> Iterator[tuple[int, list[int], int]]:
    """Where each run starts, its failures' headers, and where its totals are."""
    start = 0
    headers: list[int] = []
    for index, line in enumerate(lines):
        if line.startswith(("_", " ")) and ".py:" in line and _HEADER.fullmatch(line):
            headers.append(index)
        elif line.lstrip("=").startswith(" tests finished: "):
            yield start, headers, index
            start, headers = index + 1, []
    yield start, headers, len(lines)


def _start_of_failure(lines: Lines, header: int) -> int:
    has_rule = header > 0 and len(lines[header - 1]) > 20 and not lines[header - 1].strip("_")
    return header - 1 if has_rule else header


def _failure(marks: Marks, lines: Lines, header: int, stop: int) -> Failure:
    name = lines[header].strip("_").strip()
    start = _start_of_failure(lines, header)
    file, _, test = name.rpartition(":")
    failure = Failure(test, start, stop, title=test, prefix=f"{file}:", scope=file)
    failure.header = (header,)
    failure.names = [(header, name)]
    marks.padding(start, header + 1)
    python_frames.read_failure(marks, lines, failure, header + 1, stop)
    return failure
