"""Prettier 3: `--write` prints a row for each file, and says of most that they are unchanged."""

from __future__ import annotations

from fonn.adapters.grammar import Grammar
from fonn.adapters.marks import Lines, Marks, Tier
from fonn.adapters.shared.diagnostics import rank_summary
from fonn.adapters.shared.rows import fold_rows

CUES = ("ms (unchanged)", "[warn] Code style issues ")

_FILE = r"[^:]{0,500}\.\w++"
_UNCHANGED = Grammar(rf"{_FILE} \d+ms \(unchanged\)(?: \(cached\))?")
_ERROR = Grammar(rf"\[error\] {_FILE}: \S.*")
_SUMMARY = Grammar(r"\[warn\] Code style issues found in .*", r"Error occurred when checking code style in .*")


def mark(marks: Marks, lines: Lines, words: frozenset[str]) -> None:
    # It prints no totals, so only the last row shows how far it got.
    fold_rows(marks, lines, 0, len(lines), _UNCHANGED, "unchanged files", keep_last=1)
    rank_summary(marks, lines, _SUMMARY)
    for index, line in enumerate(lines):
        if _ERROR(line):
            marks.rank(Tier.MESSAGE, (index,))
