"""pytest: passing rows, library frames, far source, repeated failures and warnings.

It reads versions 3 to 9 at every verbosity and `--tb` style, with xdist, subtests, instafail and sugar.
"""

from __future__ import annotations

import re

from fonn.adapters.marks import Lines, Marks, Tier
from fonn.adapters.problem import FAILURE
from fonn.adapters.python.pytest_progress import Progress
from fonn.adapters.python.pytest_sections import Section, Sign, sign_of, split_runs
from fonn.adapters.shared.totals import COUNT, read_total

CUES = (
    "= test session starts =",
    "Test session starts (platform: ",
    "% █",
    "= FAILURES =",
    "= ERRORS =",
    "= warnings summary",
    "-- Docs: https://docs.pytest.org/",
    "= short test summary info =",
    "\nE   ",
    " PASSED",
    " passed in ",
    "%]\n",
)

_FAILING_ROW = re.compile(r"(FAILED|FAIL|ERROR|SUBFAILED[(\[].{0,500}?[)\]](?= \S+::)) (\S.*)")


def mark(marks: Marks, lines: Lines, words: frozenset[str]) -> None:
    for run in split_runs(lines):
        _mark_run(marks, lines, run, words)


def _mark_run(marks: Marks, lines: Lines, run: list[Section], words: frozenset[str]) -> None:
    among_rows = (section for section in run if section.sign is Sign.SESSION)
    progress = Progress(lines, [index for section in among_rows for index in range(section.start, section.stop)])
    summary_rows = [row for section in run if section.sign is Sign.SUMMARY for row in _failing_rows(lines, section)]
    rows = summary_rows or progress.failing()
    reports = [section for section in run if section.sign in (Sign.ERRORS, Sign.FAILURES)]
    failed = {}
    if rows or reports:
        from fonn.adapters.python.pytest_failures import Failures

        failures = Failures(marks, lines, _root(lines, run[0]), keeps_frames="--full-trace" in words)
        failed = failures.mark(reports, rows)
    # Rows that were asked to show their times are the answer.
    if not any(word.endswith("console_output_style=times") for word in words):
        finished = run[-1].sign is not Sign.SESSION and not _was_stopped(lines, run)
        named = run[-1].sign is Sign.TOTALS and bool(summary_rows or reports)
        progress.mark(marks, failed, finished=finished, failures_named=named)
        if summary_rows:
            progress.fold_failing(marks, failed)
    for section in run:
        _mark_section(marks, lines, section)


def _was_stopped(lines: Lines, run: list[Section]) -> bool:
    """Whether something other than a count of failures ended the run early, though it may have totals."""
    if any(section.sign is Sign.STOPPED and "stopping after " not in lines[section.start] for section in run):
        return True
    return any(lines[index].startswith("INTERNALERROR> ") for index in range(run[0].start, run[0].stop))


def _root(lines: Lines, opening: Section) -> str:
    rows = (lines[index] for index in range(opening.start, opening.stop) if lines[index].startswith("rootdir: "))
    return next(rows, "").removeprefix("rootdir: ").partition(", ")[0]


def _failing_rows(lines: Lines, section: Section) -> list[tuple[int, str, str]]:
    rows = ((index, _FAILING_ROW.fullmatch(lines[index])) for index in range(section.start, section.stop))
    return [(index, row[1], row[2]) for index, row in rows if row]


def _mark_section(marks: Marks, lines: Lines, section: Section) -> None:
    if section.start < section.stop and sign_of(lines[section.start]):
        marks.padding(section.start, section.start + 1)
    if section.sign is not Sign.SESSION:
        for index, _ in section.headers:
            marks.padding(index, index + 1)
    if section.sign is Sign.TOTALS:
        # pytest-sugar lists the failing tests among its totals.
        counts = [index for index in range(section.start, section.stop) if not lines[index].lstrip().startswith("- ")]
        marks.rank(Tier.SUMMARY, counts)
        for index in counts:
            read_total(marks, lines, index, rf"{COUNT} (?:subtests )?(?:failed|error)", FAILURE)
    elif section.sign is Sign.STOPPED:
        marks.rank(Tier.SUMMARY, (section.start,))
    elif section.sign is Sign.WARNINGS:
        from fonn.adapters.python.pytest_warnings import mark_warnings

        mark_warnings(marks, lines, section)
    elif section.sign is Sign.NOT_FAILURES:
        marks.claim(section.start, section.stop)
