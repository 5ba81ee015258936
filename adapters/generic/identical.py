"""Three or more identical lines in a row."""

from collections.abc import Sequence

from fonn.adapters.marks import Lines, Marks
from fonn.adapters.shared.rows import fold_identical


def mark(marks: Marks, lines: Lines, spans: Sequence[range]) -> None:
    for span in spans:
        fold_identical(marks, lines, span.start, span.stop)
