"""Splitting pytest's output into runs and sections. The same line means something else in captured output."""

from __future__ import annotations

import re
from enum import Enum, auto

from fonn.adapters.grammar import Grammar
from fonn.adapters.marks import Lines
from fonn.adapters.python.pytest_progress import is_row
from fonn.adapters.shared.layout import block_end, end_of_text


class Sign(Enum):
    """A line that gives pytest's output its structure."""

    SESSION = auto()
    ERRORS = auto()
    FAILURES = auto()
    NOT_FAILURES = auto()
    WARNINGS = auto()
    SUMMARY = auto()
    REPORT = auto()
    DOCS = auto()
    STOPPED = auto()
    TOTALS = auto()
    HEADER = auto()
    CAPTURED = auto()
    UNKNOWN = auto()
    """A banner of a plugin's, or one that a test printed."""


_BANNERS = {
    "test session starts": Sign.SESSION,
    "ERRORS": Sign.ERRORS,
    "FAILURES": Sign.FAILURES,
    "XFAILURES": Sign.NOT_FAILURES,
    "XPASSES": Sign.NOT_FAILURES,
    "PASSES": Sign.NOT_FAILURES,
    "warnings summary": Sign.WARNINGS,
    "warnings summary (final)": Sign.WARNINGS,
    "short test summary info": Sign.SUMMARY,
    "tests coverage": Sign.REPORT,
}
_TOTALS = re.compile(r"(?:no tests|\d+(?:/\d+)?) [a-z][a-z\d ,()-]{2,300} in \d+\.\d+(?:s| seconds)(?: \([\d:]+\))?")
_SUGAR_TOTALS = Grammar(r"Results \([\d.]+s(?: \([\d:]+\))?\):")
_SECTION_TITLE = r"^[A-Z]+S$|(?i:summary|report|results|coverage|rerun|retr(?:y|ie)|flak)"
_COUNTED = ("passed", "failed", "error", "skipped", "deselected", "warning", "tests ran", "collected")
_STOPPED = ("Interrupted: ", "stopping after ", "KeyboardInterrupt", "_pytest.outcomes.Exit", "xdist.dsession.")
DOCS_LINK = "-- Docs: https://docs.pytest.org/"
_REPORTS_A_FAILURE = ("E   ", "Traceback (most recent call last):")
_OF_TESTS = (Sign.ERRORS, Sign.FAILURES, Sign.NOT_FAILURES)


class Section:
    """A banner, if it was printed, and the lines up to the next. A run's first section is its progress."""

    __slots__ = ("headers", "sign", "start", "stop")

    def __init__(self, sign: Sign, start: int) -> None:
        self.sign = sign
        self.start = self.stop = start
        self.headers: list[tuple[int, Sign]] = []
        """The headers of its tests, and of their captured output."""


def title(line: str) -> str:
    """The text between the rules of a banner or a header, or nothing."""
    inner = line.strip(line[:1])
    return inner[1:-1] if line[-1:] == line[:1] and inner[:1] == " " == inner[-1:] else ""


def _is_totals(text: str) -> bool:
    return _TOTALS.fullmatch(text) is not None and any(word in text for word in _COUNTED)


def sign_of(line: str) -> Sign | None:
    first = line[:1]
    if first in "TR":
        return _sugar_sign(line)
    if first.isdigit() or first == "n":
        return Sign.TOTALS if " in " in line and _is_totals(line) else None
    if line.startswith(DOCS_LINK):
        return Sign.DOCS
    text = title(line) if first in "=_-!―" else ""
    if not text.strip("_ "):
        return None
    if first == "=":
        if text.startswith("slowest ") and text.endswith("durations"):
            return Sign.REPORT
        return Sign.TOTALS if _is_totals(text) else _BANNERS.get(text, Sign.UNKNOWN)
    if first == "!":
        return Sign.STOPPED if text.startswith(_STOPPED) else None
    if first in "_―":
        return Sign.HEADER
    if text.startswith(("coverage: platform ", "generated xml file: ")):
        return Sign.REPORT
    return Sign.CAPTURED if text.startswith("Captured ") else None


def _sugar_sign(line: str) -> Sign | None:
    if line.startswith("Test session starts (platform: "):
        return Sign.SESSION
    return Sign.TOTALS if line.startswith("Results (") and _SUGAR_TOTALS(line) else None


_NESTING = {Sign.SESSION: 1, Sign.TOTALS: -1}


def _own_signs(lines: Lines) -> list[tuple[int, Sign]]:
    """The signs, without those of a run that a test printed."""
    signs = [(index, sign) for index, line in enumerate(lines) if line and (sign := sign_of(line))]
    own: list[tuple[int, Sign]] = []
    section = Sign.SESSION
    depth = width = 0
    for position, (index, sign) in enumerate(signs):
        in_test = bool(own) and own[-1][1] is Sign.CAPTURED
        if depth:
            depth += _NESTING.get(sign, 0)
        elif in_test and _opens_a_run(sign, section):
            depth = 1
        elif sign is Sign.UNKNOWN and not _opens_a_section(lines[index], width, in_test or section is Sign.SESSION):
            continue
        elif not (in_test and sign is Sign.TOTALS and _goes_on(signs, position)):
            own.append((index, sign))
            if sign not in (Sign.HEADER, Sign.CAPTURED):
                section = sign
            if lines[index][0] == "=":
                width = len(lines[index])
    return own


