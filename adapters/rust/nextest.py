"""cargo-nextest's failures. Each test is a run of libtest of its own, and may be tried several times."""

from __future__ import annotations

import re
from collections.abc import Iterator

from fonn.adapters.grammar import Grammar
from fonn.adapters.marks import Lines, Marks
from fonn.adapters.problem import ERROR, FAILURE, SUITE, WARNING, failing_row
from fonn.adapters.rust import rust_panics
from fonn.adapters.rust.nextest_reports import SECTION, Report, read_reports, without_margins
from fonn.adapters.shared.failures import Failure, Role, mark_failures
from fonn.adapters.shared.layout import adjacent, with_text
from fonn.adapters.shared.totals import COUNT, read_total

_RESULT = Grammar(
    r" *+test result: (?:ok\. 1 passed; 0|FAILED\. 0 passed; 1) failed; 0 ignored; 0 measured; "
    r"\d++ filtered out; finished in [\d.]++s"
)
_LIBTEST = Grammar(_RESULT, r" *+(?:running 1 test|failures:)")
_NAMING = Grammar(
    r" *+test (\S++)(?: - should panic)? \.\.\. (?:ok|FAILED)", r" *+---- (\S++) stdout ----", r" {4,8}+([\w:#]++)"
)
_FRAME = Grammar(SECTION, _LIBTEST, _NAMING)
_PASSING = Grammar(_FRAME, r" ++(?:PASS|START) [\[ ][ \d.s\]]++(?:\([ \d/]++\) )?\S++ \S++")
# What libtest, the runtime and nextest say of a test that did not panic.
_VERDICTS = ("Error: ", "note: test did not panic")
_FATAL = "fatal runtime error: "
_ENDING = re.compile(r"\(test (?:aborted|failed|timed) ").match
_LAST_WORDS = 2
_LINES_OF_A_MESSAGE = 3


def mark(marks: Marks, lines: Lines, words: frozenset[str]) -> None:
    reports = read_reports(lines)
    printed = without_margins(lines, reports)
    tests: dict[tuple[int, str, str], list[Report]] = {}
    for report in reports:
        tests.setdefault(report.test, []).append(report)
    failures = {one: failure for tries in tests.values() for one, failure in _failures(marks, printed, tries).items()}
    has_shown_result = False
    for report in reports:
        if report.has_passed and report.output:
            _fold_passing(marks, printed, report)
        elif report in failures:
            # The guard wants libtest's verdict to stay once.
            frame = [index for index in _frame(printed, report) if has_shown_result or not _RESULT(lines[index])]
            frame = [index for index in frame if index not in failures[report].header]
            has_shown_result = has_shown_result or any(_RESULT(lines[index]) for index in report.output)
            _fold_frame(marks, printed, report, frame)
    mark_failures(marks, lines, sorted(failures.values(), key=lambda failure: failure.start))
    if failures and "RUST_BACKTRACE=full" not in words:
        rust_panics.fold_backtraces(marks, printed)
    for index, line in enumerate(lines):
        if line.startswith("     Summary ["):
            read_total(marks, lines, index, rf", {COUNT} (?:failed|exec failed|timed out)", FAILURE)


def _failures(marks: Marks, lines: Lines, reports: list[Report]) -> dict[Report, Failure]:
    """One test counts once: by its first try with output, or else by its last row. If it passed, it is a warning."""
    failing = [report for report in reports if not report.has_passed]
    kind = WARNING if reports[-1].has_passed else FAILURE
    found: dict[Report, Failure] = {}
    by_attempt: dict[str, Report] = {}
    messages: set[tuple[str, ...]] = set()
    for report in failing:
        marks.quote(report.row, report.name)
        first = by_attempt.setdefault(report.attempt, report) if report.output else None
        if first is None or (first is not report and _repeats(marks, lines, report, first)):
            marks.claim(report.span.start, report.span.stop)
            continue
        failure = _failure(lines, report)
        message = tuple(failure.text_at(lines, index) for index in failure.headline)
        failure.kind = SUITE if message in messages else ERROR if found and kind == FAILURE else kind
        messages.add(message)
        found[report] = failure
    if failing and not found:
        last = failing[-1]
        marks.problems.append(
            failing_row(last.row, last.name, "" if last.status == "FAIL" else last.status, last.binary)
        )
        marks.problems[-1].kind = kind
    return found


