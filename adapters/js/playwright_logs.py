"""Playwright's call logs, which tell the same few steps again for as long as an action is retried."""

from __future__ import annotations

import re
from collections.abc import Iterator

from fonn.adapters.grammar import Grammar
from fonn.adapters.marks import Lines, Marks

STEP = Grammar(r" {4,}+(?:- ++|\d++ × )(\S.*)")
_PAUSE = r"waiting \d+ms|retrying [\w ]+ action(?: \(trial run\))?(?:, attempt #\d+)?"
_IS_PAUSE = re.compile(_PAUSE).fullmatch
_IS_ROUTINE = re.compile(
    rf"{_PAUSE}|attempting [\w ]+ action|scrolling into view if needed|done scrolling"
    r"|(?:waiting for element to be|element is) (?:visible|enabled|stable|editable|,| |and)+"
).fullmatch


class CallLog:
    """`span` is the steps under one "Call log:". `shown` is those that tell something new."""

    def __init__(self, lines: Lines, span: range) -> None:
        self.span = span
        steps = {index: step[1] for index in span if (step := STEP(lines[index]))}
        firsts = {text: index for index, text in reversed(steps.items())}
        self.shown = sorted(index for text, index in firsts.items() if index == span.start or not _IS_PAUSE(text))
        self._telling = [index for index, text in steps.items() if not _IS_ROUTINE(text)]
        self.dedup_key = [text for text in dict.fromkeys(steps.values()) if not _IS_ROUTINE(text)]
        # Where a page went back and forth, the state in which it ended stays as well.
        if self._telling and steps[self._telling[-1]] != self.dedup_key[-1] and not self._was_cut_short(steps):
            self.shown.append(self._telling[-1])
            self.dedup_key.append(steps[self._telling[-1]])

    def _was_cut_short(self, steps: dict[int, str]) -> bool:
        """The time ran out after a new attempt had found its element, and before it was refused again."""
        return steps[self._telling[-1]].startswith(("locator resolved to ", "waiting for "))

    def headline(self, lines: Lines) -> list[int]:
        """What was waited for, and what was last in the way."""
        telling = sorted(index for index in {*self.shown} & {*self._telling} if lines[index].lstrip().startswith("- "))
        awaited = [index for index in telling if " waiting for " in lines[index]]
        return awaited[:1] + telling[-1:]

    def fold_repeated_steps(self, marks: Marks) -> None:
        shown = set(self.shown)
        for index in self.span:
            if index not in shown:
                marks.context(index, index + 1, "retry steps", STEP, self.shown[:1], 1)


def call_logs(lines: Lines, span: range) -> Iterator[CallLog]:
    for index in span:
        if lines[index].endswith("Call log:"):
            stop = index + 1
            while stop < span.stop and STEP(lines[stop]):
                stop += 1
            if stop > index + 1:
                yield CallLog(lines, range(index + 1, stop))
