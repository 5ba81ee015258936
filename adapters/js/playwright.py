"""Playwright: test rows, retried steps, errors repeated by retries or browsers.

It reads the list, line and dot reporters: the rows, and the lists that close a run. `github`'s annotations stay.
"""

from __future__ import annotations

import re

from fonn.adapters.grammar import Grammar
from fonn.adapters.js.js_rows import FAILING, PASSING, PROGRESS, SKIPPED, Rows
from fonn.adapters.js.playwright_failures import TITLE, find_failures, mark_failures_and_retries
from fonn.adapters.marks import Lines, Marks, Tier
from fonn.adapters.problem import FAILURE, failing_row
from fonn.adapters.shared.totals import COUNT, read_total

# Where no project is named, a title is known by the column of its `test(`.
CUES = (" tests using ", "] › ", ":1 › ", ":3 › ", ":5 › ", ":7 › ", ":9 › ")

_DURATION = r" \(\d[\d.]*+(?:ms|[smh])\)"
_RESULT = Grammar(rf"  (?P<sign>[✓✘x]|ok) ++(?:\d++ )?(?P<title>{TITLE}?)(?: \(retry #\d+\))?{_DURATION}")
_SKIPPED = Grammar(rf"  - ++(?:\d++ )?{TITLE}")
_STARTED = Grammar(rf"\[\d+/\d+\] (?:\(retries\) )?{TITLE}")
_DOTS = Grammar(r"[°±×FT]*+·[·°±×FT]*+")
_ROWS = Grammar(_RESULT, _SKIPPED, _STARTED, _DOTS)
_BANNER = Grammar(r"Running \d+ tests? using \d+ workers?(?:, shard \d+ of \d+)?")
_TOTAL = Grammar(
    rf"  \d+ (?:failed|flaky|interrupted|skipped|did not run|passed(?:{_DURATION})?)",
    r"  \d+ errors? (?:was|were) not a part of any test, see above for details",
)
_LISTED = re.compile(rf"    ({TITLE})").fullmatch


def mark(marks: Marks, lines: Lines, words: frozenset[str]) -> None:
    failures = find_failures(lines)
    own = list(lines)
    for failure in failures:
        own[failure.start : failure.stop] = [""] * (failure.stop - failure.start)
    totals = [index for index, line in enumerate(own) if line.startswith("  ") and _TOTAL(line)]
    listed = _listed(marks, lines, totals)
    if not (failures or listed or any(_BANNER(line) or _RESULT(line) for line in own if line)):
        return
    for index in totals:
        marks.rank(Tier.SUMMARY, (index,))
        read_total(marks, lines, index, rf"{COUNT} (?:failed|flaky|interrupted)", FAILURE)
    mark_failures_and_retries(marks, lines, failures, listed)
    reported = {line for failure in failures for line, _ in failure.names}
    marks.problems += (failing_row(rows[0], title) for title, rows in listed.items() if reported.isdisjoint(rows))
    _fold_rows(marks, own, listed, max(totals, default=None), lines)


def _listed(marks: Marks, lines: Lines, totals: list[int]) -> dict[str, list[int]]:
    """The titles under "failed", "flaky" and "interrupted", each with its rows."""
    listed: dict[str, list[int]] = {}
    for total in totals:
        index = total + 1
        while index < len(lines) and (row := _LISTED(lines[index])):
            listed.setdefault(row[1].rstrip("─ "), []).append(index)
            marks.padding(index, index + 1)
            index += 1
    return listed


def _fold_rows(marks: Marks, own: Lines, listed: dict[str, list[int]], last_total: int | None, lines: Lines) -> None:
    """A test that is expected to fail has a cross too, and is in no list. The row after a print says whose it is."""
    rows = Rows(lines)
    follows_a_print = False
    started = None
    for index, line in enumerate(own):
        if not line:
            continue
        if result := _RESULT(line):
            has_passed = result["sign"] in ("✓", "ok")
            if not follows_a_print and (has_passed or result["title"] in listed):
                rows.hide(index, PASSING if has_passed else FAILING)
        elif _SKIPPED(line):
            rows.hide(index, SKIPPED)
        elif _STARTED(line) or _DOTS(line):
            rows.hide(index, PROGRESS)
            started = index
        follows_a_print = not (_ROWS(line) or _BANNER(line))
    rows.show_few_skipped()
    rows.show_last(last_total)
    if started is not None and (last_total is None or started > last_total):
        rows.show(started)
    rows.fold(marks, _ROWS)
