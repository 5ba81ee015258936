"""XCTest's failures. It counts each assertion that failed, so a test may have several."""

from __future__ import annotations

import re
from itertools import takewhile

from fonn.adapters.grammar import Grammar
from fonn.adapters.marks import Lines, Marks, Tier
from fonn.adapters.problem import FAILURE, failing_row, file_name
from fonn.adapters.shared.failures import Failure, Role, mark_failures
from fonn.adapters.shared.layout import with_text
from fonn.adapters.shared.rows import is_log_row
from fonn.adapters.shared.totals import COUNT, read_total

_CASE = Grammar(r"Test Case '(?P<name>.+)' (?P<state>started|passed|failed|skipped)\b[^']*+")
_ASSERTION = Grammar(
    r"(?P<place>(?:[A-Za-z]:(?=[/\\]))?[^:]*+:\d++): error: (?P<name>-\[[^\]]++\]|\w++\.\w++) : (?P<message>.*)"
)
_CRASH = Grammar(
    r"(?P<place>[^\s:]++:\d++): (?P<message>(?:Fatal error|Precondition failed|Assertion failed)(?:: .*)?)"
)
_UI_STEP = Grammar(r"    t = ++(?:[\d.]++|nan)s ++\S.*")
_UI_ASSERTION = Grammar(r"    t = ++\S++ ++Assertion Failure: (?P<place>[^:]++:\d++): (?P<message>.*)")
_RESTART = Grammar(r"(?P<message>Restarting after unexpected exit(?: or crash|, crash, or test timeout)[^;]*+).*")
_ONE_PROCESS = Grammar(r"\[\d++/\d++\] Testing \w++\.\w++/\w++")
_PARALLEL = Grammar(r"Test [Cc]ase '(?P<name>.+?)' failed on '.*")
_TOTALS = Grammar(
    r"Test Suite '.+' (?:passed|failed) at [\d :.+-]++", r"\s++Executed \d++ tests?, with .* \([\d.]++\) seconds"
)
_OWN_FRAME = Grammar(r" *+\d++ .* at (?P<place>/(?!.*/\.build/)\S+\.swift:\d++):\d++")
_WHOLE_RUN = re.compile(r"Test Suite '(?:All|Selected) tests' (?:passed|failed) at ").match
_CLASS = re.compile(r"[\w.]+ |\w+\.|").match
_LINES_OF_A_MESSAGE = 5


def mark(marks: Marks, lines: Lines, words: frozenset[str]) -> None:
    by_message: dict[str, list[Failure]] = {}
    for failure in _read_failures(marks, lines):
        # The line with the message has the name and the place too, which a twin's may change.
        by_message.setdefault("".join(failure.excerpts.values()), []).append(failure)
    for failures in by_message.values():
        mark_failures(marks, lines, failures)
    runs = {index for index, line in enumerate(lines[:-1]) if _WHOLE_RUN(line) and _TOTALS(lines[index + 1])}
    # `swift test --parallel` runs each test in a process of its own, whose totals are not the run's.
    of_one_test = {index for index in runs if "Executed 1 test," in lines[index + 1]}
    is_parallel = len(of_one_test) > 1 or any(map(_ONE_PROCESS, lines))
    for index, line in enumerate(lines):
        if index in runs:
            # Each suite inside has totals of its own, which these include.
            marks.claim(index, index + 2)
            if not (is_parallel and index in of_one_test):
                marks.rank(Tier.SUMMARY, (index, index + 1))
                read_total(marks, lines, index + 1, rf"{COUNT} failure", FAILURE)
            if index >= 2 and lines[index - 1] == lines[index + 1] and _TOTALS(lines[index - 2]):
                marks.context(index - 2, index, "a suite with the same totals", _TOTALS, (index + 1,))
        elif "' failed on '" in line and (row := _PARALLEL(line)):
            # Where Xcode runs tests side by side, it keeps their messages in the result bundle.
            marks.problems.append(failing_row(index, row["name"]))
            marks.rank(Tier.NAME, (index,))
            marks.quote(index, row["name"])


