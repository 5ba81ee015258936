"""PHPUnit's numbered lists: errors, failures, risky tests, and the issues that tests triggered."""

from __future__ import annotations

import re
from itertools import pairwise

from fonn.adapters.grammar import Grammar
from fonn.adapters.marks import Lines, Marks, Tier
from fonn.adapters.php import php_traces
from fonn.adapters.php.php_failures import mark_php_failures
from fonn.adapters.php.phpunit_metadata import fold_metadata_warnings
from fonn.adapters.problem import FAILURE, WARNING
from fonn.adapters.shared.failures import Failure

BANNER = " by Sebastian Bergmann"
VERDICT = re.compile(
    r"(?:FAILURES|ERRORS|WARNINGS|No tests executed|OK, but [a-z ,]{1,60})!$|OK \(\d+ tests?, \d+ assertions?\)$"
).match

_HEADING = re.compile(r"(?:There (?:was|were)|\d+ tests? triggered) \d+ [^:]{1,80}:$").match
_OF_FAILURES = re.compile(r"There (?:was|were) \d+ (?:error|failure)s?:$").match
_OF_ISSUES = re.compile(r" (?:error|warning|deprecation|notice|risky test)s?:$").search
_ENTRY = re.compile(r"(\d{1,9})\) ").match
_TEST_ENTRY = re.compile(r"\d{1,9}\) (?:[\w\\]+::\w+(?:$| with data set )|/[^:]+\.php:\d+$)").match
_NAME = re.compile(r'([\w\\]+::)?(\w+(?: with data set (?:#\d+|".*?"(?= \(|$)))?)').match
_TRIGGER = Grammar(
    r"\* [\w\\]+::\w+(?:#\d+|(?:@|#| with data set ).*)?(?: \(\d+ times?\))?", r"  (?:/|[A-Z]:\\)[^:]+:\d+"
)


def starts_list(lines: Lines, index: int) -> bool:
    """Whether this is a list's heading, or an entry whose heading was cut off."""
    return _is_heading(lines, index) or _TEST_ENTRY(lines[index]) is not None


def _is_heading(lines: Lines, index: int) -> bool:
    """Each version adds lists, so whatever stands where a heading would counts as one."""
    is_announced = index >= 2 and lines[index - 2] == "--" and lines[index].endswith(":")
    return is_announced or _HEADING(lines[index]) is not None


def mark_list(marks: Marks, lines: Lines, start: int) -> int:
    """Mark the list that starts at this line, and return where it ends."""
    heading = lines[start] if _is_heading(lines, start) else ""
    starts, stop, is_whole = _entries(lines, start)
    if not starts:
        return start + 1
    if heading:
        marks.rank(Tier.SUMMARY, (start,))
    end = stop if is_whole else _end_of_cut_entry(lines, starts[-1], stop)
    lists_failures = not heading or _OF_FAILURES(heading) is not None
    failures = []
    for position, (first, last) in enumerate(pairwise([*starts, end])):
        if "test runner" in heading:
            marks.claim(first, last)
            marks.rank(Tier.REST if position and "Metadata found in" in lines[first] else Tier.WARNING, (first,))
        elif "::" not in lines[first] and "Triggered by:" in lines[first:last]:
            marks.rank(Tier.WARNING, (first, first + 1))
            _mark_issue(marks, lines, first, last)
        elif lists_failures or _OF_ISSUES(heading):
            failures.append(_failure(marks, lines, first, last))
            failures[-1].kind = FAILURE if lists_failures or "error" in heading else WARNING
        else:
            marks.claim(first, last)
        if not failures or failures[-1].start != first:
            # Each list counts from 1, so a failure cannot go by a number that this entry has too.
            marks.register_name(lines[first].partition(" ")[0], first)
    if "test runner" in heading:
        fold_metadata_warnings(marks, lines, start, end)
    _shorten_names(failures)
    mark_php_failures(marks, lines, failures)
    return stop


