"""What coverage tables share: a fully covered file says nothing that needs doing, unless coverage was asked for."""

from __future__ import annotations

import re
from collections.abc import Iterable

from fonn.adapters.grammar import Grammar
from fonn.adapters.marks import Marks

# `--cov=shop`, `--collectCoverage`, `test:cov`, `coverage report`, and the tools that do nothing else.
_ASKS = re.compile(r"(?i)coverage|(?<![a-z])(?:cov|cover|c8|nyc)(?![a-z\d])").search


def fold_covered(marks: Marks, covered: Iterable[tuple[int, bool]], rows: Grammar, words: frozenset[str]) -> None:
    """`covered` has each row at 100%, and whether it is a file's. A folder's row is not counted."""
    if any(map(_ASKS, words)):
        return
    for index, is_file in covered:
        marks.noise(index, index + 1, "fully covered files", rows, 1 if is_file else 0)
