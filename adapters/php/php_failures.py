"""What PHP's test runners share beyond their traces: the data sets of one method, which fail at one place."""

from __future__ import annotations

from collections.abc import Sequence

from fonn.adapters.marks import Lines, Marks
from fonn.adapters.shared.failures import Failure, mark_failures


def mark_php_failures(marks: Marks, lines: Lines, failures: Sequence[Failure]) -> None:
    """A method's data sets fail on one line. Under a budget, more of their messages fit without it."""
    goes_without: dict[tuple[str, ...], bool] = {}
    previous = ""
    for failure in failures:
        line, place = failure.place or (None, "")
        # Failures with equal headlines must go on having equal ones.
        headline = tuple(lines[index] for index in failure.headline)
        if line in failure.headline and goes_without.setdefault(headline, place == previous):
            failure.headline, failure.locations = [index for index in failure.headline if index != line], ()
        previous = place
    mark_failures(marks, lines, failures)
