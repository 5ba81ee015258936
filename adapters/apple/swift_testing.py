"""Swift Testing's issues. Tests run side by side, and their lines are mixed one by one."""

from __future__ import annotations

import re
from collections import Counter

from fonn.adapters.grammar import Grammar
from fonn.adapters.marks import Lines, Marks, Tier
from fonn.adapters.problem import FAILURE
from fonn.adapters.shared.failures import Failure, Role, mark_failures
from fonn.adapters.shared.layout import block_end, with_text
from fonn.adapters.shared.totals import COUNT

# macOS draws its signs from a private font, and Xcode may put a space of no width before them.
_SYMBOL = "\u200b?[◇◊✔√✘×\U00100000-\U0010fffd]\ufe0e? ++"
_TEST = rf'{_SYMBOL}(?:Test|Suite) (?P<name>"[^"]*+(?>(?:"(?! )[^"]*+)*)"|[^\s"]++)'
_STATE = Grammar(rf"{_TEST}(?: with \d++ test cases?)? (?:(?P<started>started)\.|(?:passed|failed) after .*)")
_ISSUE = Grammar(
    rf"{_TEST} recorded (?P<what>an issue|a known issue|a warning)(?: with \d++ arguments? (?P<arguments>.+?))?"
    r"(?: at (?P<place>[^\s:]++:\d++:\d++)|(?(arguments)(?!.* at [^\s:]++:\d++:\d++: ))): (?P<message>.+)"
)
_DETAIL = Grammar("\u200b?[↳±\U00100135\U0010017a] ++(?!Testing Library Version: |Target Platform: ).*")
_ANY_ROW = Grammar(f"(?:{_SYMBOL}|\u200b?[↳±] ).*")
_TOTALS = Grammar(rf"{_SYMBOL}Test run with \d[\w ]+ failed after [\d.]++ seconds with (?P<counts>\d.*)")
_CASE_OR_END = Grammar(rf"{_SYMBOL}(?:Passing|Test case passing|Test run with) \d.*")
_LINES_OF_A_MESSAGE = 6


def mark(marks: Marks, lines: Lines, words: frozenset[str]) -> None:
    states = {index: row for index, line in enumerate(lines) if (row := _STATE(line))}
    _keep_unfinished(marks, states)
    # In a run that never ended, the last case to start must not fold with the failures around it.
    last = max((index for index, line in enumerate(lines) if _CASE_OR_END(line)), default=0)
    by_message: dict[tuple[str, bool], list[Failure]] = {}
    for failure in _read_failures(marks, lines, states):
        by_message.setdefault((failure.excerpts[failure.start], failure.start > last), []).append(failure)
    for failures in by_message.values():
        mark_failures(marks, lines, failures)
    for index, line in enumerate(lines):
        if "Test run with " in line and (totals := _TOTALS(line)):
            # As in "25 issues (including 2 warnings and 1 known issue)".
            counts = [int(count) for count in re.findall(COUNT, totals["counts"])]
            if failed := sum(counts[:1]) - sum(counts[1:]):
                marks.total(index, failed, FAILURE)


def _keep_unfinished(marks: Marks, states: dict[int, re.Match[str]]) -> None:
    """Any test that started and never ended may have hung or crashed. Several suites may have one of its name."""
    running: dict[str, list[int]] = {}
    for index, row in states.items():
        starts = running.setdefault(row["name"], [])
        if row["started"]:
            starts.append(index)
        elif starts:
            starts.pop()
    for index in sorted(index for starts in running.values() for index in starts):
        marks.claim(index, index + 1)
        marks.rank(Tier.WARNING, (index,))


def _read_failures(marks: Marks, lines: Lines, states: dict[int, re.Match[str]]) -> list[Failure]:
    """A comment or difference may be of any issue whose test has not ended. It is an issue's only if that is alone."""
    failures: list[Failure] = []
    running: Counter[str] = Counter()
    unsettled: dict[str, int] = {}
    """For each running test, how many of its issues a detail may yet follow."""
    strays: set[str] = set()
    for index, line in enumerate(lines):
        if row := states.get(index):
            name = row["name"]
            running[name] = max(0, running[name] + (1 if row["started"] else -1))
            if not running[name]:
                unsettled.pop(name, None)
        elif " recorded a" in line and (issue := _ISSUE(line)):
            name = issue["name"]
            # One test writes in order. Its cases and its namesakes do not wait for each other.
            is_in_order = not issue["arguments"] and running[name] <= 1
            unsettled[name] = 1 if is_in_order else unsettled.get(name, 0) + 1
            if issue["what"] == "an issue":
                failures.append(_failure(lines, index, issue.groupdict("")))
        elif _DETAIL(line):
            stop = block_end(lines, index + 1, 1)
            above = failures[-1] if failures and failures[-1].stop == index else None
            if above and len(unsettled) == 1 == sum(unsettled.values()):
                _extend(lines, above, stop)
            elif (text := "\n".join(lines[index:stop])) not in strays:
                strays.add(text)
                marks.rank(Tier.MESSAGE, range(index, stop)[:_LINES_OF_A_MESSAGE])
    return failures


def _failure(lines: Lines, index: int, issue: dict[str, str]) -> Failure:
    name, arguments, message = issue["name"], issue["arguments"], issue["message"]
    prefix = f"{name} with " if arguments else ""
    failure = Failure(prefix + (arguments or name), index, index + 1, title=arguments or name, prefix=prefix)
    failure.names, failure.whole_name = [(index, name)], failure.label
    failure.place = (index, issue["place"]) if issue["place"] else None
    failure.explanation, failure.excerpts = (index,), {index: message}
    stop = block_end(lines, index + 1, 1)
    if message.count("(") > message.count(")"):
        # A value has several lines.
        stop = next((below for below in range(stop, len(lines)) if _ANY_ROW(lines[below])), stop)
    _extend(lines, failure, stop)
    return failure


def _extend(lines: Lines, failure: Failure, stop: int) -> None:
    failure.add(Role.MESSAGE, failure.stop, stop)
    failure.headline = [*failure.headline, *with_text(lines, failure.stop, stop)][:_LINES_OF_A_MESSAGE]
    failure.stop = stop
