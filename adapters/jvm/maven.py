"""What Maven says of how a build went: Surefire's totals, and a failed goal with its reason and stock advice."""

from __future__ import annotations

import re
from collections.abc import Iterator

from fonn.adapters.grammar import Grammar
from fonn.adapters.jvm.quiet_logs import are_asked_for
from fonn.adapters.jvm.spring import fold_context_descriptions
from fonn.adapters.jvm.surefire_logs import fold_logs_of_passing_classes
from fonn.adapters.marks import Lines, Marks, Tier
from fonn.adapters.problem import ERROR, FAILURE, Problem
from fonn.adapters.shared.rows import runs
from fonn.adapters.shared.totals import COUNT, read_total

_TOTALS = Grammar(r"(?:\[\w++\] )?Tests run: \d++, Failures: \d++, Errors: \d++, Skipped: \d++(?:, Flakes: \d++)?")
_ODD_CLASS = Grammar(r".*Tests run: \d++, (?!Failures: 0, Errors: 0, Skipped: 0,).* Time elapsed: .*")
_SOURCE_PLACE = re.compile(r"\.(?:java|kts?):").search
# Surefire 3.5 gives no reason where its tests had only errors.
_TOLD_ABOVE = re.compile(
    r": (?:Compilation failure|There (?:are test failures|was a test failure))|-(?:surefire|failsafe)-plugin:.*: *$"
).search
_CRASH = re.compile(r"The forked VM terminated|There was (?:an error|a timeout) in the fork").search
_LINES_OF_A_REASON = 12
_LINES_OF_A_MESSAGE = 4
_EXCEPTIONS = (
    "MojoFailure",
    "MojoExecution",
    "DependencyResolution",
    "PluginResolution",
    "PluginExecution",
    "ProjectBuilding",
    "UnresolvableModel",
)
_ADVICE = Grammar(
    r"\[ERROR\]",
    advice=(
        "[ERROR] -> [Help 1]",
        "[ERROR] Please refer to dump files (if any exist) [date].dump, [date]-jvmRun[N].dump and [date].dumpstream.",
        "[ERROR] See dump files (if any exist) [date].dump, [date]-jvmRun[N].dump and [date].dumpstream.",
        "[ERROR] To see the full stack trace of the errors, re-run Maven with the -e switch.",
        "[ERROR] To see the full stack trace of the errors, re-run Maven with the '-e' switch",
        "[ERROR] Re-run Maven using the -X switch to enable full debug logging.",
        "[ERROR] Re-run Maven using the '-X' switch to enable verbose output",
        "[ERROR] For more information about the errors and possible solutions, please read the following articles:",
        *(f"[ERROR] [Help 1] http://cwiki.apache.org/confluence/display/MAVEN/{name}Exception" for name in _EXCEPTIONS),
    ),
)


def mark(marks: Marks, lines: Lines, words: frozenset[str]) -> None:
    if any(" <<< " in line or line.startswith(("[ERROR] Failures:", "[ERROR] Errors:")) for line in lines):
        from fonn.adapters.jvm.surefire import mark_surefire

        mark_surefire(marks, lines)
    results = [index for index, line in enumerate(lines) if "Tests run: " in line]
    if results and not are_asked_for(words, ("-X", "--debug")):
        fold_logs_of_passing_classes(marks, lines)
    fold_context_descriptions(marks, lines)
    totals = [index for index in results if _TOTALS(lines[index])]
    for index in totals:
        is_green = "Failures: 0, Errors: 0," in lines[index]
        marks.rank(Tier.WARNING if is_green and index != totals[-1] else Tier.SUMMARY, (index,))
        read_total(marks, lines, index, rf"(?:Failures|Errors): {COUNT}", FAILURE)
    for index in results:
        if _ODD_CLASS(lines[index]):
            marks.rank(Tier.WARNING, (index,))
    failed_goals = [index for index, line in enumerate(lines) if line.startswith("[ERROR] Failed to execute goal ")]
    for goal in failed_goals:
        reason = list(_reason(lines, goal + 1))
        for index in reason:
            marks.rank(Tier.LESSER_MESSAGE, (index,))
        if not _TOLD_ABOVE(lines[goal]) or any(_CRASH(lines[index]) for index in reason):
            told = [goal, *reason][:_LINES_OF_A_MESSAGE]
            message = "\n".join(lines[index].removeprefix("[ERROR]").strip() for index in told)
            marks.problems.append(Problem(ERROR, range(goal, max(reason, default=goal) + 1), message, told))
    if failed_goals:
        for start, stop, _ in runs(lines, failed_goals[-1], len(lines), _ADVICE):
            marks.context(start, stop, "Maven's advice", _ADVICE, failed_goals[-1:])


def _reason(lines: Lines, start: int) -> Iterator[int]:
    for index, line in enumerate(lines[start : start + _LINES_OF_A_REASON], start):
        if not line.startswith("[ERROR]") or _SOURCE_PLACE(line):
            return
        if not _ADVICE(line):
            yield index
