"""RSpec: the progress and documentation formats, failures and errors outside of examples."""

from __future__ import annotations

import re

from fonn.adapters.marks import Lines, Marks, Tier
from fonn.adapters.ruby import rspec_documentation
from fonn.adapters.shared.failures import Role
from fonn.adapters.shared.frames import Frame, fold_library_frames
from fonn.adapters.shared.layout import with_text
from fonn.adapters.shared.rows import fold_rows, is_blank, runs
from fonn.adapters.shared.twins import NamedFailure, mark_failures_and_twins

_TOTALS = re.compile(r"(\d{1,9}) examples?, \d+ failures?").match
_PROGRESS = re.compile(r"[.F*]+").fullmatch
_ENTRY = re.compile(r"  (\d{1,9})\) ").match
_FRAME = re.compile(r" {0,20}# ([^:]{1,1000}|<internal:[^:]{1,1000}):\d+(?::in [`'].*)?").fullmatch
_LIBRARY = re.compile(r"/gems/|/lib/ruby/|/rubygems|/vendor/|^<internal:|^/usr/(?:local/)?bin/").search
_RERUN = re.compile(r"rspec ('[^']+'|\S+) # ").match
_SECTIONS = ("Failures:", "Pending: (Failures listed here", "Deprecation Warnings:", "Finished in ", "Top ")
_OUTSIDE = ("An error occurred while loading ", "An error occurred in a")


def mark(marks: Marks, lines: Lines, words: frozenset[str]) -> None:
    start = 0
    for index, line in enumerate(lines):
        totals = _TOTALS(line) if line and index and lines[index - 1].startswith("Finished in ") else None
        if totals:
            marks.rank(Tier.SUMMARY, (index,))
            headers = _mark_failures(marks, lines, start, index, _reruns(lines, index + 1))
            if "--dry-run" not in words:
                _mark_examples(marks, lines, start, index - 1, int(totals[1]), headers)
            start = index + 1
    _mark_failures(marks, lines, start, len(lines), [])


def _mark_examples(marks: Marks, lines: Lines, start: int, stop: int, total: int, headers: dict[int, int]) -> None:
    end = next((index for index in range(start, stop) if _is_section(lines, index)), stop)
    # Dots and prose are RSpec's only if they add up to its own count of examples.
    if sum(len(line) for line in lines[start:end] if _PROGRESS(line)) == total:
        fold_rows(marks, lines, start, end, _PROGRESS, "progress rows")
    else:
        rspec_documentation.mark_tree(marks, lines, start, end, total, headers)


def _is_section(lines: Lines, index: int) -> bool:
    return lines[index].startswith(_SECTIONS) and (index == 0 or not lines[index - 1])


def _reruns(lines: Lines, start: int) -> list[int]:
    """The rows of "Failed examples", which come in the order of the failures."""
    if list(lines[start : start + 3]) != ["", "Failed examples:", ""]:
        return []
    rows = range(start + 3, len(lines))
    return list(range(rows.start, next((index for index in rows if not _RERUN(lines[index])), rows.stop)))


def _mark_failures(marks: Marks, lines: Lines, start: int, stop: int, reruns: list[int]) -> dict[int, int]:
    """Mark what failed in the span, and return the line of each numbered failure's header."""
    failures = []
    headers = {}
    is_pending = False
    index = start
    while index < stop:
        line = lines[index]
        end = index + 1
        if not line:
            pass
        elif _is_section(lines, index):
            is_pending = line.startswith("Pending")
        elif (entry := _ENTRY(line)) and not is_pending and (end := _end_of_entry(lines, index, stop)) > index + 1:
            headers[int(entry[1])] = index
            failures.append(_failure(marks, lines, f"{entry[1]})", line[entry.end() :], range(index, end)))
            _add_rerun(failures[-1], lines, reruns[int(entry[1]) - 1 : int(entry[1])])
        elif line.startswith(_OUTSIDE):
            end = _end_of_error(lines, index, stop)
            name = line.removeprefix(_OUTSIDE[0]).removesuffix(".")
            failures.append(_failure(marks, lines, name, name, range(index, end)))
        index = end
    mark_failures_and_twins(marks, lines, failures)
    for number, row in enumerate(reruns, 1):
        if number not in headers:
            marks.rank(Tier.NAME, (row,))
    return headers


def _end_of_entry(lines: Lines, start: int, stop: int) -> int:
    """All of a failure is indented below its header, quoted output too. Mocha numbers its failures the same way."""
    if start + 1 == stop or not lines[start + 1].lstrip().startswith(("Failure/Error:", "Got ", "Expected pending")):
        return start + 1
    return next((index for index in range(start + 1, stop) if lines[index][:5].strip()), stop)


def _end_of_error(lines: Lines, start: int, stop: int) -> int:
    """An error outside of examples is not indented, and ends with its trace."""
    for index in range(start + 1, stop):
        if lines[index].startswith(_OUTSIDE):
            return start + 1
        if lines[index - 1].startswith("# ") and not lines[index].startswith("# "):
            return index
    return start + 1


def _add_rerun(failure: NamedFailure, lines: Lines, rerun: list[int]) -> None:
    if rerun and (found := _RERUN(lines[rerun[0]])) and lines[rerun[0]].endswith(failure.title):
        failure.names.append((rerun[0], found[1]))


def _failure(marks: Marks, lines: Lines, label: str, name: str, span: range) -> NamedFailure:
    start, stop = span.start, span.stop
    failure = NamedFailure(label, start, stop, name)
    failure.names.append((start, name))
    traces = list(runs(lines, start + 1, stop, _FRAME))
    text_stop = traces[0][0] if traces else stop
    position = _end_of_source(lines, start + 1, text_stop)
    failure.add(Role.SOURCE, start + 1, position)
    message = with_text(lines, position, text_stop)
    failure.headline = message[:2] or range(start + 1, position)
    for first, end, _ in traces:
        found = [(index, _FRAME(lines[index])) for index in range(first, end)]
        frames = [Frame(index, index + 1, bool(_LIBRARY(frame[1]))) for index, frame in found if frame]
        own = next((frame for frame in frames if "_spec.rb:" in lines[frame.start]), frames[0])
        failure.add(Role.MESSAGE, position, first)
        failure.add(Role.FRAMES, first, own.start)
        failure.add(Role.FRAMES, own.start, end)
        failure.locations = failure.locations or (own.start,)
        fold_library_frames(marks, frames, frames[0], _FRAME)
        position = end
    failure.add(Role.MESSAGE, position, stop)
    return failure


def _end_of_source(lines: Lines, start: int, stop: int) -> int:
    """The failing expression is on the `Failure/Error:` line or, if it is long, in the paragraph below it."""
    if start == stop or not lines[start].lstrip().startswith("Failure/Error:"):
        return start
    if not lines[start].endswith("Failure/Error:"):
        return start + 1
    return next((index for index in range(start, stop) if is_blank(lines[index])), start + 1)
