"""RSpec's numbered failures, its errors outside of examples, and the commands that rerun them."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import groupby

from fonn.adapters.grammar import Grammar
from fonn.adapters.marks import Kind, Lines, Marks, Tier
from fonn.adapters.problem import failing_row
from fonn.adapters.shared.failures import Failure, Role, mark_failures
from fonn.adapters.shared.frames import Frame, fold_library_frames
from fonn.adapters.shared.layout import with_text
from fonn.adapters.shared.rows import is_blank, runs
from fonn.adapters.shared.worth import in_pieces

_ENTRY = re.compile(r"  (\d{1,9})\) ").match
_FRAME = Grammar(r" {0,20}# (?P<place>(?P<file>(?:[A-Za-z]:|<internal:)?[^:]{1,1000}+):\d++)(?::in [`'].*')?")
# A project may have a `gems` or a `vendor` of its own. An installed gem's folder has its version or its commit.
_LIBRARY = re.compile(
    r"/gems/(?:[^/]{1,100}-(?:\d++\.\d|[0-9a-f]{12}/)|\d++\.\d)|/lib/ruby/(?:\d|site_ruby/|vendor_ruby/)|/vendor/bundle/|"
    r"^<internal:|^/usr/(?:local/)?(?:bundle/)?bin/"
).search
_RERUN = Grammar(r"rspec ('[^']++'|\S++) # (.*)")
_FEWEST_RERUNS = 3
_OUTSIDE = ("An error occurred while loading ", "An error occurred in a")
_VALUE = re.compile(r" ++(?:expected|got|received): ").match
_VALUES_TOLD = 2


def mark_failures_in(marks: Marks, lines: Lines, run: range, folds_frames: bool) -> dict[int, int]:
    """Mark what failed in a run that ends at its totals, and return the line of each numbered failure's header."""
    reruns = _reruns(lines, run.stop + 1)
    failures = []
    numbered: dict[int, Failure] = {}
    lists_failures = True
    reach = run.start
    for index in run:
        line = lines[index]
        if index < reach or not line:
            continue
        if line.startswith(_OUTSIDE):
            reach = _end_of_error(lines, index, run.stop)
            name = line.removeprefix(_OUTSIDE[0]).removesuffix(".")
            failures.append(_failure(marks, lines, name, name, range(index, reach), folds_frames))
        elif _opens_list(lines, index):
            # Pending examples are numbered in the same way, and so may be a plug-in's own list.
            lists_failures = line == "Failures:"
        elif lists_failures and (entry := _ENTRY(line)) and (end := _end_of_entry(lines, index, run.stop)) > index + 1:
            number, reach = int(entry[1]), end
            failure = _failure(marks, lines, f"{number})", line[entry.end() :], range(index, end), folds_frames)
            _add_rerun(failure, lines, reruns[number - 1 : number])
            numbered[number] = failure
            failures.append(failure)
    first_fold = len(marks.folds)
    mark_failures(marks, lines, failures)
    twins = {twin.span.start for fold in marks.folds[first_fold:] if fold.kind is Kind.LIKE for twin in fold.twins}
    shown = {number: one for number, one in numbered.items() if one.is_listed and one.start not in twins}
    _fold_reruns(marks, lines, reruns, shown)
    for number, row in enumerate(reruns, 1):
        if number not in numbered and (rerun := _RERUN(lines[row])):
            marks.rank(Tier.NAME, (row,))
            marks.problems.append(failing_row(row, rerun[1]))
    return {number: failure.start for number, failure in numbered.items()}


def _opens_list(lines: Lines, index: int) -> bool:
    """A heading above a list that counts from one."""
    if lines[index] == "Failures:":
        return True
    if index + 2 >= len(lines) or lines[index + 1]:
        return False
    return lines[index + 2].startswith("  1) ") and not lines[index][0].isspace()


def _reruns(lines: Lines, start: int) -> range:
    """The rows of "Failed examples", which come in the order of the failures."""
    if list(lines[start : start + 3]) != ["", "Failed examples:", ""]:
        return range(0)
    rows = range(start + 3, len(lines))
    return range(rows.start, next((index for index in rows if not _RERUN(lines[index])), rows.stop))


def _add_rerun(failure: Failure, lines: Lines, rerun: range) -> None:
    if rerun and (found := _RERUN(lines[rerun[0]])) and found[2] == failure.title.rstrip():
        failure.names.insert(0, (rerun[0], found[1]))
        failure.is_listed = True


def _fold_reruns(marks: Marks, lines: Lines, reruns: range, shown: dict[int, Failure]) -> None:
    """Where a failure's header has its name, its command only adds the place to rerun."""

    def label_of(numbers: Sequence[int]) -> str:
        places = " ".join(shown[number].names[0][1] for number in numbers)
        return f"to rerun {numbers[0]}) to {numbers[-1]}), in that order: rspec {places}"

    for is_shown, group in groupby(range(1, len(reruns) + 1), shown.__contains__):
        for numbers, label in in_pieces(list(group), label_of) if is_shown else ():
            if len(numbers) >= _FEWEST_RERUNS:
                headers = [shown[number].start for number in numbers]
                marks.context(reruns[numbers[0] - 1], reruns[numbers[-1] - 1] + 1, label, _RERUN, headers)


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


def _failure(marks: Marks, lines: Lines, label: str, name: str, span: range, folds_frames: bool) -> Failure:
    start, stop = span.start, span.stop
    failure = Failure(label, start, stop, title=name)
    failure.names.append((start, name))
    traces = list(runs(lines, start + 1, stop, _FRAME))
    text_stop = traces[0][0] if traces else stop
    position = _end_of_source(lines, start + 1, text_stop)
    failure.add(Role.SOURCE, start + 1, position)
    message = with_text(lines, position, text_stop)
    failure.headline = message[:2] or range(start + 1, position)
    failure.explanation = [index for index in message[2:] if _VALUE(lines[index])][:_VALUES_TOLD]
    for first, end, _ in traces:
        found = {index: frame for index in range(first, end) if (frame := _FRAME(lines[index]))}
        frames = [Frame(index, index + 1, _is_library(frame["file"])) for index, frame in found.items()]
        own = next((frame for frame in frames if "_spec.rb:" in lines[frame.start]), frames[0])
        failure.add(Role.MESSAGE, position, first)
        failure.add(Role.FRAMES, first, own.start)
        failure.add(Role.FRAMES, own.start, end)
        if not failure.locations:
            failure.locations = (own.start,)
            failure.place = (own.start, found[own.start]["place"])
            innermost = next((frame for frame in frames if not frame.library), own)
            failure.raised_at = (innermost.start, found[innermost.start]["place"])
        if folds_frames:
            fold_library_frames(marks, frames, frames[0], _FRAME)
        position = end
    failure.add(Role.MESSAGE, position, stop)
    return failure


def _is_library(file: str) -> bool:
    return _LIBRARY(file.replace("\\", "/")) is not None


def _end_of_source(lines: Lines, start: int, stop: int) -> int:
    """The failing expression is on the `Failure/Error:` line or, if it is long, in the paragraph below it."""
    if start == stop or not lines[start].lstrip().startswith("Failure/Error:"):
        return start
    if not lines[start].endswith("Failure/Error:"):
        return start + 1
    return next((index for index in range(start, stop) if is_blank(lines[index])), start + 1)
