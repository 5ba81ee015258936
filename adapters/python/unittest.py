"""unittest, also under Django: `ok` rows, library frames, repeated failures."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from fonn.adapters.grammar import Grammar
from fonn.adapters.marks import Lines, Marks, Tier
from fonn.adapters.problem import FAILURE
from fonn.adapters.python import python_frames
from fonn.adapters.python.python_rows import FEW_FAILURES, LAST_ROWS, fold_chosen
from fonn.adapters.shared.failures import Failure, Role, mark_failures
from fonn.adapters.shared.layout import with_text
from fonn.adapters.shared.totals import COUNT, read_total

CUES = ("-\nRan ", " ... ok\n", "=\nFAIL: ", "=\nERROR: ")

_DOUBLE_RULE = "=" * 70
_RULE = "-" * 70
_HEADERS = ("FAIL: ", "ERROR: ", "UNEXPECTED SUCCESS: ")
_RAN = re.compile(r"Ran \d+ tests? in \d+\.\d+s")
_VERDICT = re.compile(r"(?:OK|FAILED|NO TESTS RAN)(?: \(.*\))?")
_FAILED = rf"(?:(?<!expected )failures|errors|unexpected successes)={COUNT}"
_NAME = re.compile(r"\w++ \([\w.]++\)")
# Anyone's script may print "disk1 (dev.sda1) ... ok".
_TEST = r"(?:test\w*+|runTest) \([^\W\d]\w*+(?:\.[^\W\d]\w*+)*\)"
_PASSED = Grammar(rf"(?:{_TEST}|Doctest: \S++) \.\.\. ok")
_DOCUMENTED = Grammar(_TEST)
_PASSING = Grammar(_PASSED, _DOCUMENTED, free=r".* \.\.\. ok")
_FAILING = Grammar(r".* \.\.\. (?:FAIL|ERROR)")


def mark(marks: Marks, lines: Lines, words: frozenset[str]) -> None:
    start = 0
    for headers, end, finished in _runs(lines):
        rows = range(start, headers[0] if headers else end)
        failed = {lines[rule + 1].partition(": ")[2].partition(")")[0] for rule in headers}
        _fold_rows(marks, lines, rows, failed, finished=finished or bool(headers))
        if len(headers) > FEW_FAILURES:
            _fold_failing_rows(marks, lines, start, headers)
        _mark_failures(marks, lines, headers, end)
        if finished:
            marks.padding(end, end + 1)
            has_verdict = end + 3 < len(lines) and _VERDICT.fullmatch(lines[end + 3])
            marks.rank(Tier.SUMMARY, (end + 1, end + 3) if has_verdict else (end + 1,))
            if has_verdict:
                read_total(marks, lines, end + 3, _FAILED, FAILURE)
        start = end + 2


def _runs(lines: Lines) -> Iterator[tuple[list[int], int, bool]]:
    """For each run, the rule above each failure, where the failures end, and whether the totals follow."""
    headers: list[int] = []
    for index in range(len(lines) - 1):
        if lines[index] == _DOUBLE_RULE and lines[index + 1].startswith(_HEADERS):
            headers.append(index)
        elif lines[index] == _RULE and _RAN.fullmatch(lines[index + 1]) and not _is_quoted(lines, index, headers):
            yield headers, index, True
            headers = []
    yield headers, len(lines), False


def _is_quoted(lines: Lines, rule: int, headers: list[int]) -> bool:
    """A run with failures does not end in OK, so those totals are of a run that a test printed."""
    return bool(headers) and rule + 3 < len(lines) and lines[rule + 3].startswith("OK")


def _fold_rows(marks: Marks, lines: Lines, span: range, failed: set[str], *, finished: bool) -> None:
    """A test that prints "ok" and then fails has a row that looks like a passing one."""
    names = {}
    for index in span:
        if lines[index].endswith(" ... ok") and _is_row(lines, index):
            name = index if _PASSED(lines[index]) else index - 1
            if lines[name].partition(")")[0] not in failed:
                names[index] = name
    passed = list(names) if finished else list(names)[:-LAST_ROWS]
    fold_chosen(marks, {*passed, *(names[index] for index in passed)}, _PASSING, "ok rows", set(passed))


def _is_row(lines: Lines, index: int) -> bool:
    """A test with a docstring has its name on one line, and that and its result on the next."""
    if _PASSED(lines[index]):
        return True
    return index > 0 and _DOCUMENTED(lines[index - 1]) is not None and lines[index].count(" ... ") == 1


def _fold_failing_rows(marks: Marks, lines: Lines, start: int, headers: list[int]) -> None:
    """A row such as `NAME ... FAIL` says nothing that the header `FAIL: NAME` does not."""
    rows = {" ... ".join(reversed(lines[rule + 1].split(": ", 1))): rule + 1 for rule in headers}
    for index in range(start, headers[0]):
        if _FAILING(lines[index]) and (header := rows.get(lines[index].lstrip())):
            label = f"{lines[header].partition(':')[0]} rows"
            marks.context(index, index + 1, label, _FAILING, (header,), 1)


def _mark_failures(marks: Marks, lines: Lines, headers: list[int], end: int) -> None:
    names = [lines[rule + 1].partition(": ")[2] for rule in headers]
    uses = Counter(label for name in names for label in _labels(name))
    failures = []
    for rule, stop, name in zip(headers, [*headers[1:], end], names, strict=False):
        label = next((label for label in _labels(name) if uses[label] == 1), name)
        prefix, title = _split_name(name)
        failure = Failure(label, rule, stop, title=title, prefix=prefix)
        failure.header = (rule + 1,)
        failure.names = [(rule + 1, _rerunnable(name))]
        body = next((index + 1 for index in range(rule + 2, min(rule + 4, stop)) if lines[index] == _RULE), rule + 2)
        marks.padding(rule, rule + 1)
        if lines[body - 1] == _RULE:
            marks.padding(body - 1, body)
        _read_report(marks, lines, failure, body)
        # The first line of the test's docstring is under its name.
        failure.arguments = [*range(rule + 2, body - 1), *failure.arguments]
        failures.append(failure)
    mark_failures(marks, lines, failures)


def _rerunnable(name: str) -> str:
    """Since Python 3.11, what `method (module.Class.method)` has in brackets is all that it takes."""
    method, _, rest = name.partition(" (")
    return rest[:-1] if rest.endswith(f".{method})") and " " not in rest else name


def _split_name(name: str) -> tuple[str, str]:
    """A subtest's parameters, after the name that its siblings share."""
    test = _NAME.match(name)
    if test and test.end() < len(name):
        return name[: test.end() + 1], name[test.end() + 1 :]
    return "", name


def _labels(name: str) -> tuple[str, str]:
    """Shorter ways to refer to a test: `method` and `Class.method`, each with a subtest's parameters."""
    test = _NAME.match(name)
    if not test:
        return name.partition(" ")[0], name
    method, _, path = test[0][:-1].partition(" (")
    method_and_parameters = method + name[test.end() :]
    return method_and_parameters, f"{path.removesuffix(f'.{method}').rpartition('.')[2]}.{method_and_parameters}"


def _read_report(marks: Marks, lines: Lines, failure: Failure, start: int) -> None:
    outputs = [index for index in range(start, failure.stop) if lines[index] in ("Stdout:", "Stderr:")]
    stop = outputs[0] if outputs else failure.stop
    if not python_frames.read_failure(marks, lines, failure, start, stop):
        failure.headline = with_text(lines, start, stop)[:1]
        failure.add(Role.MESSAGE, start, stop)
    for first, last in pairwise([*outputs, failure.stop]):
        failure.add(Role.OUTPUT, first, last)
