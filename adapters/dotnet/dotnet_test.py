"""The failures of `dotnet test`, and the copy of each that xUnit's adapter logs while it runs."""

from __future__ import annotations

import re
from collections.abc import Iterator

from fonn.adapters.dotnet.dotnet_frames import ROWS, dotnet_stacks
from fonn.adapters.grammar import Grammar
from fonn.adapters.marks import Lines, Marks
from fonn.adapters.problem import WARNING
from fonn.adapters.shared.failures import Failure, Role, mark_failures
from fonn.adapters.shared.layout import block_end, end_of_text, indent
from fonn.adapters.shared.rows import is_blank
from fonn.adapters.shared.stacks import Stack, describe, fold_stacks, stacks_of

_RESULT = Grammar(
    r"  (?:Failed|Passed|Skipped) (?P<name>\S.*?)(?: \[(?:< )?\d[\d hms]*+\])?",
    r"(?:failed|passed|skipped) (?P<remarks>(?:\(cancell?ed\) )?(?:\(try (?P<attempt>\d{1,9})\) )?)"
    r"(?P<test>\S.*) \(\d[\d hms]*+\)",
)
_TOTALS = Grammar(
    r"(?:Failed|Passed|Skipped)! ++- Failed: ++\d.*|Test Run (?:Failed|Successful|Aborted)\.|Total tests: \w++",
    r"Test (?:run )?summary: .+",
)
_FAILED = ("  Failed ", "failed ")
_OUTCOMES = (*_FAILED, "passed (try ", "skipped (try ")
_BUILD_ERROR = Grammar(r" ++\S.{0,1000}?: error TESTERROR:(?: (?P<rest>.+))?")
_NAMED = re.compile(r"(?P<name>\S.*?)(?: \((?:< )?\d[\d hms]*+\))?:(?: Error Message:|$)(?P<message>.*)").fullmatch
_MESSAGE, _TRACE = "  Error Message:", "  Stack Trace:"
_OUTPUT = Grammar(r"  (?:Standard (?:Output|Error)|Debug Traces|TestContext|Additional Information) Messages:")
_BETWEEN_FRAMES = re.compile(r"\s*-{3,5} (?:Inner Stack Trace|End of )|--\w+Exception$").match
_QUALIFIED = re.compile(r"((?:[\w+`]+\.)+)(.+)").fullmatch
_LOGGED = Grammar(
    r"\[xUnit\.net [\d:.]++\] {5}(?:(?P<failing>\S.*) \[FAIL\]|  \s*+(?P<detail>.+))|\[xUnit\.net [\d:.]++\]"
)
_LOGGED_FRAME = re.compile(r"(?P<file>.+?)\((?P<line>\d+),0\): (?P<call>at .+)").fullmatch


def mark(marks: Marks, lines: Lines, words: frozenset[str]) -> None:
    found = sorted([*_read_results(lines), *_read_build_errors(lines)], key=lambda one: one[0].start)
    failures = [failure for failure, _ in found]
    stacks = list(stacks_of(failures, dotnet_stacks(lines)))
    for (failure, body), inside in zip(found, stacks, strict=True):
        describe(failure, lines, body, [stack for stack in inside if stack.stop <= body.stop])
        failure.headline = [index for index in failure.headline if lines[index].strip() != _TRACE.strip()]
        failure.add(Role.OUTPUT, body.stop, failure.stop)
    mark_failures(marks, lines, failures)
    fold_stacks(marks, lines, (stack for inside in stacks for stack in inside), ROWS)
    _fold_logged_copies(marks, lines, failures, stacks)


def _failure(start: int, name: str, named_at: int) -> Failure:
    qualified = _QUALIFIED(name)
    prefix, title = qualified.groups() if qualified else ("", name)
    failure = Failure(title, start, start + 1, title=title, prefix=prefix, scope=prefix.rstrip("."))
    failure.names = [(named_at, name)]
    return failure


