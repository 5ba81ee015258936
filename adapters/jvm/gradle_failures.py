"""Gradle's failing tests: a `FAILED` row, then the exception, indented."""

from __future__ import annotations

from collections.abc import Mapping

from fonn.adapters.jvm.java_frames import ROWS, java_stacks
from fonn.adapters.marks import Lines, Marks
from fonn.adapters.shared.failures import Failure, mark_failures
from fonn.adapters.shared.layout import block_end
from fonn.adapters.shared.stacks import describe, fold_stacks, stacks_of


def mark_gradle_failures(marks: Marks, lines: Lines, names: Mapping[int, str]) -> None:
    """`names` has the name on each `FAILED` row, by the row's number."""
    failures = []
    for index, name in names.items():
        suite, _, test = name.partition(" > ")
        parents, separator, title = name.rpartition(" > ")
        failure = Failure(test, index, block_end(lines, index + 1, 4), title=title, prefix=parents + separator)
        failure.scope = suite
        failure.names = [(index, name)]
        failures.append(failure)
    stacks = list(stacks_of(failures, java_stacks(lines)))
    for failure, inside in zip(failures, stacks, strict=True):
        # The short format has no frames, so its place counts as the message: nothing else tells two errors apart.
        describe(failure, lines, range(failure.start + 1, failure.stop), inside)
    mark_failures(marks, lines, failures)
    fold_stacks(marks, lines, (stack for inside in stacks for stack in inside), ROWS)
