"""The failures of `dart test` and `flutter test`. A widget test's error is in the boxes that it printed before."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import pairwise

from fonn.adapters.dart.dart_frames import ROWS, dart_stacks
from fonn.adapters.grammar import Grammar
from fonn.adapters.marks import Lines, Marks
from fonn.adapters.problem import ERROR
from fonn.adapters.shared.failures import Failure, Role, mark_failures
from fonn.adapters.shared.layout import block_end, end_of_text, with_text
from fonn.adapters.shared.rows import DART_COUNTS
from fonn.adapters.shared.stacks import LINES_OF_A_MESSAGE, Stack, describe, fold_stacks, stacks_of

_ROW = Grammar(rf"{DART_COUNTS}(?P<test>.+)")
_GITHUB = Grammar(r"(?:::group::|##\[group\])❌ (?P<test>.+) \(failed(?: after test completion)?\)")
_GROUP_ENDS = ("::endgroup::", "##[endgroup]")
_FILE = re.compile(r"(.+?\.dart): ").match
_WIDGET = re.compile(r"  (?:\S++ )?[^\s:]++:file:\S*/([^/\s]+\.dart:\d++:\d++)").fullmatch
_BOX = "══╡ "
_SEE_ABOVE = "Test failed. See exception logs above."
_RERUN = Grammar(r"To run this test again: \S.* --plain-name .+['\"]")
_DESCRIPTION = "The test description was:"
_EXPECTATION = "This was caught by the test expectation on the following line:"
_AFTER_THE_MESSAGE = ("When the exception was thrown", "The relevant error-causing widget", _DESCRIPTION, "════")


def mark(marks: Marks, lines: Lines, words: frozenset[str]) -> None:
    failures = sorted([*_behind_counts(lines), *_in_groups(lines)], key=lambda failure: failure.start)
    failures = [*failures[:1], *(one for before, one in pairwise(failures) if before.stop <= one.start)]
    stacks = dart_stacks(lines)
    seen: set[str] = set()
    for failure, inside in zip(failures, stacks_of(failures, stacks), strict=True):
        _read_body(lines, failure, inside)
        # A test that fails again, as in its tear-down, is counted once.
        if failure.names[0][1] in seen:
            failure.kind = ERROR
        seen.add(failure.names[0][1])
    mark_failures(marks, lines, failures)
    fold_stacks(marks, lines, stacks, ROWS)
    reruns = [failure.stop - 1 for failure in failures if _RERUN(lines[failure.stop - 1])]
    for index in reruns[1:]:
        marks.noise(index, index + 1, "rerun commands", _RERUN, 1)
    for index, line in enumerate(lines):
        if line.startswith("══"):
            marks.padding(index, index + 1)


def _failure(name: str, row: int, span: range) -> Failure:
    file = _FILE(name)
    title = name[file.end() :] if file else name
    failure = Failure(f'"{title}"', span.start, span.stop, title=title, prefix=file[0] if file else "")
    failure.names = [(row, name)]
    failure.header = (span.start, row) if row in span else (span.start,)
    return failure


def _behind_counts(lines: Lines) -> Iterator[Failure]:
    """What a test prints follows a row with its name. Other files' tests may come between that and its `[E]` row."""
    rows = {index: found["test"] for index, line in enumerate(lines) if " +" in line and (found := _ROW(line))}
    boxes: dict[str, range] = {}
    above = -1
    for row, limit in pairwise([-1, *rows, len(lines)]):
        test = rows.get(row, "")
        if test.endswith(" [E]"):
            name = test.removesuffix(" [E]").removesuffix(" - did not complete")
            span = range(above if rows.get(above) == name else row, _end_of_report(lines, row, limit))
            # `tail` may have cut the row above the first box.
            box = boxes.pop(name, None) or boxes.pop("", None)
            if box and _SEE_ABOVE in "".join(lines[row + 1 : row + 2]):
                span = range(box.start, span.stop if box.stop == row else end_of_text(lines, box.start, box.stop))
            yield _failure(name, row, span)
        elif any(line.startswith(_BOX) for line in lines[row + 1 : limit]):
            boxes.setdefault(test, range(max(row, 0), limit))
        above = row


def _end_of_report(lines: Lines, row: int, limit: int) -> int:
    stop = min(block_end(lines, row + 1, 2), limit)
    below = with_text(lines, stop, limit)
    return below[0] + 1 if below and _RERUN(lines[below[0]]) else stop


def _in_groups(lines: Lines) -> Iterator[Failure]:
    """The reporter for GitHub gathers all that a test printed."""
    start, name = 0, ""
    for index, line in enumerate(lines):
        if "❌" in line and (row := _GITHUB(line)):
            start, name = index, row["test"]
        elif name and line.rstrip() in _GROUP_ENDS:
            yield _failure(name, start, range(start, index + 1))
            name = ""


def _read_body(lines: Lines, failure: Failure, stacks: list[Stack]) -> None:
    last = lines[failure.stop - 1]
    stop = failure.stop - bool(_RERUN(last) or last.rstrip() in _GROUP_ENDS)
    span = range(failure.start, stop)
    failure.header = sorted({*failure.header, *range(stop, failure.stop), *_descriptions(lines, span)})
    row = failure.names[0][0]
    heads = [index for index in span if lines[index].startswith(_BOX)]
    if heads and any(line.strip() == _SEE_ABOVE for line in (*lines[span.start : stop], *lines[row + 1 : row + 2])):
        _read_boxes(lines, failure, [range(*ends) for ends in pairwise([*heads, stop])], stacks)
    else:
        failure.add(Role.OUTPUT, failure.start + 1, row)
        describe(failure, lines, range(row + 1, stop), [stack for stack in stacks if stack.start > row])


def _read_boxes(lines: Lines, failure: Failure, boxes: list[range], stacks: list[Stack]) -> None:
    """The first tells what went wrong, and the others what came of it."""
    first = boxes[0]
    message = _message_in(lines, first)
    frames = [stack for stack in stacks if stack.start in first][:1]
    failure.add(Role.OUTPUT, failure.start + 1, first.start)
    describe(failure, lines, range(message.start, max([message.stop, *(stack.stop for stack in frames)])), frames)
    failure.headline = with_text(lines, message.start, message.stop)[:LINES_OF_A_MESSAGE]
    # An error in layout has no frames, and gives the place of a widget.
    widgets = ((index, found[1]) for index in first if not failure.place and (found := _WIDGET(lines[index])))
    if widget := next(widgets, None):
        failure.raised_at, failure.locations = widget, (widget[0],)
    failure.call = [index + 1 for index in first[:-1] if lines[index] == _EXPECTATION]
    for box in boxes[1:]:
        failure.add(Role.OUTPUT, box.start, _message_in(lines, box).stop)


def _message_in(lines: Lines, box: range) -> range:
    ends = (index for index in box if lines[index].startswith(_AFTER_THE_MESSAGE))
    return range(box.start + 1, next(ends, box.stop))


def _descriptions(lines: Lines, span: range) -> Iterator[int]:
    """The lines on which Flutter names the test again."""
    for index in span:
        if lines[index].lstrip().startswith(f"{_DESCRIPTION} ") or lines[max(index - 1, 0)] == _DESCRIPTION:
            yield index