def _opens_a_section(banner: str, width: int, among_prints: bool) -> bool:
    """pytest draws all its banners equally wide. A test may well do so too, but words them otherwise."""
    return len(banner) == width and not (among_prints and not re.search(_SECTION_TITLE, title(banner)))


def _opens_a_run(sign: Sign, section: Sign) -> bool:
    """A quiet run has no opening banner, but shows itself by a section that the outer run has been through."""
    if sign in (Sign.ERRORS, Sign.FAILURES) and section in _OF_TESTS:
        return not (sign is Sign.FAILURES and section is Sign.ERRORS)
    return sign is Sign.SESSION


def _goes_on(signs: list[tuple[int, Sign]], position: int) -> bool:
    following = (signs[later][1] for later in range(position + 1, len(signs)))
    next_sign = next((sign for sign in following if sign is not Sign.UNKNOWN), Sign.SESSION)
    return next_sign not in (Sign.SESSION, Sign.ERRORS, Sign.FAILURES)


def split_runs(lines: Lines) -> list[list[Section]]:
    """Each run's sections. A run whose start was cut off, or never printed, starts where the last one ended."""
    runs = [[Section(Sign.SESSION, 0)]]
    for index, sign in _own_signs(lines):
        current = runs[-1][-1]
        if sign in (Sign.HEADER, Sign.CAPTURED):
            current.headers.append((index, sign))
            continue
        if sign is Sign.DOCS:
            if current.sign is not Sign.WARNINGS:
                current.stop = _warnings_start(
                    lines, current.headers[-1][0] if current.headers else current.start, index
                )
                runs[-1].append(Section(Sign.WARNINGS, current.stop))
            continue
        current.stop = index
        if sign is Sign.SESSION:
            runs.append([])
        runs[-1].append(Section(sign, index))
        if sign is Sign.TOTALS:
            end = block_end(lines, index + 1, 2) if lines[index].startswith("Results (") else index + 1
            runs[-1][-1].stop = end
            runs.append([Section(Sign.SESSION, end)])
    runs[-1][-1].stop = len(lines)
    runs = [run for run in runs if run[0].start < run[-1].stop]
    for run in runs:
        if _starts_in_a_failure(lines, run):
            run[0].sign = Sign.FAILURES
        elif run[0].headers:
            run[:1] = _part_failures_from_rows(lines, run[0])
    return runs


def _part_failures_from_rows(lines: Lines, progress: Section) -> list[Section]:
    """`--instafail` and pytest-sugar print each failure at once. And an agent's cut may take the FAILURES banner.

    Where a progress row stands between two failures, each repeat takes a marker of its own.
    """
    tests: list[Section] = []
    for index, sign in progress.headers:
        if sign is Sign.HEADER:
            tests.append(Section(Sign.FAILURES, index))
        if tests:
            tests[-1].headers.append((index, sign))
    sections = [Section(Sign.SESSION, progress.start)]
    for test, stop in zip(tests, [*(later.start for later in tests[1:]), progress.stop], strict=False):
        if any(lines[index].startswith(_REPORTS_A_FAILURE) for index in range(test.start, stop)):
            sections[-1].stop = test.start
            test.stop = _end_of_failure(lines, test, stop)
            sections += [test, Section(Sign.SESSION, test.stop)]
    sections[-1].stop = progress.stop
    return sections


def _end_of_failure(lines: Lines, test: Section, stop: int) -> int:
    """Where the rows go on. Those in the middle of captured output are the test's own."""
    if test.headers[-1][1] is not Sign.CAPTURED:
        return next((index for index in range(test.start, stop) if is_row(lines[index])), stop)
    end = stop
    while (last := end_of_text(lines, test.start, end) - 1) > test.start and is_row(lines[last]):
        end = last
    return end


def _warnings_start(lines: Lines, floor: int, link: int) -> int:
    """Where the whole groups of a warnings summary start, when its banner was cut off."""
    start = link
    for index in range(link - 1, floor, -1):
        line = lines[index]
        if not line and lines[index + 1][:1].strip():
            start = index + 1
        elif line and not line.startswith("  ") and ".py" not in line.partition(" ")[0]:
            break
    return start


def _starts_in_a_failure(lines: Lines, run: list[Section]) -> bool:
    """Whether `tail` cut into the failures, so that what comes first is not progress."""
    first = run[0]
    if sign_of(lines[first.start]) is Sign.SESSION:
        return False
    if any(map(is_row, lines[first.start : min(first.stop, first.start + 2)])):
        return False
    if any(sign is Sign.CAPTURED for _, sign in first.headers):
        return True
    has_message = any(lines[index].startswith("E   ") for index in range(first.start, first.stop))
    goes_on = len(run) > 1 and run[1].sign not in (Sign.ERRORS, Sign.FAILURES)
    return (has_message and (len(run) > 1 or bool(first.headers))) or (goes_on and bool(first.headers))
