"""Finding cargo-nextest's result rows, and the output that belongs to each."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import pairwise

from fonn.adapters.grammar import Grammar
from fonn.adapters.marks import Lines
from fonn.adapters.shared.layout import end_of_text, with_text

SECTION = Grammar(
    r"  (?:stdout|stderr|output|execfail) ───",
    r"── (?:stdout|stderr|output|execfail) ──",
    r"(?:---|────) (?:TRY \d++ )?(?:STDOUT|STDERR|OUTPUT|EXECFAIL): ++\S.*",
)
# The status is twelve columns wide, which tells a row from one that a test printed and nextest indented.
_ROW = re.compile(
    r"(?=[ \w/+-]{12} [\[ ]) *+(?:TRY (?P<try>\d++) |(?P<old_try>\d++)/\d++ )?(?P<status>[A-Z][A-Z\d +-]{0,11}?)"
    r"(?: \d++/\d++)? (?:\[[ >\d.:]++s?\]| {11})(?: \((?: *+\d++/\d++|─++)\))? ++(?P<binary>\S++) (?P<name>\S.*)"
).match
_OWN_LINE = re.compile(
    r"(?:─{12}|-{12})$|     Summary \[|    Starting \d| ++(?:Cancell?ing|Killing) due to |error: test run failed|"
    r"warning: \d++/\d++ tests? "
).match
_NO_RESULTS = ("START", "SLOW", "TERMINATING", "TRMNTG", "DELAY", "SKIP", "SETUP")
_PASSES = ("PASS", "LEAK", "FLAKY", "TMPASS", "TIMEOUT-PASS", "SETUP PASS")


class Report:
    """One try of one test."""

    def __init__(self, row: int, found: re.Match[str], run: int) -> None:
        self.row = row
        self.status: str = found["status"]
        self.binary: str = found["binary"]
        self.name: str = found["name"].rstrip()
        self.attempt: str = found["try"] or found["old_try"] or ""
        self.test = (run, self.binary, self.name)
        self.has_passed = self.status in _PASSES
        self.span = range(row, row + 1)
        self.output = range(0)

    @property
    def is_result(self) -> bool:
        """`RETRY 2/3` announces a try. In the first versions, `1/3 RETRY` was one that had failed."""
        return self.status not in _NO_RESULTS and (self.status != "RETRY" or bool(self.attempt))


def read_reports(lines: Lines) -> list[Report]:
    """Output comes in sections under a result, or with `--no-capture` between a test's start and its result."""
    edges = dict(_edges(lines))
    above: Report | None = None
    reports = []
    for index, stop in pairwise([*edges, len(lines)]):
        report = edges[index]
        if report and report.is_result:
            # On Windows a crash's code comes first.
            headings = [line for line in with_text(lines, index + 1, stop)[:2] if SECTION(lines[line])]
            if headings:
                report.output = range(headings[0], _end_of_output(lines, headings[0], stop))
                report.span = range(index, report.output.stop)
            elif above and above.status == "START" and above.test == report.test and above.row + 1 < index:
                report.output, report.span = range(above.row + 1, index), range(above.row, index + 1)
            reports.append(report)
        above = report
    return reports


def without_margins(lines: Lines, reports: list[Report]) -> list[str]:
    """The lines as the tests printed them. Later versions indent them."""
    printed = list(lines)
    for report in reports:
        if report.output and _indents(lines[report.output.start]):
            for index in report.output:
                printed[index] = lines[index].removeprefix("    ")
    return printed


def _edges(lines: Lines) -> Iterator[tuple[int, Report | None]]:
    run = 0
    for index, line in enumerate(lines):
        if found := _ROW(line):
            yield index, Report(index, found, run)
        elif _OWN_LINE(line):
            run += line.startswith("    Starting ")
            yield index, None


def _indents(heading: str) -> bool:
    return heading.startswith("  ") and heading.rstrip().endswith(" ───")


def _end_of_output(lines: Lines, start: int, stop: int) -> int:
    if _indents(lines[start]):
        stop = next((index for index in range(start, stop) if lines[index][:1].strip()), stop)
    return end_of_text(lines, start, stop)
