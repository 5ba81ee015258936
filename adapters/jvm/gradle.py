"""Gradle's failures: a test's `FAILED` row with its exception, and the reason that a build gives for its end."""

from __future__ import annotations

import re
from collections.abc import Iterator

from fonn.adapters.grammar import Grammar
from fonn.adapters.jvm.gradle_logs import fold_logs_of_passing_classes
from fonn.adapters.jvm.java_frames import ROWS, java_stacks
from fonn.adapters.jvm.quiet_logs import are_asked_for
from fonn.adapters.jvm.spring import fold_context_descriptions
from fonn.adapters.marks import Lines, Marks, Tier
from fonn.adapters.problem import ERROR, Problem
from fonn.adapters.shared.failures import Failure, mark_failures
from fonn.adapters.shared.layout import block_end
from fonn.adapters.shared.rows import is_blank
from fonn.adapters.shared.stacks import describe, fold_stacks, stacks_of

_FAILED = Grammar(r"([^\s>](?>.{0,1000}? > ).+) FAILED")
_WENT_WRONG = "* What went wrong:"
_TOLD_ABOVE = re.compile(r" *+> (?:Compilation (?:failed|error)|There were failing tests)").match
_WHERE = re.compile(r"(?:Build|Settings) file '(.+)' line: \d++$").match
_SHORT_PLACE = re.compile(r" ++(?:Caused by: )?[\w.$]++ at (\S++(?<=\d))$").match
_LINES_OF_A_REASON = 12
_LINES_OF_A_MESSAGE = 5


def mark(marks: Marks, lines: Lines, words: frozenset[str]) -> None:
    failures = []
    for index, line in enumerate(lines):
        if line in (_WENT_WRONG, "* Where:"):
            reason = list(_reason(lines, index))
            marks.rank(Tier.MESSAGE, reason)
            if line == _WENT_WRONG and reason[1:] and not any(map(_TOLD_ABOVE, lines[index : reason[-1] + 1])):
                marks.problems.append(_failed_build(lines, reason))
        elif " FAILED" in line and (row := _FAILED(line)):
            failures.append(_failure(lines, index, row[1]))
    stacks = list(stacks_of(failures, java_stacks(lines))) if failures else []
    for failure, inside in zip(failures, stacks, strict=True):
        # The short format has no frames, so its place counts as the message: nothing else tells two errors apart.
        describe(failure, lines, range(failure.start + 1, failure.stop), inside)
        if not inside:
            places = ((index, row[1]) for index in reversed(failure.headline) if (row := _SHORT_PLACE(lines[index])))
            failure.raised_at = next(places, None)
    mark_failures(marks, lines, failures)
    fold_stacks(marks, lines, (stack for inside in stacks for stack in inside), ROWS)
    if not are_asked_for(words, ("--tests", "--info", "-i", "--debug", "-d")):
        fold_logs_of_passing_classes(marks, lines, failures)
    fold_context_descriptions(marks, lines)


def _failure(lines: Lines, row: int, name: str) -> Failure:
    suite, _, test = name.partition(" > ")
    parents, separator, title = name.rpartition(" > ")
    failure = Failure(test, row, block_end(lines, row + 1, 4), title=title, prefix=parents + separator, scope=suite)
    failure.names = [(row, name)]
    return failure


def _failed_build(lines: Lines, reason: list[int]) -> Problem:
    """Each cause is indented under the one before, so the last lines say most."""
    start, first, *causes = reason
    told = [first, *causes[1 - _LINES_OF_A_MESSAGE :]]
    problem = Problem(ERROR, range(start, reason[-1] + 1), "\n".join(lines[index].strip() for index in told), told)
    if start >= 3 and (where := _WHERE(lines[start - 2])):
        problem.span = range(start - 3, reason[-1] + 1)
        problem.file, problem.raised_at = where[1], (start - 2, where[0][where.start(1) :])
    return problem


def _reason(lines: Lines, start: int) -> Iterator[int]:
    for index, line in enumerate(lines[start : start + _LINES_OF_A_REASON], start):
        if is_blank(line):
            return
        yield index
        # The compiler's messages follow, for the second time.
        if line.startswith("> Compilation failed"):
            return
