"""The changes of a Terraform or OpenTofu plan, which stay whole: someone has to review each one."""

from __future__ import annotations

import re
from itertools import takewhile

from fonn.adapters.marks import Lines, Marks, Tier
from fonn.adapters.ops.terraform_diagnostics import mark_terraform_diagnostics
from fonn.adapters.ops.terragrunt_errors import fold_retold_errors

_CHANGE = re.compile(r"  # (\S.* (?:will be|must be|has|is tainted, so must be) [a-z].*)").fullmatch
_ROW_OF_A_SUMMARY = re.compile(r"   (?:─++|[A-Z][a-z]++(?: [A-Za-z]++)?  ++\d++)$").match
_LOSES_DATA = re.compile(r" (?:destroyed|replaced|deleted)\b").search


def mark(marks: Marks, lines: Lines, words: frozenset[str]) -> None:
    """Keep every other fold out of each change. Under a budget, what is destroyed comes first."""
    mark_terraform_diagnostics(marks, lines)
    fold_retold_errors(marks, lines)
    _rank_run_summaries(marks, lines)
    starts = {index: head[1] for index, line in enumerate(lines) if (head := _CHANGE(line))}
    for (start, change), limit in zip(starts.items(), [*list(starts)[1:], len(lines)], strict=False):
        stop = _end_of_change(lines, start, limit)
        marks.claim(start, stop)
        if _LOSES_DATA(change):
            marks.rank(Tier.MESSAGE, (start,))
            marks.rank(Tier.EXAMPLE, range(start, stop))
        else:
            marks.quote(start, change)
            marks.rank(Tier.REST, range(start, stop))


def _rank_run_summaries(marks: Marks, lines: Lines) -> None:
    """Terragrunt's counts of units mean nothing without their heading."""
    for index, line in enumerate(lines):
        if line.startswith("❯❯ Run Summary "):
            rows = takewhile(lambda row: _ROW_OF_A_SUMMARY(lines[row]), range(index + 1, len(lines)))
            marks.rank(Tier.SUMMARY, (index, *rows))


def _end_of_change(lines: Lines, start: int, limit: int) -> int:
    """A change ends at its closing brace, or where `head` cut it. Only a replacement's sign reaches the margin."""
    for index in range(start + 1, limit):
        if lines[index] == "    }":
            return index + 1
        if lines[index] and not lines[index].startswith((" ", "-/+ ", "+/- ")):
            return index
    return limit