def _read_results(lines: Lines) -> Iterator[tuple[Failure, range]]:
    """The failures of VSTest's console logger and of Microsoft.Testing.Platform, each with its body."""
    rows = {index: row for index, line in enumerate(lines) if line.startswith(_OUTCOMES) and (row := _RESULT(line))}
    last_attempts = {row["test"]: int(row["attempt"]) for row in rows.values() if row["attempt"]}
    heads = [index for index in rows if lines[index].startswith(_FAILED)]
    for index, limit in zip(heads, [*heads[1:], len(lines)], strict=False):
        row = rows[index]
        failure = _failure(index, row["name"] or row["test"], index)
        if row["remarks"]:
            failure.title = failure.label = f"{failure.title} {row['remarks'].rstrip()}"
        # The totals count only a test's last try.
        if row["attempt"] and int(row["attempt"]) < last_attempts[row["test"]]:
            failure.kind = WARNING
        if body := _read_body(lines, failure, limit):
            yield failure, body


def _read_build_errors(lines: Lines) -> Iterator[tuple[Failure, range]]:
    """MSBuild's terminal logger prints a failure as an error, with the test's name and its message on one line."""
    for index, line in enumerate(lines):
        if "error TESTERROR:" not in line or not (error := _BUILD_ERROR(line)):
            continue
        stop = block_end(lines, index + 1, indent(line) + 1)
        named_at = index if error["rest"] else index + 1
        named = _NAMED(error["rest"] or lines[named_at].strip()) if named_at < stop else None
        if named:
            failure = _failure(index, named["name"], named_at)
            failure.stop, failure.header = stop, range(index, named_at + 1)
            failure.excerpts = {named_at: named["message"].strip()}
            printed = (below for below in range(named_at + 1, stop) if _OUTPUT(f"  {lines[below].lstrip()}"))
            yield failure, range(named_at, end_of_text(lines, named_at, next(printed, stop)))


def _read_body(lines: Lines, failure: Failure, limit: int) -> range:
    """The lines of the message and the trace. It also sets where the failure stops, after what the test printed."""
    start = failure.start + 1
    if lines[failure.start].startswith("failed "):
        failure.stop = block_end(lines, start, 2)
        return range(start, min(failure.stop, limit))
    if start == limit or lines[start] not in (_MESSAGE, _TRACE):
        return range(0)
    trace = next((index for index in range(start, limit) if lines[index] == _TRACE), None)
    stop = _end_of_message(lines, start, limit) if trace is None else trace + 1
    while stop < limit and (ROWS(lines[stop]) or is_blank(lines[stop]) or _BETWEEN_FRAMES(lines[stop])):
        stop += 1
    body = range(start + 1, end_of_text(lines, start, stop))
    if stop < limit and _OUTPUT(lines[stop]):
        while stop < limit and lines[stop][:1] in ("", " ") and not _RESULT(lines[stop]):
            stop += 1
    failure.stop = end_of_text(lines, start, stop)
    return body


def _end_of_message(lines: Lines, start: int, limit: int) -> int:
    """With no trace after it, a message goes on to the logger's next line."""
    for index in range(start, limit):
        line = lines[index]
        if _RESULT(line) or _TOTALS(line) or _OUTPUT(line) or _LOGGED(line):
            return index
    return limit if limit < len(lines) else min(start + 2, limit)


def _fold_logged_copies(marks: Marks, lines: Lines, failures: list[Failure], stacks: list[list[Stack]]) -> None:
    """xUnit logs a `[FAIL]` row, and when verbose the whole failure, before VSTest prints it."""
    first_frames: dict[str, int] = {}
    reports: dict[str, tuple[list[int], set[str]]] = {}
    for failure, inside in zip(failures, stacks, strict=True):
        frames = [first_frames.setdefault(stack.calls[line].text, line) for stack in inside for line in stack.staying()]
        texts = {lines[line].strip() for line in range(failure.start, failure.stop)}
        texts.update(failure.excerpts.values())
        reports[failure.names[0][1]] = ([failure.start, *failure.headline, *frames], {"", "Output:", *texts})
    report = None
    for index, line in enumerate(lines):
        logged = _LOGGED(line) if line.startswith("[xUnit.net ") else None
        if not logged:
            continue
        if logged["failing"]:
            report = reports.get(logged["failing"])
        detail = logged["detail"] or ""
        if frame := _LOGGED_FRAME(detail):
            detail = f"{frame['call']} in {frame['file']}:line {frame['line']}"
        if report and detail in report[1]:
            marks.context(index, index + 1, "xUnit's copy of failures below", _LOGGED, report[0])
