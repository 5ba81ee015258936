"""The failures that Surefire and Failsafe report, in versions 2 and 3, and the list that tells them again."""

from __future__ import annotations

import re
from collections import deque
from itertools import islice

from fonn.adapters.grammar import Grammar
from fonn.adapters.jvm.java_frames import ROWS, java_stacks
from fonn.adapters.marks import Lines, Marks, Tier
from fonn.adapters.problem import Problem, failing_row
from fonn.adapters.shared.failures import Failure, mark_failures
from fonn.adapters.shared.layout import end_of_text
from fonn.adapters.shared.rows import is_blank
from fonn.adapters.shared.stacks import Stack, describe, fold_stacks, stacks_of

_HEADER = Grammar(
    r"(?:\[ERROR\] )?(?!Tests run: )(?P<name>\S.*?)(?: --| ) Time elapsed: [\d.,]++ s(?:ec)? ++<<< (?:FAILURE|ERROR)!"
)
_FAILING_CLASS = Grammar(r"(?:\[ERROR\] )?Tests run: \d.* <<< (?:FAILURE|ERROR)!(?: --? in (?P<suite>.+))?")
_QUALIFIED = re.compile(r"((?:[\w$]+\.)+)(.+)").fullmatch
_ROUND = re.compile(r"(?<=.)\[\d+\]$").search
_LISTS = ("[ERROR] Failures:", "[ERROR] Errors:")
_ENTRY = Grammar(r"\[ERROR\]   (?P<path>(?:[\w$]++>)?[\w$]++\.(?P<method>[\w$]++)\S*+)(?: (?:» )?(?P<message>.*))?")
_WORD = re.compile(r"\w+").findall
_TAGS = ("[INFO] ", "[WARNING] ", "[ERROR] ")
_CANDIDATES_TRIED = 20


def mark_surefire(marks: Marks, lines: Lines) -> None:
    failures = _read_failures(lines)
    stacks = list(stacks_of(failures, java_stacks(lines)))
    recap = _Recap(lines)
    for failure, inside in zip(failures, stacks, strict=True):
        describe(failure, lines, range(failure.start + 1, failure.stop), inside)
        recap.add(failure, inside)
    mark_failures(marks, lines, failures)
    fold_stacks(marks, lines, (stack for inside in stacks for stack in inside), ROWS)
    recap.fold(marks)


def _read_failures(lines: Lines) -> list[Failure]:
    edges = [index for index, line in enumerate(lines) if " <<< " in line and (_HEADER(line) or _FAILING_CLASS(line))]
    failures = []
    suite = ""
    for index, limit in zip(edges, [*edges[1:], len(lines)], strict=False):
        if row := _FAILING_CLASS(lines[index]):
            suite = row["suite"] or ""
        elif header := _HEADER(lines[index]):
            name = header["name"]
            qualified = _QUALIFIED(name)
            owner, test = qualified.groups() if qualified else (suite, name)
            # A marker that lists the rounds of one parameterised test names that test once.
            round_number = _ROUND(test)
            title = round_number[0] if round_number else test
            failure = Failure(test, index, _end(lines, index, limit), title=title, prefix=name.removesuffix(title))
            failure.scope = owner.rstrip(".").rpartition(".")[2]
            failure.names = [(index, name)]
            failures.append(failure)
    return failures


def _end(lines: Lines, header: int, limit: int) -> int:
    """A failure ends at the empty line after a frame. One without frames ends before Maven's next line."""
    for index in range(header + 1, limit):
        if is_blank(lines[index]) and ROWS(lines[index - 1]):
            return index
    tagged = next((index for index in range(header + 1, limit) if lines[index].startswith(_TAGS)), limit)
    last_frame = next((index for index in range(tagged - 1, header, -1) if ROWS(lines[index])), None)
    if last_frame is not None:
        return last_frame + 1
    return end_of_text(lines, header + 1, tagged if tagged < len(lines) else min(header + 2, limit))


def _only_listed(index: int, entry: re.Match[str]) -> Problem:
    """Its path is `Class.method:line`, with any helpers that the test called after it."""
    test = entry["path"].partition("->")[0]
    return failing_row(index, test.partition(":")[0], entry["message"] or "", test.partition(".")[0])


class _Recap:
    """Under "Results:", an entry names a method and rewords the start of a failure's message.

    The lists of reruns (`Run 1:`), and those of versions before 2.20, are not read, and so stay.
    """

    def __init__(self, lines: Lines) -> None:
        self.lines = lines
        self.by_method: dict[str, deque[list[int]]] = {}
        """For each failure that involves the method, the lines that say all that its entry might."""
        self.first_frames: dict[str, int] = {}

    def add(self, failure: Failure, stacks: list[Stack]) -> None:
        own = {index: stack.calls[index] for stack in stacks for index in stack.own()}
        frames = [self.first_frames.setdefault(call.text, index) for index, call in own.items()]
        telling = [failure.start, *sorted(failure.message_lines()), *frames]
        for method in {*_WORD(failure.label)[:1], *(call.method.rpartition(".")[2] for call in own.values())}:
            self.by_method.setdefault(method, deque()).append(telling)

    def fold(self, marks: Marks) -> None:
        lines = self.lines
        stop = 0
        kept: dict[str, int] = {}
        in_list = False
        for index, line in enumerate(lines):
            if index < stop:
                continue
            if line.startswith((*_LISTS, "[ERROR] Tests run: ")):
                in_list = line.startswith(_LISTS)
            elif in_list and (entry := _ENTRY(line)):
                told = self._told(index, entry)
                if told is None:
                    # After `tail`, the list is all that tells of a failure.
                    if kept.setdefault(line, index) == index:
                        marks.rank(Tier.LESSER_MESSAGE, (index,))
                    if not self.by_method.get(entry["method"]):
                        marks.problems.append(_only_listed(index, entry))
                    continue
                stop, anchors = told
                marks.context(index, stop, "retold failures", _ENTRY, anchors, count=1)
                marks.claim(index, stop)

    def _told(self, index: int, entry: re.Match[str]) -> tuple[int, list[int]] | None:
        """Where the entry ends, and the lines that tell it. Each failure answers for one entry."""
        lines = self.lines
        candidates = self.by_method.get(entry["method"], deque())
        # The message may start with the exception's class, cut short.
        kind, _, message = (entry["message"] or "").removesuffix("...").partition(" ")
        for telling in islice(candidates, _CANDIDATES_TRIED):
            texts = [lines[line].strip() for line in telling]
            whole = " ".join(texts)
            if message.strip() not in whole or not all(word in whole for word in (kind, *_WORD(entry["path"]))):
                continue
            known, stop = {"", *texts}, index + 1
            while stop < len(lines) and lines[stop].strip() in known:
                stop += 1
            if stop == len(lines) or lines[stop].startswith(_TAGS):
                candidates.remove(telling)
                return end_of_text(lines, index, stop), telling
        return None
