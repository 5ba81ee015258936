"""The rows with which a build or an installer reports its steps."""

from __future__ import annotations

import re
from collections.abc import Container, Iterable, Iterator, Mapping
from itertools import groupby

from fonn.adapters.grammar import Grammar
from fonn.adapters.marks import Lines, Marks
from fonn.adapters.shared.layout import adjacent
from fonn.adapters.shared.trouble import mentions_trouble, reports_trouble

_LINES_TO_AN_ERROR = 3
_RULE = r"(?:\[\w+\])?[ =-]*"


def before_trouble(
    lines: Lines, chosen: Iterable[int], rows: Container[int], harmless: Container[int] = ()
) -> Iterator[int]:
    """Those of the `chosen` that end a run of `rows` which trouble follows. They tell which step went wrong."""
    for index in chosen:
        if index + 1 not in rows:
            below = [line for line in range(index + 1, index + 1 + _LINES_TO_AN_ERROR) if line < len(lines)]
            news = [lines[line] for line in below if line not in rows and line not in harmless]
            # A long line that only mentions trouble is a command with a flag such as `-Werror`.
            if any(map(reports_trouble, news)) or any(len(line) < 300 and mentions_trouble(line) for line in news[:1]):
                yield index


def fold_steps(
    marks: Marks, lines: Lines, labels: Mapping[int, str], rows: Grammar, titles: Container[int] = ()
) -> None:
    """Fold these lines, each counted under its label unless it is one of the `titles`."""
    for run in adjacent(lines, labels):
        # A rule folds with the rows around it. Alone, it costs fewer tokens than a marker would.
        if all(re.fullmatch(_RULE, lines[index]) for index in run):
            marks.padding(run[0], run[-1] + 1)
            continue
        for label, group in groupby(run, labels.__getitem__):
            alike = list(group)
            marks.noise(alike[0], alike[-1] + 1, label, rows, sum(index not in titles for index in alike))
