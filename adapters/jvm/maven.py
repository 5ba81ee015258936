"""Maven: its goals, downloads and verdict, with Surefire's rows. Compilers' messages are `javac`'s and `kotlinc`'s."""

from __future__ import annotations

import re
from itertools import takewhile

from fonn.adapters.grammar import Grammar
from fonn.adapters.jvm import maven_rows as rows
from fonn.adapters.marks import Lines, Marks, Tier
from fonn.adapters.shared.rows import is_blank, runs
from fonn.adapters.shared.steps import Steps

CUES = ("[INFO] --- ", "[INFO] BUILD ", "[INFO] Scanning for projects", "] Tests run: ", "] Failed to execute goal ")

_VERDICT = Grammar(r"\[INFO\] BUILD (?:SUCCESS|FAILURE)")
_FAILED_GOAL = Grammar(r"\[ERROR\] Failed to execute goal .+")
_TOTALS = Grammar(
    r"(?:\[\w++\] )?Tests run: \d++, Failures: \d++, Errors: \d++, Skipped: \d++"
    r"(?:, Flakes: \d++)?"
)
_FAILED_MODULE = Grammar(r"\[INFO\] \S.{0,200} FAILURE \[[^\]]++\]")
_SIGNS = Grammar(
    rows.GOAL, _VERDICT, _FAILED_GOAL, r"\[INFO\] Scanning for projects\.\.\.", r"\[\w++\] Tests run: \d.*"
)
_CLASS_RESULT = re.compile(r"Tests run: \d+, .* Time elapsed: [^-]*(?:--? in (.+))?").search
_SOURCE_PLACE = re.compile(r"\.(?:java|kts?):").search
# These lines say by themselves what they are about.
_NEEDS_NO_HEADING = ("[INFO] Building jar: ", "[INFO] Building war: ", "[INFO] Reactor Summary")
_MODULES_LISTED = 12
_LINES_OF_A_REASON = 12
_LINES_OF_A_NOTICE = 12


def mark(marks: Marks, lines: Lines, words: frozenset[str]) -> None:
    if not any(line.startswith("[") and _SIGNS(line) for line in lines):
        return
    in_failures: set[int] = set()
    if any(" <<< " in line or line.startswith(("[ERROR] Failures:", "[ERROR] Errors:")) for line in lines):
        from fonn.adapters.jvm.surefire import mark_surefire

        in_failures = mark_surefire(marks, lines)
    build = _Build(marks, lines)
    for index, line in enumerate(lines):
        if index not in in_failures and not is_blank(line) and not build.take_step(index):
            build.take_news(index)
    build.finish()


def _is_notice(line: str) -> bool:
    """Results belong to their module, however alike they are."""
    is_result = "Tests run: " in line or "No tests " in line or _VERDICT(line) or _SOURCE_PLACE(line)
    return line.startswith(("[INFO] ", "[WARNING]")) and not is_result and not rows.PROGRESS(line)


