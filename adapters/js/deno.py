"""`deno test`: test rows, downloads, runtime frames, repeated failures.

Versions 1 and 2 print a row for each test and step, the errors, then the list of failures.
Only the default reporter is read. The type errors before a run all stay.
"""

from __future__ import annotations

import re
from itertools import pairwise

from fonn.adapters.grammar import Grammar
from fonn.adapters.js.js_failures import Report
from fonn.adapters.js.js_rows import ATTACHED, FAILING, PASSING, SKIPPED, Rows
from fonn.adapters.marks import Lines, Marks, Tier
from fonn.adapters.problem import FAILURE, file_of
from fonn.adapters.shared.code_frames import is_caret_row
from fonn.adapters.shared.failures import Failure
from fonn.adapters.shared.layout import end_of_text, indent
from fonn.adapters.shared.steps import before_trouble, fold_steps
from fonn.adapters.shared.totals import COUNT, read_total

CUES = (" ... ok (", " ... FAILED (", "\nFAILED | ")

_TIME = r" \((?>(?:\d[\d.]*+(?:[mµn]?s|m))+)\)"
_RESULT = Grammar(rf" *+(?P<name>.+) \.\.\. (?P<result>ok|ignored|FAILED)(?: \(due to \d+ failed steps?\))?{_TIME}")
_OPENING = Grammar(r" *+.+ \.\.\.")
_FILE = Grammar(r"running \d+ tests? from \S.*\.\w+(?:\$[\d-]+\.\w+)?")
_ROWS = Grammar(_RESULT, _OPENING, _FILE)
_PREPARING = Grammar(r"Download https://\S+", r"Check \S+\.[cm]?[jt]sx?")
_TOTAL = Grammar(r"(?:ok|FAILED) \| \d+ passed .*")
_HEADER = re.compile(r"(\S.*) => (\S.{0,500}:\d+:\d+)|(\S.*) \(uncaught error\)").fullmatch
_OUTPUT = re.compile(r"------- (?:(?:pre|post)-test )?output -------").search
_END_OF_OUTPUT = re.compile(r"----- (?:(?:pre|post)-test )?output end -----").search


def mark(marks: Marks, lines: Lines, words: frozenset[str]) -> None:
    own = _without_prints(lines)
    totals = [index for index, line in enumerate(own) if " | " in line and _TOTAL(line)]
    if not totals and not any(_FILE(line) or (" => " in line and _RESULT(line)) for line in own if line):
        return
    for index in totals:
        marks.rank(Tier.SUMMARY, (index,))
        # A test and its failing steps are counted apart, and only some of both are reported.
        read_total(marks, lines, index, rf"{COUNT} failed(?! \(\d+ step)", FAILURE)
    steps = {index for index, line in enumerate(own) if _PREPARING(line)}
    staying = set(before_trouble(own, steps, steps))
    if steps and max(steps) > max(totals, default=-1):
        staying.add(max(steps))
    fold_steps(marks, own, dict.fromkeys(steps - staying, "download and check rows"), _PREPARING)
    for start, stop in pairwise([0, *(total + 1 for total in totals), len(lines)]):
        _mark_run(marks, lines, own, range(start, stop), has_ended=stop > start and bool(_TOTAL(own[stop - 1])))


def _without_prints(lines: Lines) -> list[str]:
    """What a test printed may look like anything."""
    own = list(lines)
    start = None
    for index, line in enumerate(lines):
        if start is None and "-- " in line and _OUTPUT(line):
            start = index
        if start is not None:
            own[index] = "(a line that a test printed)"
            if _END_OF_OUTPUT(line):
                start = None
    return own


def _mark_run(marks: Marks, lines: Lines, own: Lines, run: range, has_ended: bool) -> None:
    listing = next((index for index in reversed(run) if own[index] == " FAILURES "), run.stop)
    errors = next((index for index in run if own[index] == " ERRORS "), None)
    listed = {lines[index]: index for index in range(listing, run.stop) if _HEADER(lines[index])}
    # After `tail`, the heading of the errors may be gone.
    section = range(run.start if errors is None else errors, listing)
    headers = [index for index in section[:-1] if own[index + 1].startswith("error: ") and _HEADER(own[index])]
    report = Report(marks, lines)
    names: set[str] = set()
    for start, stop in pairwise([*headers, listing]):
        failure = _failure(lines, start, _end_of_error(lines, start, stop, is_last=stop == run.stop), listed)
        report.add(failure, start + 1, failure.stop)
        failure.headline = [index for index in failure.headline if not is_caret_row(lines[index])]
        names.update(failure.title.rpartition(" => ")[0].split(" ... "))
    report.mark()
    _fold_rows(marks, own, range(run.start, min(*headers[:1], listing, run.stop)), names, has_ended)


def _end_of_error(lines: Lines, start: int, limit: int, is_last: bool) -> int:
    """Where nothing of Deno's follows, the error is taken to end with its last frame."""
    if is_last:
        frames = [index for index in range(start, limit) if lines[index].startswith("    at ")]
        return max(frames, default=start + 1) + 1
    return end_of_text(lines, start, limit)


def _failure(lines: Lines, start: int, stop: int, listed: dict[str, int]) -> Failure:
    header = _HEADER(lines[start])
    assert header
    name = header[1] or header[3]
    failure = Failure(f'"{name}"', start, stop, title=lines[start], scope=header[2] or "")
    failure.file = file_of(header[2] or name)
    failure.is_listed = lines[start] in listed
    failure.names = [(listed.get(lines[start], start), lines[start])]
    return failure


def _fold_rows(marks: Marks, lines: Lines, span: range, detailed: set[str], has_ended: bool) -> None:
    """A test with steps or prints is named twice: before them, and with its result."""
    rows = Rows(lines)
    path: list[int] = []
    for index in span:
        line = lines[index]
        if _FILE(line):
            path = [index]
            rows.hide(index, ATTACHED)
        elif result := _RESULT(line):
            opening = path.pop() if path and lines[path[-1]] == f"{' ' * indent(line)}{result['name']} ..." else None
            if path:
                rows.put_under(index, path[-1])
            if opening is not None:
                rows.hide(opening, ATTACHED)
            kind = _kind(result, detailed)
            if kind:
                rows.hide(index, kind)
        elif _OPENING(line):
            if path:
                rows.put_under(index, path[-1])
            path.append(index)
        elif line and path:
            rows.put_under(index, path[-1])
    rows.show_few_skipped()
    if not has_ended:
        rows.show_last()
    rows.fold(marks, _ROWS)


def _kind(row: re.Match[str], detailed: set[str]) -> str | None:
    if row["result"] == "FAILED":
        name = row["name"].rpartition(" => ")[2].rpartition(" ... ")[2]
        # A test that failed only through its steps is not reported under its own name.
        return FAILING if name in detailed and "(due to " not in row.string else None
    # Only `--parallel` joins a step to its test. Otherwise the second dots are those of a print.
    if " ... " in row["name"] and " => " not in row["name"]:
        return None
    return PASSING if row["result"] == "ok" else SKIPPED
