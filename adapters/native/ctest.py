"""ctest: start and passing rows, repeated failures, and the passing cases of Unity and GoogleTest.

`--output-on-failure` prints the output of failing tests, and `-V` that of all. Under `-V` a failure's output stays even
if another test printed the same.
"""

from __future__ import annotations

import re
from collections.abc import Sequence

from fonn.adapters.grammar import Grammar
from fonn.adapters.marks import Lines, Marks, Tier
from fonn.adapters.native.ctest_output import read_reason
from fonn.adapters.problem import FAILURE
from fonn.adapters.shared.failures import Failure, Role, mark_failures
from fonn.adapters.shared.layout import has_own_spacing
from fonn.adapters.shared.rows import is_blank
from fonn.adapters.shared.totals import COUNT, read_total

CUES = (" Test  #", " Test #", " Test   #", " Test    #")

_START = Grammar(r" ++Start ++(\d++): .*")
_RESULT = re.compile(r" *(\d{1,9})/(\d{1,9}) Test +#(\d+): (\S.*)").match
_PASSED = Grammar(r" *+\d++/\d++ Test ++#\d++: \S.*\.{2} {3}Passed ++[\d.]++ sec")
_SUMMARY = re.compile(r"\d+% tests passed, \d+ tests failed out of ").match
_LISTED = re.compile(r"\t *\d+ - (.+) \(").match
_NUMBERED = re.compile(r"(\d+): ?").match
_SETUP = Grammar(
    r"test \d++",
    r"(?:UpdateCTestConfiguration  from :|Parse Config file:).*\.(?:tcl|ini)",
    r"(?:Done c|C)onstructing a list of tests",
    r"Updating test list for fixtures",
    r"Added 0 tests to meet fixture requirements",
    r"Checking test dependency graph(?:\.\.\.| end)",
    r"\d++: Test timeout computed to be: [\d.e+]++",
)
_LAUNCH = Grammar(r"\d++: (?:Test command|Working Directory): .*")
# What Unity and GoogleTest print for a passing case, and then for a program whose cases all passed.
_CASE_PASSED = Grammar(r"(?:\d++: )?(?:\S+:\d+:\w++:PASS|\[       OK \] \S++(?: \(\d++ ms\))?)")
_CASE_STARTED = Grammar(r"(?:\d++: )?\[ RUN      \] (\S++)")
_ALL_PASSED = Grammar(
    r"\d++:(?: -{20,}| [1-9]\d*+ Tests 0 Failures 0 Ignored| OK| Running main\(\) from \S++)?",
    r"\d++: \[(?:-{10}|={10})\] (?:Running \d|\d++ tests? from |Global test environment )[^:]*+",
    r"\d++: \[  PASSED  \] [1-9]\d*+ tests?\.",
)
_PROGRESS = Grammar(_SETUP, _START, _LAUNCH, _ALL_PASSED, _CASE_STARTED)


class _Test:
    def __init__(self, row: int, result: re.Match[str]) -> None:
        self.row = row
        self.number = result[3]
        self.name = result[4].partition(" ..")[0]
        self.outcome = result[4].removeprefix(self.name).lstrip(" .").removesuffix(" sec").rstrip("0123456789. ")
        self.passed = _PASSED(result.string) is not None
        self.output = range(0)
        """The lines after its row, where `--output-on-failure` prints."""


def mark(marks: Marks, lines: Lines, words: frozenset[str]) -> None:
    tests: list[_Test] = []
    start = done = total = 0
    for index, line in enumerate(lines):
        if " Test " in line and (result := _RESULT(line)):
            # A failing test's output may quote another run, whose rows do not continue the count.
            quoted = tests and not tests[-1].passed and (int(result[2]) != total or int(result[1]) < done)
            if not quoted:
                done, total = int(result[1]), int(result[2])
                tests.append(_Test(index, result))
        elif "% tests passed" in line and _SUMMARY(line) and (done == total or not tests or tests[-1].passed):
            marks.rank(Tier.SUMMARY, (index,))
            read_total(marks, lines, index, rf"{COUNT} tests failed", FAILURE)
            _mark_run(marks, lines, range(start, index), tests, finished=True)
            start, tests = index + 1, []
        elif line.startswith("\t") and not tests and start and (listed := _LISTED(line)):
            marks.rank(Tier.NAME, (index,))
            marks.quote(index, listed[1])
    _mark_run(marks, lines, range(start, len(lines)), tests, finished=False)


