"""A table's `[[failures]]`: each failing test's report, from its heading to its end."""

from __future__ import annotations

from bisect import bisect
from itertools import groupby

from fonn.adapters.grammar import Grammar
from fonn.adapters.marks import Marks, Tier
from fonn.adapters.shared.failures import Failure, Role, mark_failures
from fonn.adapters.shared.frames import Frame, fold_library_frames
from fonn.adapters.shared.layout import block_end, end_of_text, indent, with_text
from fonn.adapters.shared.rebuilding import substance
from fonn.adapters.tables.patterns import Output, group

TYPE_CHECKING = False
if TYPE_CHECKING:
    from fonn.adapters.tables.patterns import Entry

_LONGEST_HEADLINE = 6


def describe_failures(marks: Marks, output: Output, table: Entry, grammar: Grammar) -> None:
    lines = output.lines
    heads = output.heads(table["failures"])
    by_message: dict[str, list[Failure]] = {}
    stop = 0
    headings = output.find([pattern for entry in table["failures"] for pattern in entry.get("heading", ())])
    heading_lines = list(headings)
    for start, (entry, head) in heads.items():
        if start < stop:
            continue
        if "until" in entry:
            ends = [*entry["until"], *table.get("totals", ())]
            below = (index for index in range(start + 1, len(lines)) if index in heads or output.match(ends, index))
            stop = end_of_text(lines, start, next(below, len(lines)))
        else:
            stop = block_end(lines, start + 1, indent(lines[start]) + 1)
        name = group(head, "name") or lines[start].strip()
        failure = Failure(name, start, stop, title=name)
        failure.names.append((start, name))
        if "heading" in entry and (above := bisect(heading_lines, start)):
            heading = heading_lines[above - 1]
            failure.scope = group(headings[heading], "name")
            marks.rank(Tier.MESSAGE, (heading,))
        if place := group(head, "place"):
            failure.place = (start, place)
        _read_body(marks, output, entry, failure, grammar)
        if group(head, "message").strip():
            failure.explanation, failure.excerpts = (start,), {start: head["message"].lstrip(": ")}
        by_message.setdefault(substance(group(head, "message")), []).append(failure)
    for failures in by_message.values():
        mark_failures(marks, lines, failures)


def _read_body(marks: Marks, output: Output, entry: Entry, failure: Failure, grammar: Grammar) -> None:
    """Up to what the test printed, each line is a library's frame, a place in the project, or part of the message."""
    body = range(failure.start + 1, failure.stop)
    printed = next((index for index in body if output.match(entry.get("output", ()), index)), body.stop)
    told = range(body.start, printed)
    library = {index for index in told if output.match(entry.get("library_frames", ()), index)}
    found = ((index, output.match(entry.get("frames", ()), index)) for index in told if index not in library)
    places = {index: group(frame, "place") for index, frame in found if frame}
    message: list[int] = []
    for is_trace, some in groupby(told, lambda index: index in library or index in places):
        run = list(some)
        failure.add(Role.FRAMES if is_trace else Role.MESSAGE, run[0], run[-1] + 1)
        if is_trace:
            frames = [Frame(index, index + 1, index in library) for index in run]
            fold_library_frames(marks, frames, frames[0], grammar)
        else:
            message += with_text(output.lines, run[0], run[-1] + 1)
    failure.add(Role.OUTPUT, printed, body.stop)
    failure.headline = message[:_LONGEST_HEADLINE]
    if places:
        failure.locations = sorted({min(places), max(places)})
        failure.place = failure.place or (max(places), places[max(places)])
