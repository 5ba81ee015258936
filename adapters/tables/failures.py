"""A table's `[[failures]]`: each failing test's report, from its heading to its end."""

from __future__ import annotations

import re
from bisect import bisect
from itertools import groupby, pairwise
from operator import attrgetter

from fonn.adapters.grammar import Grammar
from fonn.adapters.marks import Lines, Marks, Tier
from fonn.adapters.problem import ERROR
from fonn.adapters.shared.failures import Failure, Role, mark_failures
from fonn.adapters.shared.frames import Frame, fold_library_frames, fold_recursion
from fonn.adapters.shared.hunks import first_changes
from fonn.adapters.shared.layout import block_end, end_of_text, indent, with_text
from fonn.adapters.shared.rebuilding import substance
from fonn.adapters.tables.patterns import Output, group

TYPE_CHECKING = False
if TYPE_CHECKING:
    from fonn.adapters.tables.patterns import Entry

_LONGEST_HEADLINE = 6


def describe_failures(marks: Marks, output: Output, table: Entry, grammar: Grammar, words: frozenset[str]) -> None:
    heads = output.heads(table["failures"])
    if not heads:
        return
    totals = output.find(table.get("totals", ()))
    readers = {id(entry): _Reader(marks, output, table, entry, grammar, words) for entry in table["failures"]}
    headings = output.find([pattern for entry in table["failures"] for pattern in entry.get("heading", ())])
    heading_lines = list(headings)
    edges = dict(pairwise([*sorted({*heads, *totals}), len(output.lines)]))
    by_message: dict[str, list[Failure]] = {}
    stop = 0
    for start, (entry, head) in heads.items():
        if start < stop:
            continue
        scope = ""
        if "heading" in entry and (above := bisect(heading_lines, start)):
            heading = heading_lines[above - 1]
            scope = group(headings[heading], "name")
            marks.rank(Tier.MESSAGE, (heading,))
        failure = readers[id(entry)].read(range(start, edges[start]), head, scope)
        stop = failure.stop
        by_message.setdefault(substance("\n".join(_said_in_header(failure))), []).append(failure)
    for failures in by_message.values():
        mark_failures(marks, output.lines, failures)


def _said_in_header(failure: Failure) -> list[str]:
    return [failure.excerpts[index] for index in failure.explanation]