class _Build:
    def __init__(self, marks: Marks, lines: Lines) -> None:
        self.marks = marks
        self.lines = lines
        self.steps = Steps(lines)
        self.running: dict[str, list[int]] = {}
        """The rows of the test classes that have no result yet."""
        self.last_started: int | None = None
        self.transfer: int | None = None
        """The last row of a download that has not ended."""
        self.built_modules: list[int] = []
        self.totals: list[int] = []
        self.notices: dict[tuple[str, ...], int] = {}
        self.repeated_until = 0
        self.last_verdict: int | None = None
        self.failed_goal: int | None = None

    def take_step(self, index: int) -> bool:
        line, steps = self.lines[index], self.steps
        if rows.DOWNLOAD(line):
            steps.add(index, "download rows")
            self.transfer = None if "Downloaded" in line else index
        elif rows.GOAL(line):
            self.transfer = None
            steps.add_heading(index, "build rows")
        elif rows.SPACER(line):
            steps.add_spacer(index, "build rows")
        elif rows.STEP(line):
            steps.add(index, "build rows")
        elif started := rows.RUNNING(line):
            steps.add(index, "passing suites", count=0)
            self.running.setdefault(started["running"], []).append(index)
            self.last_started = index
        elif rows.PASSING_CLASS(line):
            steps.add(index, "passing suites")
            self._end_class(line)
        elif rows.BUILT_MODULE(line):
            self.built_modules.append(index)
        else:
            return self._fold_repeated_notices(index)
        return True

    def take_news(self, index: int) -> None:
        """A line that stays, which needs the goal and the test class that printed it."""
        line, steps = self.lines[index], self.steps
        steps.keep_before_trouble(self.transfer, index)
        if _VERDICT(line) or _FAILED_MODULE(line):
            self.marks.rank(Tier.SUMMARY, (index,))
            self.last_verdict, steps.heading = index, None
        elif _FAILED_GOAL(line):
            self.marks.rank(Tier.SUMMARY, (index,))
            self._rank_reason(index + 1)
            self.last_verdict = self.failed_goal = index
        elif _TOTALS(line):
            self.totals.append(index)
            steps.keep_heading()
        elif self._end_class(line):
            self.marks.rank(Tier.WARNING, (index,))
        elif line.startswith("[INFO] Reactor Summary"):
            steps.heading = None
        elif not line.startswith(_NEEDS_NO_HEADING):
            steps.keep_heading()
            steps.keep(self.last_started)

    def finish(self) -> None:
        marks, lines, steps = self.marks, self.lines, self.steps
        for started in self.running.values():
            for index in started:
                steps.keep(index)
                marks.rank(Tier.WARNING, (index,))
        # What follows the verdict is only rules and times.
        if self.last_verdict is None or (steps.heading or 0) > self.last_verdict:
            steps.keep_last(None)
        if len(self.built_modules) > _MODULES_LISTED:
            for index in self.built_modules:
                steps.add(index, "successful modules")
        steps.fold(marks, rows.PROGRESS)
        for index in self.totals:
            is_green = "Failures: 0, Errors: 0," in lines[index]
            marks.rank(Tier.WARNING if is_green and index != self.totals[-1] else Tier.SUMMARY, (index,))
        if self.failed_goal is not None:
            for start, stop, _ in runs(lines, self.failed_goal, len(lines), rows.ADVICE):
                marks.context(start, stop, "Maven's advice", rows.ADVICE, (self.failed_goal,))

    def _end_class(self, line: str) -> bool:
        result = _CLASS_RESULT(line) if "Time elapsed: " in line else None
        if not result:
            return False
        # Early versions of Surefire do not say whose result it is.
        name = (result[1] or next(reversed(self.running), "")).rstrip()
        if started := self.running.get(name):
            started.pop()
        if not started:
            self.running.pop(name, None)
        self.last_started = None
        return True

    def _fold_repeated_notices(self, index: int) -> bool:
        """Each module's goals may say the same. What a goal says between two steps folds only as a whole."""
        if index < self.repeated_until:
            return True
        if index - 1 not in self.steps:
            return False
        notices = tuple(takewhile(_is_notice, self.lines[index : index + _LINES_OF_A_NOTICE]))
        stop = index + len(notices)
        if not notices or stop == len(self.lines) or not rows.PROGRESS(self.lines[stop]):
            return False
        first = self.notices.setdefault(notices, index)
        if first != index:
            self.marks.repeat(index, stop, first, "repeated notices", count=1)
            self.repeated_until = stop
        return first != index

    def _rank_reason(self, start: int) -> None:
        for index, line in enumerate(self.lines[start : start + _LINES_OF_A_REASON], start):
            if not line.startswith("[ERROR]") or _SOURCE_PLACE(line):
                return
            if not rows.ADVICE(line):
                self.marks.rank(Tier.LESSER_MESSAGE, (index,))
