"""Jest's default and verbose reporters."""

from __future__ import annotations

import re

from fonn.adapters.js.jest_output import SUITE, TEST, Detail, Output, Suite
from fonn.adapters.js.js_failures import Report, short_labels
from fonn.adapters.js.js_frames import is_frame
from fonn.adapters.js.js_logs import mark_logs
from fonn.adapters.js.js_rows import FAILING, PASSING, SKIPPED, STAYS, Rows, shrink_coverage
from fonn.adapters.js.js_workspaces import mark_each_package
from fonn.adapters.marks import Lines, Marks, Tier
from fonn.adapters.shared.twins import NamedFailure, mark_failures_and_twins

_TIME = re.compile(r" \([\d.]+ ?m?s\)$")
_TEST_FILE = re.compile("test|spec", re.IGNORECASE).search
_BROKEN_SUITE = "Test suite failed to run"
_MAX_ADVICE_LINES = 40


def mark(marks: Marks, lines: Lines, words: frozenset[str]) -> None:
    mark_each_package(marks, lines, _mark_runs)


def _mark_runs(marks: Marks, lines: Lines) -> None:
    output = Output(lines)
    output.read()
    has_suites = any(suite.tree or _TEST_FILE(suite.path) for suite in output.suites)
    if has_suites or output.totals or output.failures or output.logs:
        _mark_rows(marks, lines, output)
        _mark_failures(marks, lines, output)
        mark_logs(marks, lines, output.logs, is_frame)
        shrink_coverage(marks, lines)
        for index in output.totals:
            marks.rank(Tier.SUMMARY, (index,))


def _mark_rows(marks: Marks, lines: Lines, output: Output) -> None:
    rows = Rows(lines)
    last_total = output.totals[-1] if output.totals else -1
    titles = {detail.title.rpartition(" › ")[2] for detail in output.failures}

    def kind_of(index: int) -> str | None:
        row = TEST.match(lines[index])
        if not row:
            return None
        if row[1] in "✕×":
            title = _without_time(lines[index][row.end() :])
            return FAILING if index < last_total and title in titles else STAYS
        return PASSING if row[1] in "✓√" else SKIPPED

    for suite in (output.fragment, *output.suites):
        rows.hide_tree(suite.tree, kind_of, lambda index: lines[index].startswith("  "))
        shows_tests = any(kind_of(index) == SKIPPED for index in suite.tree)
        if suite.path and not (suite.failed or suite.has_details or shows_tests or "heap" in lines[suite.row][-12:]):
            rows.hide(suite.row, PASSING)
    rows.show_last(after=last_total)
    rows.fold(marks, lambda line: line.startswith("  ") or SUITE.match(line))


def _without_time(title: str) -> str:
    time = _TIME.search(title, max(len(title) - 20, 0))
    return title[: time.start()] if time else title


def _mark_failures(marks: Marks, lines: Lines, output: Output) -> None:
    report = Report(marks, lines)
    details = _without_recap(marks, lines, output.failures)
    names = [detail.suite.path or detail.title if detail.title == _BROKEN_SUITE else detail.title for detail in details]
    failures = []
    for detail, label in zip(details, short_labels(names, " › "), strict=True):
        # A title of several lines cannot be quoted in a marker, so its failure is nobody's twin.
        kind = str(detail.start) if detail.body.start > detail.start + 1 else ""
        failure = NamedFailure(label, detail.start, detail.body.stop, detail.title, kind=kind)
        failures.append(failure)
        failure.header = range(detail.start, detail.body.start)
        if detail.suite.path:
            failure.header = (detail.suite.row, *failure.header)
        is_suite = detail.title == _BROKEN_SUITE and detail.suite.path
        failure.names = [(detail.suite.row, detail.suite.path) if is_suite else (detail.start, detail.title)]
        report.add(failure, _after_advice(report, lines, detail.body), detail.body.stop)
    report.share_frames()
    # Where not every name fits a budget, the files still rerun them all.
    for suite in dict.fromkeys(detail.suite for detail in details if detail.title != _BROKEN_SUITE):
        if suite.path:
            marks.quote(suite.row, suite.path)
    mark_failures_and_twins(marks, lines, failures)


def _without_recap(marks: Marks, lines: Lines, details: list[Detail]) -> list[Detail]:
    """Fold the failures that the end of a long run prints again, and return the others."""
    shown: dict[tuple[str, str], Detail] = {}
    others = []
    repeats: dict[Suite, Suite] = {}
    for detail in details:
        first = shown.setdefault((detail.suite.path, "\n".join(lines[detail.start : detail.body.stop])), detail)
        if detail.suite.recap and not first.suite.recap:
            marks.repeat(detail.start, detail.body.stop, first.start, "repeated failures", count=1)
            # If the first copy is a twin that a marker names, there is no visible text to repeat.
            rows = frozenset(lines[first.start : first.body.stop]).__contains__
            marks.context(detail.start, detail.body.stop, "repeated failures", rows, (first.suite.row,), 1)
            marks.claim(detail.start, detail.body.stop)
            repeats[detail.suite] = first.suite
        else:
            others.append(detail)
    partly_shown = {detail.suite for detail in others}
    for suite, earlier in repeats.items():
        if suite not in partly_shown and lines[suite.row] == lines[earlier.row]:
            marks.repeat(suite.row, suite.row + 1, earlier.row, "repeated failures")
    return others


def _after_advice(report: Report, lines: Lines, body: range) -> int:
    """A file that does not parse gets a page of advice before its own error."""
    opening = [line.strip() for line in lines[body.start : min(body.stop, body.start + _MAX_ADVICE_LINES)]]
    if "Jest encountered an unexpected token" not in opening[:2] or "Details:" not in opening:
        return body.start
    details = body.start + opening.index("Details:")
    report.advice(body.start + opening.index("Jest encountered an unexpected token") + 1, details)
    return details + 1
