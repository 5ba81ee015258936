"""What a C or C++ test program printed: the lines that say why it failed, and where."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import takewhile

from fonn.adapters.marks import Lines
from fonn.adapters.native import sanitizer, valgrind
from fonn.adapters.native.stack_reports import Report
from fonn.adapters.problem import ERROR
from fonn.adapters.shared.failure_model import Failure
from fonn.adapters.shared.trouble import mentions_trouble

_PLACE = re.compile(r"(?<![^\s(])[^\s:(]{1,300}\.(?:[ch](?:pp|xx)?|cc|hh|cu|mm?)(?::\d++|\(\d++\))").search
# The first lines of a report of GoogleTest, Catch2 or doctest. Its values follow.
_OPENINGS = (": Failure", ": FAILED:", " is NOT correct!")
_CLOSING = re.compile(r"\[  FAILED  \] | ?\d++ FAILED TESTS?$|\d++ Tests \d++ Failures|FAIL$|==\d++==ABORTING").match
_FAILED_CHECK = re.compile(r": Failure$|: FAILED:$|: ERROR: |:FAIL\b|Assertion .{0,1000} failed").search
_LONGEST_MESSAGE = 8


def read_reason(failure: Failure, lines: Lines, output: Sequence[int]) -> None:
    """Give the failure its message and place. Under `-V` each line starts with its test's number."""
    texts = {index: sanitizer.unnumbered(lines[index]) for index in output}
    if report := _deciding_report(list(texts.values())):
        failure.excerpts = {output[line]: text for line, text in report.told.items()}
        # The tool's other lines that say ERROR only count this one, and are no deeper cause.
        failure.cause_lines = list(failure.excerpts)
        place = (output[report.place[0]], report.place[1]) if report.place else None
    else:
        told = _told_by_the_test(texts)
        failure.excerpts = {index: texts[index] for index in told[:_LONGEST_MESSAGE]}
        place = next(((index, found[0]) for index in told if (found := _PLACE(texts[index][:1000]))), None)
    failure.headline = list(failure.excerpts)
    if place and place[0] > failure.start:
        failure.raised_at = place


def _told_by_the_test(texts: dict[int, str]) -> list[int]:
    troubled = [index for index, text in texts.items() if mentions_trouble(text)]
    told = [index for index in troubled if not _CLOSING(texts[index])] or troubled
    if opening := [index for index in told if texts[index].endswith(_OPENINGS)][:1]:
        below = (index for index in texts if index >= opening[0])
        told = list(takewhile(lambda index: texts[index] and not _CLOSING(texts[index]), below))
    return told


def _deciding_report(texts: Lines) -> Report | None:
    """A sanitizer ends the program. Valgrind and UBSan let it go on, so a check that failed comes before theirs."""
    reports = [one for one in (*sanitizer.reports_in(texts), *valgrind.reports_in(texts)) if one.kind == ERROR]
    fatal = [one for one in reports if "Sanitizer: " in one.told[one.head]]
    if fatal or any(map(_FAILED_CHECK, texts)):
        reports = fatal
    return reports[0] if reports else None