def _mark_run(marks: Marks, lines: Lines, span: range, tests: Sequence[_Test], finished: bool) -> None:
    if not tests:
        return
    by_number = {test.number: test for test in tests}
    failing = [test for test in tests if not test.passed]
    for test, following in zip(tests, [*(test.row for test in tests[1:]), span.stop], strict=True):
        if not test.passed:
            test.output = range(test.row + 1, _end_of_output(lines, test.row + 1, following))
    captured = {index for test in failing for index in test.output}
    spoke: dict[str, list[int]] = {}
    for index in span:
        stays = index not in captured and not _fold_progress(marks, lines, index, by_number)
        if stays and (numbered := _NUMBERED(lines[index])):
            spoke.setdefault(numbered[1], []).append(index)
    for test in tests:
        # The row of a passing test stays where it says whose output that was.
        if test.passed and test.number not in spoke and (finished or test is not tests[-1]):
            marks.noise(test.row, test.row + 1, "passing tests", _PASSED, 1)
        elif not has_own_spacing(test.name):
            marks.padding(test.row, test.row + 1, gaps=True)
    first = len(marks.problems)
    mark_failures(marks, lines, [_failure(marks, lines, test, spoke.pop(test.number, [])) for test in failing])
    for test, problem in zip(failing, marks.problems[first:], strict=True):
        if not problem.message:
            problem.message, problem.message_lines = test.outcome, (test.row,)


def _end_of_output(lines: Lines, start: int, stop: int) -> int:
    """Before the next result come the rows of tests that have started; under `-V`, their output too."""
    if start < stop and (_SETUP(lines[start]) or _NUMBERED(lines[start])):
        return start
    while start < stop and (is_blank(lines[stop - 1]) or _START(lines[stop - 1])):
        stop -= 1
    return stop


def _fold_progress(marks: Marks, lines: Lines, index: int, by_number: dict[str, _Test]) -> bool:
    """Fold a line that only says that a test started or that one of its cases passed."""
    line = lines[index]
    row = _START(line) or _NUMBERED(line)
    test = by_number.get(row[1]) if row else None
    if _SETUP(line) or (test and test.row > index and _START(line)):
        marks.noise(index, index + 1, "progress", _PROGRESS)
    elif test is None or test.row < index:
        return False
    elif test.passed and (_LAUNCH(line) or _ALL_PASSED(line)):
        marks.noise(index, index + 1, "progress", _PROGRESS)
    else:
        return _fold_case(marks, lines, index)
    return True


def _fold_case(marks: Marks, lines: Lines, index: int) -> bool:
    if _CASE_PASSED(lines[index]):
        marks.noise(index, index + 1, "passing cases", _CASE_PASSED, 1)
        return True
    started = _CASE_STARTED(lines[index])
    if started and index + 1 < len(lines) and f"[       OK ] {started[1]} " in lines[index + 1]:
        marks.noise(index, index + 1, "progress", _PROGRESS)
        return True
    return False


def _failure(marks: Marks, lines: Lines, test: _Test, verbose_output: Sequence[int]) -> Failure:
    failure = Failure(test.name, test.row, max(test.output.stop, test.row + 1))
    failure.names.append((test.row, test.name))
    start = test.output.start
    for index in test.output:
        if _fold_case(marks, lines, index):
            failure.add(Role.MESSAGE, start, index)
            start = index + 1
    failure.add(Role.MESSAGE, start, test.output.stop)
    told = [*verbose_output, *(index for part in failure.parts for index in range(part.start, part.stop))]
    read_reason(failure, lines, [index for index in told if not _SETUP(lines[index])])
    marks.rank(Tier.EXAMPLE, verbose_output)
    return failure
