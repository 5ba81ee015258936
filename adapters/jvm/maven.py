"""What Maven says of how a build went: Surefire's totals, and a failed goal with its reason and stock advice."""

from __future__ import annotations

import re

from fonn.adapters.grammar import Grammar
from fonn.adapters.marks import Lines, Marks, Tier
from fonn.adapters.problem import FAILURE
from fonn.adapters.shared.rows import runs
from fonn.adapters.shared.totals import COUNT, read_total

_TOTALS = Grammar(r"(?:\[\w++\] )?Tests run: \d++, Failures: \d++, Errors: \d++, Skipped: \d++(?:, Flakes: \d++)?")
_ODD_CLASS = Grammar(r".*Tests run: \d++, (?!Failures: 0, Errors: 0, Skipped: 0,).* Time elapsed: .*")
_SOURCE_PLACE = re.compile(r"\.(?:java|kts?):").search
_LINES_OF_A_REASON = 12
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
        _rank_reason(marks, lines, goal + 1)
    if failed_goals:
        for start, stop, _ in runs(lines, failed_goals[-1], len(lines), _ADVICE):
            marks.context(start, stop, "Maven's advice", _ADVICE, failed_goals[-1:])


def _rank_reason(marks: Marks, lines: Lines, start: int) -> None:
    for index, line in enumerate(lines[start : start + _LINES_OF_A_REASON], start):
        if not line.startswith("[ERROR]") or _SOURCE_PLACE(line):
            return
        if not _ADVICE(line):
            marks.rank(Tier.LESSER_MESSAGE, (index,))
