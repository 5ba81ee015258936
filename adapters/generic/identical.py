"""Generic reducer: three or more identical adjacent lines."""

from fonn.adapters.marks import Lines, Marks
from fonn.adapters.shared.rows import fold_identical


def mark(marks: Marks, lines: Lines, words: frozenset[str]) -> None:
    fold_identical(marks, lines, 0, len(lines))
