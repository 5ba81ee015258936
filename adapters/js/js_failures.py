"""What the JavaScript runners' failures share: a header, then one or more printed errors."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from operator import attrgetter

from fonn.adapters.grammar import Grammar
from fonn.adapters.js.js_frames import FRAME, Stack, fold_context, is_library, place_of, raising_frame, stacks
from fonn.adapters.marks import Lines, Marks
from fonn.adapters.problem import ERROR
from fonn.adapters.shared.failures import Failure, Role, mark_failures
from fonn.adapters.shared.hunks import first_changes
from fonn.adapters.shared.layout import indent, with_text
from fonn.adapters.shared.rows import is_blank

# A compared value, or one of the calls that a mock received.
_COMPARED = re.compile(r" *+(?:Expected|Received)(?:[\w ]{0,20}: |$| function )| {11}\d++: ").match
_LEGEND = re.compile(r" *+[-+] (?:[Ee]xpected|Received|Snapshot|actual)\b").match
_COMPARED_IN_HEADLINE = 4
# Cypress sets the cause off like this, among paragraphs that are always the same.
_QUOTED_CAUSE = "  > "
_Trail = list[tuple[range, int]]
"""Frames, each with a number that stands for the message and all the frames up to it."""


class Report:
    """One run's failures. Those with one message share the frames that their stacks begin with."""

    def __init__(self, marks: Marks, lines: Lines, *, folds_frames: bool = True) -> None:
        self._marks = marks
        self._lines = lines
        self._folds_frames = folds_frames
        self._failures: list[tuple[Failure, _Trail]] = []
        self._paths: dict[tuple[object, str], int] = {}
        self._advice: dict[str, int] = {}

    def add(self, failure: Failure, start: int, stop: int, frame_rows: Grammar = FRAME) -> None:
        """Read the errors that lines `start` to `stop` of a failure hold."""
        lines = self._lines
        errors = list(stacks(lines, start, stop, frame_rows))
        self._locate(failure, errors)
        trail: _Trail = []
        for error in errors:
            if self._folds_frames:
                fold_context(self._marks, lines, error, frame_rows)
            message, importers = _without_require_stack(lines, error.message)
            failure.add(Role.MESSAGE, message.start, message.stop)
            for code in error.code:
                failure.add(Role.SOURCE, code.start, code.stop)
            text = "\n".join(lines[message.start : message.stop])
            if importers:
                trail += self._trail(text, [range(index, index + 1) for index in importers])
            trail += self._trail(text, _calls(lines, error.frames))
        self._failures.append((failure, trail))

    def advice(self, start: int, stop: int) -> None:
        """Fold the runner's help text where it was already shown."""
        first = self._advice.setdefault("\n".join(self._lines[start:stop]), start)
        if first != start:
            self._marks.repeat(start, stop, first, "repeated advice")

    def tell_later_errors(self) -> None:
        """For a runner that reports a test once for each of its errors. A table's rows share a place as well."""
        for (before, _), (failure, _) in pairwise(self._failures):
            if before.scope != failure.scope or before.title != failure.title:
                continue
            is_same_test = [name for _, name in before.names] == [name for _, name in failure.names]
            if is_same_test and before.place_text() != failure.place_text():
                failure.kind = ERROR

    def mark(self) -> None:
        self._share_frames()
        mark_failures(self._marks, self._lines, [failure for failure, _ in self._failures])

    def _share_frames(self) -> None:
        """Make parts of the frames that failures have in common, once all have been added."""
        users = Counter(path for _, trail in self._failures for _, path in trail)
        for failure, trail in self._failures:
            for frames, path in trail:
                if users[path] > 1:
                    failure.add(Role.FRAMES, frames.start, frames.stop)
            failure.parts.sort(key=attrgetter("start"))

    def _trail(self, message: str, calls: Sequence[range]) -> _Trail:
        trail = []
        path: str | int = message
        for call in calls:
            path = self._paths.setdefault((path, "\n".join(self._lines[call.start : call.stop])), len(self._paths))
            trail.append((call, path))
        return trail

    def _locate(self, failure: Failure, errors: Sequence[Stack]) -> None:
        """The outermost of the project's frames is the test's own line; the innermost is part of the cause."""
        lines = self._lines
        told = headline(lines, errors[0].message)
        for error in errors:
            own = [index for index in error.frames if not is_library(lines[index])]
            if own:
                failure.locations = (*failure.locations, own[-1])
                files = [place_of(lines[index]).rpartition(":")[0] for index in own]
                in_test = own[files.index(files[-1])]
                failure.place = (in_test, place_of(lines[in_test]))
                if len(own) > 1:
                    failure.raised_at = (own[0], place_of(lines[own[0]]))
                    told.append(own[0])
                if in_test != error.frames[0]:
                    # Source under a caller's frame only shows how the test got to the error.
                    failure.call = [index for code in error.code if code.start == in_test + 1 for index in code]
                break
        failure.headline = told


def short_labels(names: Sequence[str], separator: str) -> list[str]:
    """How markers refer to these tests: by their own title where it is unique, else by their whole name."""
    titles = [name.rpartition(separator)[2] for name in names]
    unique = {title for title, count in Counter(titles).items() if title and count == 1}
    return [f'"{title}"' if title in unique else f'"{name}"' for name, title in zip(names, titles, strict=True)]


def split_name(name: str, separator: str) -> tuple[str, str]:
    """A test's suites with the separator after them, and its own title."""
    suites, joint, title = name.rpartition(separator)
    return suites + joint, title


def headline(lines: Lines, message: range) -> list[int]:
    """A message's first line often names only the matcher, so the values that follow belong to it."""
    filled = with_text(lines, message.start, message.stop)
    legends = [index for index in filled[1:] if _LEGEND(lines[index])]
    # A row that did not change is indented further than the legend, and may start with a sign of its own.
    depth = indent(lines[legends[0]]) if legends else None
    rows = [index for index in filled[1:] if depth in (None, indent(lines[index])) and not _LEGEND(lines[index])]
    values = [index for index in rows if _COMPARED(lines[index])]
    compared = sorted((*values, *first_changes(lines, rows)))[:_COMPARED_IN_HEADLINE]
    causes = [index for index in filled[1:] if lines[index].startswith(_QUOTED_CAUSE) and is_blank(lines[index - 1])]
    if causes and not compared:
        return sorted({*filled[:2], *causes[:_COMPARED_IN_HEADLINE]})
    return filled[:1] + (compared or filled[1:3])


def _without_require_stack(lines: Lines, message: range) -> tuple[range, range]:
    """Split off the list of importing files, which ends differently for each suite that one missing module breaks."""
    for index in message[1:3]:
        if lines[index].strip() == "Require stack:" and not any(map(is_blank, lines[index : message.stop])):
            return range(message.start, index), range(index, message.stop)
    return message, range(0)


def _calls(lines: Lines, frames: Sequence[int]) -> list[range]:
    """Each frame that a first failure shows, with the library frames that directly follow it."""
    if not frames:
        return []
    staying = (frames[0], raising_frame(lines, frames))
    calls: list[range] = []
    for index in frames:
        if index in staying or not is_library(lines[index]):
            calls.append(range(index, index + 1))
        elif index == calls[-1].stop:
            calls[-1] = range(calls[-1].start, index + 1)
    # What follows the last call is the runner's own, and varies with the order of the tests.
    calls[-1] = calls[-1][:1]
    return calls
