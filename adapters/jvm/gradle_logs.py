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
_TOTALS = Grammar(r"\d++ tests? completed, (?P<failures>\d{1,9}) failed(?:, \d++ skipped)?")


def fold_logs_of_passing_classes(marks: Marks, lines: Lines, failures: Sequence[Failure]) -> None:
    headings = {index: row for index, line in enumerate(lines) if " STANDARD_" in line and (row := _HEADING(line))}
    if not headings:
        return
    end = _end_of_a_whole_report(lines, len(failures))
    failing = {failure.scope for failure in failures}
    for index, heading in headings.items():
        owner = heading["name"].partition(" > ")[0]
        # What an executor prints between two classes may be of either.
        if index > end or owner in failing or (failing and owner.startswith("Gradle Test ")):
            continue
        span = range(index + 1, block_end(lines, index + 1, 4))
        rows = quiet_rows(lines, span)
        if rows and rows == with_text(lines, span.start, span.stop):
            rows.insert(0, index)
            marks.claim(index, span.stop)
        fold_quiet_rows(marks, lines, rows, _ROWS)


def _end_of_a_whole_report(lines: Lines, failures_shown: int) -> int:
    """Gradle gives a class no result. It has passed if the tests ran to their end, and no failure is missing here."""
    verdicts = [index for index, line in enumerate(lines) if line.startswith(("BUILD SUCCESSFUL ", "BUILD FAILED "))]
    counted = sum(int(row["failures"]) for line in lines if " completed, " in line and (row := _TOTALS(line)))
    failed_tasks = sum(line.startswith("> There were failing tests") for line in lines)
    if not verdicts or counted > failures_shown or failed_tasks < lines.count("* What went wrong:"):
        return -1
    # After a crash or a timeout there are no totals, or another reason.
    return verdicts[-1] if counted or all("SUCCESSFUL" in lines[index] for index in verdicts) else -1