def _read_failures(marks: Marks, lines: Lines) -> list[Failure]:
    failures: list[Failure] = []
    opening: int | None = None
    name = ""
    errors: dict[int, re.Match[str]] = {}
    steps: list[int] = []
    for index, line in enumerate([*lines, "Test Suite '"]):
        if ": " in line and (error := _ASSERTION(line) or (name and _CRASH(line))):
            errors[index] = error
        elif _UI_STEP(line):
            steps.append(index)
        elif name and (restart := _RESTART(line)):
            if not any(_CRASH(lines[above]) for above in errors):
                errors[index] = restart
        elif (row := _CASE(line)) or line.startswith("Test Suite '"):
            state = row["state"] if row else ""
            if row and state == "failed" and not errors:
                # Older versions of Xcode tell of a UI test's failure only among its steps.
                errors = {step: error for step in steps if (error := _UI_ASSERTION(lines[step]))}
                name = row["name"]
            if errors:
                failures += _of_one_test(lines, name, opening, errors, index, state == "failed")
            elif state == "failed":
                marks.problems.append(failing_row(index, name))
                marks.rank(Tier.MESSAGE, (index,))
            if steps and state != "passed":
                for kept in steps if opening is None else (opening, *steps):
                    marks.claim(kept, kept + 1)
            opening, name = (index, row["name"]) if row and state == "started" else (None, "")
            errors, steps = {}, []
    return failures


def _of_one_test(
    lines: Lines, running: str, opening: int | None, errors: dict[int, re.Match[str]], limit: int, has_ended: bool
) -> list[Failure]:
    """The first takes in the test's opening row, and the last its closing row."""
    failures: list[Failure] = []
    # A crash's own place is often in the standard library. On Linux its frames follow.
    below = range(max(errors) + 1, limit) if running and not has_ended else ()
    frames = {index: frame["place"] for index in below if (frame := _OWN_FRAME(lines[index]))}
    ends = [*list(errors)[1:], limit if has_ended else max([*errors, *frames]) + 1]
    for (index, error), end in zip(errors.items(), ends, strict=True):
        start = index if failures or opening is None else opening
        name = (error.groupdict().get("name") or running).removeprefix("-[").removesuffix("]")
        prefix = match[0] if (match := _CLASS(name)) else ""
        title = name.removeprefix(prefix)
        failure = Failure(title, start, end + (has_ended and end == limit), title=title, prefix=prefix)
        failure.header = sorted({start, *range(end, failure.stop)})
        failure.names = [(row, name) for row in (index, start, failure.stop - 1) if name in lines[row]][:1]
        place = error.groupdict().get("place")
        failure.place = (index, file_name(place)) if place and not place.endswith(":0") else None
        failure.locations = (index,)
        failure.explanation, failure.excerpts = (index,), {index: error["message"]}
        failure.add(Role.OUTPUT, start + 1, index)
        # A message's further lines cannot be told from what the test printed next.
        failure.add(Role.OUTPUT, index + 1, end)
        if _may_go_on(error["message"]) and not _CRASH(lines[index]):
            further = takewhile(lambda row: not _is_an_event(lines[row]), with_text(lines, index + 1, end))
            failure.headline = list(further)[:_LINES_OF_A_MESSAGE]
        failures.append(failure)
    if frames:
        failures[-1].raised_at = (min(frames), file_name(frames[min(frames)]))
        failures[-1].locations = (max(errors), min(frames))
    return failures


def _may_go_on(message: str) -> bool:
    """A test's own words, after a dash, may have any number of lines. Only XCTest's values have a sure end."""
    return " - " in message or not message.endswith('")') or message.count('("') > message.count('")')


def _is_an_event(line: str) -> bool:
    return is_log_row(line) or _UI_STEP(line) is not None
