"""What Gradle shows of a test's output with `--info` or `showStandardStreams`, and whether its class passed."""

from __future__ import annotations

from collections.abc import Sequence

from fonn.adapters.grammar import Grammar
from fonn.adapters.jvm.quiet_logs import QUIET_ROWS, fold_quiet_rows, quiet_rows
from fonn.adapters.marks import Lines, Marks
from fonn.adapters.shared.failures import Failure
from fonn.adapters.shared.layout import block_end, with_text

_HEADING = Grammar(r"(?P<name>[^\s>].*) STANDARD_(?:OUT|ERROR)")
_ROWS = Grammar(QUIET_ROWS, _HEADING)
_TOTALS = Grammar(r"\d++ tests? completed, (?P<failures>\d{1,9}) failed(?:, (?P<skipped>\d{1,9}) skipped)?")
_SKIPPED = Grammar(r"(?P<owner>[^\s>](?>.{0,1000}?(?= > ))) > .+ SKIPPED")


def fold_logs_of_passing_classes(marks: Marks, lines: Lines, failures: Sequence[Failure]) -> None:
    headings = {index: row for index, line in enumerate(lines) if " STANDARD_" in line and (row := _HEADING(line))}
    if not headings:
        return
    skipped = [row["owner"] for line in lines if line.endswith(" SKIPPED") and (row := _SKIPPED(line))]
    end = _end_of_a_whole_report(lines, len(failures), len(skipped))
    # The log of a class with a skipped test may say why.
    unpassed = {*skipped, *(failure.scope for failure in failures)}
    # Unless it is told to list them, a green build says nothing of skipped tests.
    whose = "passing tests" if failures or skipped else "tests that did not fail"
    for index, heading in headings.items():
        owner = heading["name"].partition(" > ")[0]
        # What an executor prints between two classes may be of either.
        if index > end or owner in unpassed or (unpassed and owner.startswith("Gradle Test ")):
            continue
        span = range(index + 1, block_end(lines, index + 1, 4))
        rows = quiet_rows(lines, span)
        if rows and rows == with_text(lines, span.start, span.stop):
            rows.insert(0, index)
            marks.claim(index, span.stop)
        fold_quiet_rows(marks, lines, rows, whose, _ROWS)


def _end_of_a_whole_report(lines: Lines, failures_shown: int, skips_shown: int) -> int:
    """Gradle gives a class no result. It passed if the tests ran to their end and each failure or skip is named."""
    verdicts = [index for index, line in enumerate(lines) if line.startswith(("BUILD SUCCESSFUL ", "BUILD FAILED "))]
    totals = [row for line in lines if " completed, " in line and (row := _TOTALS(line))]
    counted = sum(int(row["failures"]) for row in totals)
    if sum(int(row["skipped"] or 0) for row in totals) > skips_shown:
        return -1
    failed_tasks = sum(line.startswith("> There were failing tests") for line in lines)
    if not verdicts or counted > failures_shown or failed_tasks < lines.count("* What went wrong:"):
        return -1
    # After a crash or a timeout there are no totals, or another reason.
    return verdicts[-1] if counted or all("SUCCESSFUL" in lines[index] for index in verdicts) else -1
