"""Playwright's failures. Each is told again for every retry and browser, with only its call log and paths changed."""

from __future__ import annotations

import re
from itertools import pairwise

from fonn.adapters.grammar import Grammar
from fonn.adapters.js.js_failures import Report
from fonn.adapters.js.playwright_logs import STEP, call_logs
from fonn.adapters.marks import Lines, Marks
from fonn.adapters.shared.failures import Failure, Part
from fonn.adapters.shared.layout import block_end, end_of_text
from fonn.adapters.shared.rows import runs

TITLE = r"(?:\[[^\]]++\] › )?[^\s›][^›]{0,500}?:\d+:\d+ › .+"
_HEADER = re.compile(rf"  (\d+\)) ({TITLE})").fullmatch
_RETRY = Grammar(r"    Retry #\d+ ─+")
_ATTACHMENT = Grammar(r"    (?:attachment #\d+: .+ \(\S+\) ─*|Error Context: \S.*\.md)")
_RULE = Grammar(r"    ─+")
_USAGE = Grammar(_RULE, r"    Usage:| {8}[\w ]+ playwright show-trace \S.*\.zip\"?")
_FILES = Grammar(
    _ATTACHMENT, _USAGE, r"    (?!(?:Expected|Received|Previous|Diff): )\S*[/\\].*\.(?:png|jpe?g|webm|zip|md)"
)


class _Attempt:
    """One run of a test: its errors from `start`, then from `files` its attachments."""

    def __init__(self, lines: Lines, failure: Failure, heading: int, stop: int) -> None:
        self.failure = failure
        self.heading = heading
        self.is_retry = heading != failure.start
        self.start = start = heading + 1
        self.stop = stop
        first_file = next((index for index in range(start, stop) if _ATTACHMENT(lines[index])), stop)
        self.files = end_of_text(lines, start, first_file)
        self.logs = list(call_logs(lines, range(start, self.files)))
        edges = [start, *(edge for log in self.logs for edge in (log.span.start, log.span.stop)), self.files]
        self.texts = [range(first, end) for first, end in zip(edges[::2], edges[1::2], strict=True)]
        """The stretches before, between and after the call logs."""
        self.dedup_key = (
            *("\n".join(lines[text.start : text.stop]) for text in self.texts),
            *("\n".join(log.dedup_key) for log in self.logs),
        )


def find_failures(lines: Lines) -> list[Failure]:
    failures = []
    for index, line in enumerate(lines):
        if ") " in line and " › " in line and (header := _HEADER(line)):
            prefix, separator, title = header[2].rstrip("─ ").rpartition(" › ")
            stop = max(block_end(lines, index + 1, 4), index + 1)
            failures.append(Failure(header[1], index, stop, title=title, prefix=prefix + separator))
    return failures


def mark_failures_and_retries(
    marks: Marks, lines: Lines, failures: list[Failure], listed: dict[str, list[int]]
) -> None:
    report = Report(marks, lines)
    attempts: list[_Attempt] = []
    for failure in failures:
        retries = [index for index in range(failure.start, failure.stop) if _RETRY(lines[index])]
        edges = [failure.start, *retries, failure.stop]
        own = [_Attempt(lines, failure, heading, stop) for heading, stop in pairwise(edges)]
        report.add(failure, own[0].start, own[0].files)
        _set_logs_apart(lines, failure, own[0])
        attempts += own
    _name(failures, listed)
    report.mark()
    twins = {twin.span.start for fold in marks.folds for twin in fold.twins}
    firsts: dict[tuple[str, ...], _Attempt] = {}
    for previous, attempt in zip([None, *attempts], attempts, strict=False):
        first = firsts.get(attempt.dedup_key, attempt)
        # A twin's number is not shown, so no marker can refer to it.
        if attempt.failure.start not in twins:
            firsts[attempt.dedup_key] = first
        _shrink_rules(marks, lines, attempt)
        if first is attempt:
            for log in attempt.logs:
                log.fold_repeated_steps(marks)
            _fold_files(marks, lines, attempt, _USAGE, "usage", attempt)
        else:
            # Its attachments go too, even a trace that only the first retry recorded.
            _fold_attempt(marks, lines, attempt, first, _label(attempt, previous, first))


def _set_logs_apart(lines: Lines, failure: Failure, attempt: _Attempt) -> None:
    """A call log's counts differ each time, so it is no part of the message. What it ends on tells the cause."""
    failure.parts = [
        Part(part.role, max(part.start, text.start), min(part.stop, text.stop))
        for part in failure.parts
        for text in attempt.texts
        if max(part.start, text.start) < min(part.stop, text.stop)
    ]
    headline = {index for index in failure.headline if not any(index in log.span for log in attempt.logs)}
    in_the_way = [index for log in attempt.logs[-1:] for index in log.headline(lines)]
    failure.headline = sorted({*headline, *in_the_way})
    failure.explanation = [*failure.explanation, *in_the_way[-1:]]


def _name(failures: list[Failure], listed: dict[str, list[int]]) -> None:
    """A header may add the failing step to the title that the closing list has."""
    rows: list[int] = []
    for failure in failures:
        name = whole = failure.prefix + failure.title
        while name and name not in listed:
            name = name.rpartition(" › ")[0]
        row = next((index for index in listed.get(name, ()) if index > failure.start), None)
        failure.names = [(failure.start, whole)] if row is None else [(row, name)]
        if row is not None:
            failure.is_listed = name == whole
            rows.append(row)
    if rows != sorted(rows):
        for failure in failures:
            failure.is_listed = False


def _shrink_rules(marks: Marks, lines: Lines, attempt: _Attempt) -> None:
    for index in (attempt.heading, *range(attempt.files, attempt.stop)):
        if lines[index].endswith("─"):
            marks.padding(index, index + 1)


def _label(attempt: _Attempt, previous: _Attempt | None, first: _Attempt) -> str:
    label = f"same error as {first.failure.label}"
    if first.is_retry:
        label += " on its retry"
    if not attempt.is_retry:
        return label
    if previous and previous.dedup_key == attempt.dedup_key:
        return "same error on retry"
    return f"then {label}"


def _fold_attempt(marks: Marks, lines: Lines, attempt: _Attempt, first: _Attempt, label: str) -> None:
    if attempt.is_retry:
        marks.context(attempt.heading, attempt.start, label, _RETRY, (first.heading,))
    name = first.failure.label if first.failure.label in label else ""
    for text, shown in zip(attempt.texts, first.texts, strict=True):
        marks.repeat(text.start, text.stop, shown.start, label, refers_to=name)
    for log, shown_log in zip(attempt.logs, first.logs, strict=True):
        marks.context(log.span.start, log.span.stop, label, STEP, shown_log.shown)
    _fold_files(marks, lines, attempt, _FILES, "attachments", first)


def _fold_files(marks: Marks, lines: Lines, attempt: _Attempt, rows: Grammar, label: str, first: _Attempt) -> None:
    for start, stop, _ in runs(lines, attempt.files, attempt.stop, rows):
        marks.context(start, stop, label, rows, (first.heading,))
