"""Jest: test rows, library frames, repeated failures and logs, the recap.

It reads the default and verbose reporters of versions 27 to 30, also as they print for an agent.
"""

from __future__ import annotations

import re
from functools import partial

from fonn.adapters.grammar import Grammar
from fonn.adapters.js.jest_output import SUITE, TEST, Detail, Output, Suite
from fonn.adapters.js.js_failures import Report, short_labels, split_name
from fonn.adapters.js.js_frames import FRAME
from fonn.adapters.js.js_logs import mark_logs
from fonn.adapters.js.js_rows import FAILING, PASSING, SKIPPED, STAYS, TITLE, Rows
from fonn.adapters.marks import Lines, Marks, Tier
from fonn.adapters.problem import ERROR, FAILURE
from fonn.adapters.shared.failures import Failure
from fonn.adapters.shared.totals import COUNT, read_total

CUES = (
    "\n  ● ",
    "\nTest Suites: ",
    "\nPASS ",
    "\n PASS  ",
    "  ✕ ",
    "  console.log\n",
    "  console.warn\n",
    "  console.error\n",
)

_ROWS = Grammar(SUITE, rf"(?:  )+[✓√✕×○✎] {TITLE}(?:\([\d.]++ ?m?s\))?", free=r"(?:  )+\S.*")
_TIME = re.compile(r" \([\d.]+ ?m?s\)$")
_TEST_FILE = re.compile("test|spec", re.IGNORECASE).search
_BROKEN_SUITE = "Test suite failed to run"
_UNPARSED = "Jest encountered an unexpected token"
_MAX_ADVICE_LINES = 40


def mark(marks: Marks, lines: Lines, words: frozenset[str]) -> None:
    output = Output(lines)
    output.read()
    has_suites = any(suite.tree or _TEST_FILE(suite.path) for suite in output.suites if suite.path)
    if has_suites or output.totals or output.failures or output.logs:
        _mark_rows(marks, lines, output)
        _mark_failures(marks, lines, output)
        mark_logs(marks, lines, output.logs, FRAME)
        for index in output.totals:
            marks.rank(Tier.SUMMARY, (index,))
            read_total(marks, lines, index, rf"^Tests: +{COUNT} failed", FAILURE)


def _mark_rows(marks: Marks, lines: Lines, output: Output) -> None:
    rows = Rows(lines)
    last_total = max(output.totals, default=0)
    detailed = {(detail.suite.path, split_name(detail.title, " › ")[1]) for detail in output.failures}
    titles = {title for _, title in detailed}

    def kind_of(index: int, path: str) -> str | None:
        row = TEST.match(lines[index])
        if not row:
            return None
        if row[1] in "✕×":
            title = _without_time(lines[index][row.end() :])
            is_detailed = (path, title) in detailed or ("", title) in detailed or (not path and title in titles)
            return FAILING if index < last_total and is_detailed else STAYS
        return PASSING if row[1] in "✓√" else SKIPPED

    for suite in output.suites:
        root = suite.start if suite.path else None
        rows.hide_tree(suite.tree, partial(kind_of, path=suite.path), lambda index: lines[index].startswith("  "), root)
        shows_heap = lines[suite.start].endswith("heap size)")
        if suite.path and not (suite.failed or suite.has_details or shows_heap):
            rows.hide(suite.start, PASSING)
    rows.show_last(after=last_total if output.totals else None)
    rows.fold(marks, _ROWS)


def _without_time(title: str) -> str:
    time = _TIME.search(title, max(len(title) - 20, 0))
    return title[: time.start()] if time else title


def _mark_failures(marks: Marks, lines: Lines, output: Output) -> None:
    report = Report(marks, lines)
    details = _without_recap(marks, lines, output)
    for detail, label in zip(details, short_labels(list(map(_name, details)), " › "), strict=True):
        suite = detail.suite
        failure = Failure(label, detail.start, detail.body.stop, scope=suite.path)
        # A title of several lines cannot be quoted in a marker, so its failure is nobody's twin.
        if detail.body.start == detail.start + 1 and detail.title != _BROKEN_SUITE:
            failure.prefix, failure.title = split_name(detail.title, " › ")
        failure.kind = ERROR if detail.title == _BROKEN_SUITE else FAILURE
        failure.header = range(detail.start, detail.body.start)
        if suite.path:
            failure.header = (suite.start, *failure.header)
        if _name(detail) == suite.path:
            failure.names = [(suite.start, suite.path)]
        else:
            failure.names = [(detail.start, detail.title)]
        report.add(failure, _after_advice(report, lines, detail.body), detail.body.stop)
    # Where not every name fits a budget, the files still rerun them all.
    for suite in dict.fromkeys(detail.suite for detail in details if detail.title != _BROKEN_SUITE):
        if suite.path:
            marks.quote(suite.start, suite.path)
    report.tell_later_errors()
    report.mark()


def _name(detail: Detail) -> str:
    if detail.title == _BROKEN_SUITE and detail.suite.path:
        return detail.suite.path
    return detail.title


def _without_recap(marks: Marks, lines: Lines, output: Output) -> list[Detail]:
    """Fold the failures that the end of a long run prints again, and return the others."""
    shown: dict[tuple[str, str], Detail] = {}
    others = []
    repeats: dict[Suite, Suite] = {}
    for suite, span, earlier in output.recapped:
        marks.repeat(span.start, span.stop, earlier.failures[0].start, "repeated failures", count=len(earlier.failures))
        marks.claim(span.start, span.stop)
        repeats[suite] = earlier
    for detail in output.failures:
        first = shown.setdefault((detail.suite.path, "\n".join(lines[detail.start : detail.body.stop])), detail)
        if detail.suite.recap and not first.suite.recap:
            marks.repeat(detail.start, detail.body.stop, first.start, "repeated failures", count=1)
            marks.claim(detail.start, detail.body.stop)
            repeats[detail.suite] = first.suite
        else:
            others.append(detail)
    partly_shown = {detail.suite for detail in others}
    for suite, earlier in repeats.items():
        if suite not in partly_shown and suite.path and lines[suite.start] == lines[earlier.start]:
            marks.repeat(suite.start, suite.start + 1, earlier.start, "repeated failures")
    return others


def _after_advice(report: Report, lines: Lines, body: range) -> int:
    """A file that does not parse gets a page of advice before its own error."""
    if _UNPARSED not in "".join(lines[body.start : body.start + 2]):
        return body.start
    opening = [line.strip() for line in lines[body.start : min(body.stop, body.start + _MAX_ADVICE_LINES)]]
    if _UNPARSED not in opening[:2] or "Details:" not in opening:
        return body.start
    details = body.start + opening.index("Details:")
    report.advice(body.start + opening.index(_UNPARSED) + 1, details)
    return details + 1