def _repeats(marks: Marks, lines: Lines, report: Report, first: Report) -> bool:
    """`--failure-output immediate-final` prints each output again under the totals."""
    output = report.output
    is_copy = lines[output.start : output.stop] == lines[first.output.start : first.output.stop]
    if is_copy:
        marks.repeat(output.start, output.stop, first.output.start, "its output again")
    return is_copy


def _failure(lines: Lines, report: Report) -> Failure:
    prefix = f"(try {report.attempt}) " if report.attempt else ""
    start, stop = report.span.start, report.span.stop
    label = f"{report.name} {prefix}".rstrip()
    failure = Failure(label, start, stop, title=report.name, prefix=prefix, scope=report.binary)
    failure.names.append((report.row, report.name))
    headings = [index for index in report.output if SECTION(lines[index]) and report.name in lines[index]]
    failure.header = sorted({start, report.row, *headings})
    frame = set(_frame(lines, report))
    told = [index for index in with_text(lines, report.output.start, report.output.stop) if index not in frame]
    for run in adjacent(lines, told):
        block = range(run[0], run[-1] + 1)
        if not failure.headline and rust_panics.has_panic(lines, block):
            rust_panics.read_panics(lines, failure, block)
        else:
            failure.add(Role.OUTPUT, block.start, block.stop)
    rust_panics.read_wrong_panic(lines, failure, told)
    if not failure.headline:
        failure.headline = _without_a_panic(lines, report, told)
        failure.excerpts[report.row] = report.status
    return failure


def _without_a_panic(lines: Lines, report: Report, told: list[int]) -> list[int]:
    """A signal, an exit code or a timeout is the same for any cause, so the test's last words go with it."""
    endings = [index for index in told if _ENDING(lines[index])]
    printed = [index for index in told if index not in endings and lines[index].strip() != f"test {report.name} ..."]
    has_returned = not endings and report.status in ("FAIL", "RETRY", "XFAIL")
    for position, index in enumerate(printed):
        if lines[index].startswith(_FATAL) or (has_returned and lines[index].startswith(_VERDICTS)):
            return [*printed[position : position + _LINES_OF_A_MESSAGE], *endings[-1:]]
    if has_returned and printed:
        return printed[-1:]
    return sorted([*printed[-_LAST_WORDS:], *(endings[-1:] or [report.row])])


def _frame(lines: Lines, report: Report) -> Iterator[int]:
    """The headings of sections, and libtest's own lines, which tell no more than the test's row does."""
    is_stderr = False
    for index in report.output:
        line = lines[index]
        if SECTION(line):
            is_stderr = "stderr" in line.partition(":")[0].lower()
            yield index
        elif not is_stderr and (_LIBTEST(line) or ((named := _NAMING(line)) and report.name in named.groups())):
            yield index


def _fold_frame(marks: Marks, lines: Lines, report: Report, frame: list[int]) -> None:
    for run in adjacent(lines, frame):
        # A heading stays over what the test printed.
        kept = SECTION(lines[run[-1]]) is not None
        if len(run) > kept:
            marks.context(run[0], run[-1 - kept] + 1, "libtest's rows", _FRAME, (report.row,))


def _fold_passing(marks: Marks, lines: Lines, report: Report) -> None:
    marks.claim(report.span.start, report.span.stop)
    frame = list(_frame(lines, report))
    is_silent = frame == with_text(lines, report.output.start, report.output.stop)
    if is_silent and _PASSING(lines[report.row]):
        marks.noise(report.span.start, report.span.stop, "passing tests", _PASSING, 1)
    else:
        _fold_frame(marks, lines, report, frame)
