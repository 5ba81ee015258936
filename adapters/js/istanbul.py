"""Istanbul's coverage table, as Jest, Vitest, nyc and c8 print it. Bun's is the same with fewer columns."""

from __future__ import annotations

from collections.abc import Iterator

from fonn.adapters.grammar import Grammar
from fonn.adapters.marks import Lines, Marks, Tier
from fonn.adapters.shared.coverage_tables import fold_covered
from fonn.adapters.shared.diagnostics import rank_summary
from fonn.adapters.shared.layout import indent

CUES = ("| Uncovered Line #s",)

_HEADER = Grammar(r"File +(?:\| % \w+ +)+\| Uncovered Line #s")
_ROW = Grammar(r"[^|]++(?>(?:\| ++[\d.]++ )+)\|[ \d.,-]*+")
_RULE = Grammar(r"-+(?:\|-+)+\|?")
_COVERED = Grammar(r" [^|]++(?>(?:\| ++100(?:\.00)? )+)\|")
_VERDICT = Grammar(r"(?:Jest|ERROR): .*[Cc]overage.* threshold .*")


def mark(marks: Marks, lines: Lines, words: frozenset[str]) -> None:
    headers = [index for index, line in enumerate(lines) if line.startswith("File ") and _HEADER(line)]
    for header in headers:
        start = header - 1 if header and _RULE(lines[header - 1]) else header
        stop = header + 1
        while stop < len(lines) and (_RULE(lines[stop]) or _ROW(lines[stop])):
            if lines[stop].startswith("All files "):
                marks.rank(Tier.SUMMARY, (stop,))
                marks.rank(Tier.MESSAGE, (header, stop))
            stop += 1
        marks.padding(start, stop, gaps=True)
        fold_covered(marks, _covered(lines, range(header + 1, stop)), _COVERED, words)
    if headers:
        # A missed threshold is both the verdict and the only error.
        for index in rank_summary(marks, lines, _VERDICT):
            marks.rank(Tier.MESSAGE, (index,))


def _covered(lines: Lines, table: range) -> Iterator[tuple[int, bool]]:
    """A folder's row goes only with all the files under it. An empty file shows 0% in a folder at 100%."""
    for index in table:
        if _COVERED(lines[index]):
            end = index + 1
            while end < table.stop and indent(lines[end]) > indent(lines[index]):
                end += 1
            if all(map(_COVERED, lines[index + 1 : end])):
                yield index, end == index + 1
