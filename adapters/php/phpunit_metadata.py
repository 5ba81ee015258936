"""PHPUnit 11 repeats one long deprecation for each method with an annotation. Collision passes it on."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from fonn.adapters.grammar import Grammar
from fonn.adapters.marks import Lines, Marks
from fonn.adapters.shared.alike import NAMES_PER_MARKER
from fonn.adapters.shared.rows import runs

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
        for offset in range(0, len(later), NAMES_PER_MARKER):
            rows = later[offset : offset + NAMES_PER_MARKER]
            names = " | ".join(_with_prefixes((row[1], row[2]) for _, row in rows))
            marks.context(rows[0][0], rows[-1][0] + 1, f"same deprecation for: {names}", _ROW, (first,))


def _with_prefixes(names: Iterable[tuple[str, str]]) -> Iterator[str]:
    """The first name of each class whole, and those that follow it without the class."""
    previous = ""
    for prefix, title in names:
        yield title if prefix == previous else prefix + title
        previous = prefix
