"""What installers and build tools share: rows that only say which step is being done."""

from __future__ import annotations

import re
from collections.abc import Callable

from fonn.adapters.grammar import Grammar
from fonn.adapters.marks import Lines, Marks, Tier
from fonn.adapters.shared.rows import runs

_GOES_WRONG = r"(?i)\berr(?:or)?\b|\bfail|\bfatal|\bE: |\*\*\*|traceback|killed|: warning|: in |^in file included"
_FAILED_TARGET = r"g?make(?:\[\d+\])?: \*\*\* \[(?:\S+: )?(\S+)\] "
_LEAD_REACH = 12


def shows(lines: Lines, signs: Grammar) -> bool:
    """Whether any line is one that only the tool prints. Anyone's script may print "Collecting samples"."""
    return any(map(signs, filter(None, lines)))


def fold_steps(
    marks: Marks,
    lines: Lines,
    rows: Grammar,
    label: str,
    *,
    stays: Callable[[int], object] | None = None,
    leads: Grammar | None = None,
    summary: Grammar | None = None,
) -> None:
    """Fold runs of steps, but for those that tell where something went wrong or how far the tool got.

    The step before an error stays, with the last row before it that `leads` matches (the package, the folder).
    So does the very last step, unless the tool's `summary` comes after it. `stays` spares rows by their number.
    """
    goes_wrong = re.compile(_GOES_WRONG).search
    found = list(runs(lines, 0, len(lines), rows))
    summaries = [index for index, line in enumerate(lines) if line and summary(line)] if summary and found else []
    for index in summaries:
        marks.rank(Tier.SUMMARY, (index,))
    for start, stop, _ in found:
        following = (line[:300] for line in lines[stop : stop + 3] if not rows(line))
        is_last = stop == found[-1][1] and not (summaries and summaries[-1] >= stop)
        spared = set()
        if is_last or any(map(goes_wrong, following)):
            nearby = range(stop - 1, max(start, stop - _LEAD_REACH) - 1, -1)
            spared = {stop - 1, next((index for index in nearby if leads and leads(lines[index])), stop - 1)}
        for index in range(start, stop + 1):
            if index == stop or index in spared or (stays and stays(index)):
                for first, end, count in runs(lines, start, index, rows):
                    marks.noise(first, end, label, rows, count)
                start = index + 1


def failed_targets(lines: Lines) -> set[str]:
    """What make could not build. Under `-j`, or where stderr comes apart, such a step is far from its error."""
    return {failed[1] for line in lines if "***" in line and (failed := re.match(_FAILED_TARGET, line))}


def fold_repeated(marks: Marks, lines: Lines, rows: Grammar, label: str) -> None:
    """Fold the tool's warnings that were already shown word for word, and rank the others."""
    first_at: dict[str, int] = {}
    for index, line in enumerate(lines):
        if not (line and rows(line)):
            continue
        if first_at.setdefault(line, index) == index:
            marks.rank(Tier.WARNING, (index,))
        else:
            marks.repeat(index, index + 1, first_at[line], label)