class _Reader:
    """Reads the failures of one section."""

    def __init__(
        self, marks: Marks, output: Output, table: Entry, entry: Entry, grammar: Grammar, words: frozenset[str]
    ) -> None:
        self._marks = marks
        self._output = output
        self._lines = output.lines
        self._entry = entry
        self._grammar = grammar
        sections = table.get("rows", ())
        self._rows = {index for rows in sections for index in output.find(rows["match"])}
        self._titles = {index for rows in sections for index in output.find(rows.get("titles", ()))}
        self._folds_frames = not any(map(output.any_of(entry.get("frames_asked_by", ())).fullmatch, words))

    def read(self, room: range, head: re.Match[str], scope: str) -> Failure:
        """`room` goes from the failure's first line to the next failure or the totals."""
        header = {room.start: head}
        if second := self._match("second", room.start + 1):
            header[room.start + 1] = second
        said = {key: (index, text) for index, one in header.items() for key, text in one.groupdict().items() if text}
        naming, name = said.get("name", (room.start, self._lines[room.start].strip()))
        label = f"{said['number'][1]})" if "number" in said else name
        body = room.start + len(header)
        failure = Failure(label, room.start, self._end(room, body), title=name, scope=scope)
        failure.header = list(header)
        failure.names.append((naming, name))
        failure.place = said.get("place")
        failure.progress = self._entry.get("progress", "")
        if "message" in said and said["message"][1].strip():
            index, message = said["message"]
            failure.explanation, failure.excerpts = (index,), {index: message.lstrip(": ")}
        if self._entry.get("is_error"):
            failure.kind = ERROR
        self._read_body(failure, range(body, failure.stop))
        return failure

    def _match(self, key: str, index: int) -> re.Match[str] | None:
        return self._output.match(self._entry[key], index) if key in self._entry else None

    def _end(self, room: range, body: int) -> int:
        if "until" not in self._entry and "last" not in self._entry:
            return self._end_of_indented(room, body)
        for index in range(body, room.stop):
            if self._match("last", index):
                return index + 1
            if self._match("until", index):
                return end_of_text(self._lines, body, index)
        return end_of_text(self._lines, body, max(body, room.stop))

    def _end_of_indented(self, room: range, body: int) -> int:
        """A runner may indent only a message's first line. The frames below then show that the report goes on."""
        depth = self._depth(room.start) + 1
        stop = block_end(self._lines, body, depth)
        while stop > body and not self._is_frame(stop - 1):
            frame = self._next_frame(range(stop, room.stop), depth)
            if frame is None:
                break
            stop = block_end(self._lines, frame + 1, depth)
        return self._before_nested_tests(range(body, stop), room.stop)

    def _next_frame(self, below: range, depth: int) -> int | None:
        """A message's lines may look like rows. A new message under a row, though, is about that row's test."""
        for index in below:
            is_indented = self._depth(index) >= depth
            if not self._has_message(index):
                if is_indented and self._is_frame(index):
                    return index
            elif is_indented and index not in self._rows and not self._rows.isdisjoint(range(below.start, index)):
                return None
            else:
                return index
        return None

    def _before_nested_tests(self, body: range, next_report: int) -> int:
        """A suite that opens below a failure is indented like its report, but comes after the frames."""
        stop = min(body.stop, next_report)
        frames = [index for index in range(body.start, stop) if self._is_frame(index)]
        if not frames:
            return body.stop
        last = max((index for index in frames if not self._has_message(index)), default=frames[0])
        for index in range(last + 1, stop):
            is_over_a_test = index + 1 in self._rows or index + 1 == next_report < body.stop
            if is_over_a_test and index in self._titles and self._depth(index) <= self._depth(index + 1):
                stop = index
                while stop - 1 > last and stop - 1 in self._titles and self._depth(stop - 1) < self._depth(stop):
                    stop -= 1
                break
        return end_of_text(self._lines, body.start, stop)

    def _depth(self, index: int) -> int:
        return indent(self._lines[index])

    def _has_message(self, index: int) -> bool:
        frame = self._match("frames", index)
        return bool(frame and group(frame, "message"))

    def _is_frame(self, index: int) -> bool:
        return bool(self._match("frames", index) or self._match("library_frames", index))

    def _read_body(self, failure: Failure, body: range) -> None:
        """Up to what the test printed, a line that no key describes is part of the message."""
        printed = next((index for index in body if self._match("output", index)), body.stop)
        failure.arguments = {index for index in body if self._match("rerun", index)}
        told = [index for index in range(body.start, printed) if index not in failure.arguments]
        library = {index for index in told if self._is_a_librarys(index, failure)}
        frames = {index: frame for index in told if index not in library and (frame := self._match("frames", index))}
        excerpts = {index: text for index, frame in frames.items() if (text := group(frame, "message"))}
        roles = dict.fromkeys(told, Role.MESSAGE)
        source = (index for index in told if self._match("source", index))
        roles |= {index: Role.SOURCE for index in source if not self._match("needs_source", index - 1)}
        roles |= {index: Role.FRAMES for index in (*library, *frames) if index not in excerpts}
        message: list[int] = []
        for role, some in groupby(range(body.start, printed), roles.get):
            run = list(some)
            if role:
                failure.add(role, run[0], run[-1] + 1)
            if role is Role.FRAMES:
                self._fold_trace([Frame(index, index + 1, index in library) for index in run])
            elif role is Role.MESSAGE:
                message += with_text(self._lines, run[0], run[-1] + 1)
        failure.add(Role.OUTPUT, printed, body.stop)
        failure.call = failure.lines_of(Role.SOURCE)
        failure.excerpts |= excerpts
        failure.headline = _headline(self._lines, message)
        _locate(failure, {index: place for index, frame in frames.items() if (place := group(frame, "place"))})

    def _is_a_librarys(self, index: int, failure: Failure) -> bool:
        """Whoever runs a library's own tests works on that library."""
        frame = self._match("library_frames", index)
        if frame and (library := group(frame, "library")):
            return _letters(library) not in _letters(failure.scope + failure.title)
        return frame is not None

    def _fold_trace(self, frames: list[Frame]) -> None:
        if self._folds_frames:
            # One frame between two of the project's shows how they connect, for little more than a marker costs.
            for run in (list(some) for _, some in groupby(frames[1:], attrgetter("library"))):
                if len(run) > 1:
                    fold_library_frames(self._marks, [frames[0], *run], frames[0], self._grammar)
            fold_recursion(self._marks, self._lines, frames)


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, name.lower()))


def _headline(lines: Lines, message: list[int]) -> list[int]:
    """Of a diff, only the changed rows tell one message from another."""
    hunk = next((position for position, index in enumerate(message) if lines[index].lstrip().startswith("@@ ")), 0)
    changes = first_changes(lines, message[hunk:]) if hunk else []
    if not changes:
        return message[:_LONGEST_HEADLINE]
    above = [index for index in message[:hunk] if not re.search(r"(?:--- expected|\+\+\+ actual)$", lines[index])]
    return [*above[: _LONGEST_HEADLINE - len(changes)], *changes]


def _locate(failure: Failure, places: dict[int, str]) -> None:
    """The first of the project's frames is where it was raised, and the last is the test's own."""
    if places:
        first, last = min(places), max(places)
        failure.locations = sorted({first, last})
        failure.place = failure.place or (last, places[last])
        failure.raised_at = (first, places[first])
