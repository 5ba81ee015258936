"""PHPUnit 11 repeats one long deprecation for each method with an annotation. Collision passes it on."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence

from fonn.adapters.grammar import Grammar
from fonn.adapters.marks import Lines, Marks
from fonn.adapters.shared.rows import runs
from fonn.adapters.shared.worth import in_pieces

_ROW = Grammar(
    r"(?:\d+\) |   WARN  )Metadata found in doc-comment for (?:method|class) ([\w\\]+::|)(\S+)\. "
    r"Metadata in doc-comments is deprecated and will no longer be supported in PHPUnit 12\. "
    r"Update your test code to use attributes instead\."
)


def fold_metadata_warnings(marks: Marks, lines: Lines, start: int, stop: int) -> None:
    """The first stays, and a marker names the other methods and classes."""
    if not any("Metadata found in" in line for line in lines[start:stop]):
        return
    for first, end, _ in runs(lines, start, stop, _ROW):
        later = [(index, row) for index in range(first + 1, end) if (row := _ROW(lines[index]))]
        for rows, label in in_pieces(later, _label):
            marks.context(rows[0][0], rows[-1][0] + 1, label, _ROW, (first,))


def _label(rows: Sequence[tuple[int, re.Match[str]]]) -> str:
    return "deprecated metadata also in: " + " | ".join(_with_prefixes((row[1], row[2]) for _, row in rows))


def _with_prefixes(names: Iterable[tuple[str, str]]) -> Iterator[str]:
    """The first name of each class whole, and those that follow it without the class."""
    previous = ""
    for prefix, title in names:
        yield title if prefix == previous else prefix + title
        previous = prefix
