"""Gradle: its tasks, tests and verdict. Compilers' messages are `javac`'s and `kotlinc`'s."""

from __future__ import annotations

import re

from fonn.adapters.grammar import Grammar
from fonn.adapters.jvm import gradle_rows as rows
from fonn.adapters.marks import Lines, Marks, Tier
from fonn.adapters.shared.layout import block_end
from fonn.adapters.shared.rows import is_blank
from fonn.adapters.shared.steps import Steps

CUES = ("\n> Task :", "\nBUILD FAILED in ", "\nBUILD SUCCESSFUL in ", " tests completed, ")

_VERDICT = Grammar(r"BUILD (?:SUCCESSFUL|FAILED) in \d[\w ]*+")
_TOTALS = Grammar(
    r"\d++ tests? completed(?>(?:, \d++ (?:failed|skipped))*)",
    r"\d++ actionable tasks?: [\w ,-]++",
    r"FAILURE: Build (?:failed with an exception|completed with \d++ failures)\.",
)
_FAILED_TASK = Grammar(r"> Task :\S++ FAILED")
_SIGNS = Grammar(rows.TASK, _FAILED_TASK, _VERDICT, _TOTALS)
_RESULT = Grammar(r"(?P<test>[^\s>](?>.{0,1000}? > ).+) (?P<result>FAILED|SKIPPED)")
_RUNS_TESTS = re.compile(
    r".*:(?:test\w*|(?!compile|process|generate|merge|package|kapt|ksp)\w+Test)(?<!Classes)"
).fullmatch
_IDLE_TEST_TASKS_LISTED = 8
_LINES_OF_A_REASON = 12
_DRY_RUN = frozenset(("--dry-run", "-m"))


def mark(marks: Marks, lines: Lines, words: frozenset[str]) -> None:
    if not any(map(_SIGNS, lines)):
        return
    build = _Build(marks, lines)
    for index, line in enumerate(lines):
        if not is_blank(line) and index not in build.steps and not build.take_step(index):
            build.take_news(index)
    if words.isdisjoint(_DRY_RUN):
        build.fold_steps()
    if build.failed_tests:
        from fonn.adapters.jvm.gradle_failures import mark_gradle_failures

        mark_gradle_failures(marks, lines, build.failed_tests)


class _Build:
    def __init__(self, marks: Marks, lines: Lines) -> None:
        self.marks = marks
        self.lines = lines
        self.steps = Steps(lines)
        self.started: dict[str, int] = {}
        self.transfer: int | None = None
        """The last row of a download, until a task starts."""
        self.failed_tests: dict[int, str] = {}
        self.idle_test_tasks: dict[int, str] = {}
        self.last_verdict: int | None = None

    def take_step(self, index: int) -> bool:
        line, steps = self.lines[index], self.steps
        if rows.HEADING(line):
            steps.add_heading(index, "task rows")
            self.transfer = None
            task = rows.TASK(line)
            if task and task["status"] and _RUNS_TESTS(task["task"]):
                self.idle_test_tasks[index] = task["status"]
        elif line.endswith(("PASSED", "STARTED")) and (test := rows.TEST(line)):
            if test["event"] == "STARTED":
                steps.add(index, "PASSED rows", count=0)
                self.started[test["test"]] = index
            else:
                steps.add(index, "PASSED rows")
                self.started.pop(test["test"], None)
        elif rows.ADVICE(line):
            steps.add(index, "Gradle's advice", count=0)
        elif rows.START_UP(line) or rows.BOOKKEEPING(line):
            steps.add(index, "status rows")
            if line.startswith(("Download", ".")):
                self.transfer = index
        else:
            return self._take_plain_reasons(index)
        return True

    def take_news(self, index: int) -> None:
        line, steps = self.lines[index], self.steps
        steps.keep_before_trouble(self.transfer, index)
        if _VERDICT(line) or _TOTALS(line):
            self.marks.rank(Tier.SUMMARY, (index,))
            if " completed" in line:
                steps.keep_heading()
            self.last_verdict, steps.heading = index, None
        elif _FAILED_TASK(line):
            self.marks.rank(Tier.MESSAGE, (index,))
            steps.heading = None
        elif line in ("* What went wrong:", "* Where:"):
            self._rank_reason(index)
        else:
            steps.keep_heading()
            if result := _RESULT(line):
                self.started.pop(result["test"], None)
                if result["result"] == "FAILED":
                    self.failed_tests[index] = result["test"]
            elif line.startswith("> ") and self.lines[index - 1] == "* Try:":
                steps.keep(index - 1)

    def fold_steps(self) -> None:
        steps = self.steps
        for index in self.started.values():
            steps.keep(index)
        # A test task that was up to date or had no source ran no tests, which a green build does not say.
        for index, status in self.idle_test_tasks.items():
            if len(self.idle_test_tasks) > _IDLE_TEST_TASKS_LISTED:
                steps.add(index, f"{status} test tasks")
            else:
                steps.keep(index)
        if self.last_verdict is None or steps.heading is not None:
            steps.keep_last(None)
        steps.fold(self.marks, rows.PROGRESS)

    def _take_plain_reasons(self, index: int) -> bool:
        if not rows.REASON_HEAD(self.lines[index]):
            return False
        stop = block_end(self.lines, index + 1, 2)
        if not all(map(rows.PLAIN_REASON, self.lines[index + 1 : stop])):
            return False
        for row in range(index, stop):
            self.steps.add(row, "status rows")
        return True

    def _rank_reason(self, start: int) -> None:
        reason = []
        for index, line in enumerate(self.lines[start : start + _LINES_OF_A_REASON], start):
            if is_blank(line):
                break
            reason.append(index)
            # The compiler's messages follow, for the second time.
            if line.startswith("> Compilation failed"):
                break
        self.marks.rank(Tier.MESSAGE, reason)