def _entries(lines: Lines, start: int) -> tuple[list[int], int, bool]:
    """Where each entry starts, where the list ends, and whether its end was seen.

    A message may quote another run, whose lists and verdict are then not this run's.
    """
    starts: list[int] = []
    expected = 0
    quotes_run = quotes_list = False
    for index in range(start, len(lines)):
        line = lines[index]
        if not line:
            continue
        entry = None if quotes_list else _ENTRY(line)
        if entry and (not starts or (not lines[index - 1] and _is_next(line, int(entry[1]), expected))):
            starts.append(index)
            expected = int(entry[1]) + 1
            quotes_run = False
        elif not starts:
            if index > start:
                return starts, index, False
        elif BANNER in line:
            quotes_run = True
        elif quotes_run:
            quotes_run = not VERDICT(line)
            quotes_list = quotes_run and (quotes_list or bool(_HEADING(line)))
        elif not lines[index - 1] and _ends_list(lines, index):
            return starts, index, True
    return starts, len(lines), False


def _is_next(entry: str, number: int, expected: int) -> bool:
    """An agent's cut in the middle leaves a gap in the numbers."""
    return number == expected or (number > expected and _TEST_ENTRY(entry) is not None)


def _ends_list(lines: Lines, index: int) -> bool:
    if lines[index] == "--":
        return any(line.endswith(":") for line in lines[index + 1 : index + 3])
    return bool(VERDICT(lines[index]) or _HEADING(lines[index]))


def _end_of_cut_entry(lines: Lines, start: int, stop: int) -> int:
    """The last entry of a list that was cut ends with its trace: a later command may have printed the rest."""
    if "Triggered by:" in lines[start : start + 4]:
        return next((index for index in range(start + 4, stop) if lines[index] and not _TRIGGER(lines[index])), stop)
    trace = next(php_traces.traces(lines, start + 1, stop), None)
    return trace[-1].stop if trace else start + 1


def _failure(marks: Marks, lines: Lines, start: int, stop: int) -> Failure:
    number, _, title = lines[start].partition(" ")
    name = _NAME(title)
    prefix = (name[1] or "") if name else ""
    failure = Failure(number, start, stop, title=title.removeprefix(prefix), prefix=prefix)
    # `--filter` takes a class's name without its namespace.
    failure.names.append((start, prefix.rpartition("\\")[2] + name[2] if name and prefix else title))
    php_traces.describe(marks, lines, failure, start + 1)
    return failure


def _shorten_names(failures: list[Failure]) -> None:
    """Name the class once for a method's data sets, so that more of them fit a budget."""
    used: set[str] = set()
    previous = ""
    for failure in failures:
        line, name = failure.names[0]
        method, short = name.partition(" ")[0], name.partition("::")[2]
        if failure.prefix and method == previous and short not in used:
            failure.names, failure.whole_name = [(line, short)], name
            used.add(short)
        previous = method


def _mark_issue(marks: Marks, lines: Lines, start: int, stop: int) -> None:
    """A deprecation, notice or warning: where it arose, its message, perhaps a trace, and the tests that met it."""
    triggers = start + lines[start:stop].index("Triggered by:")
    marks.claim(start, stop)
    marks.rank(Tier.EXAMPLE, range(start, min(triggers + 4, stop)))
    php_traces.fold_library_frames_in(marks, lines, start + 2, triggers)
    fold_triggers(marks, lines, triggers + 1, stop)


def fold_triggers(marks: Marks, lines: Lines, start: int, stop: int) -> int:
    """Keep the first of the tests listed from `start` on, as a way to reproduce the issue. Return the list's end."""
    tests = []
    end = start
    while end < stop and (not lines[end] or _TRIGGER(lines[end])):
        if lines[end].startswith("  ") and end > start and lines[end - 1].startswith("* "):
            tests.append(end - 1)
        end += 1
    if len(tests) < 2:
        return start
    marks.context(tests[1], tests[-1] + 2, "more triggering tests", _TRIGGER, tests[:1], len(tests) - 1)
    return end
