"""Gradle's failures: a test's `FAILED` row with its exception, and the reason that a build gives for its end."""

from __future__ import annotations

from collections.abc import Iterator

from fonn.adapters.grammar import Grammar
from fonn.adapters.jvm.java_frames import ROWS, java_stacks
from fonn.adapters.marks import Lines, Marks, Tier
from fonn.adapters.shared.failures import Failure, mark_failures
from fonn.adapters.shared.layout import block_end
from fonn.adapters.shared.rows import is_blank
from fonn.adapters.shared.stacks import describe, fold_stacks, stacks_of

_FAILED = Grammar(r"([^\s>](?>.{0,1000}? > ).+) FAILED")
_LINES_OF_A_REASON = 12


def mark(marks: Marks, lines: Lines, words: frozenset[str]) -> None:
    failures = []
    for index, line in enumerate(lines):
        if line in ("* What went wrong:", "* Where:"):
            marks.rank(Tier.MESSAGE, _reason(lines, index))
        elif " FAILED" in line and (row := _FAILED(line)):
            failures.append(_failure(lines, index, row[1]))
    stacks = list(stacks_of(failures, java_stacks(lines))) if failures else []
    for failure, inside in zip(failures, stacks, strict=True):
        # The short format has no frames, so its place counts as the message: nothing else tells two errors apart.
        describe(failure, lines, range(failure.start + 1, failure.stop), inside)
    mark_failures(marks, lines, failures)
    fold_stacks(marks, lines, (stack for inside in stacks for stack in inside), ROWS)


def _failure(lines: Lines, row: int, name: str) -> Failure:
    suite, _, test = name.partition(" > ")
    parents, separator, title = name.rpartition(" > ")
    failure = Failure(test, row, block_end(lines, row + 1, 4), title=title, prefix=parents + separator, scope=suite)
    failure.names = [(row, name)]
    return failure


def _reason(lines: Lines, start: int) -> Iterator[int]:
    for index, line in enumerate(lines[start : start + _LINES_OF_A_REASON], start):
        if is_blank(line):
            return
        yield index
        # The compiler's messages follow, for the second time.
        if line.startswith("> Compilation failed"):
            return
