"""The table of coverage.py, as pytest-cov and `coverage report` print it."""

from __future__ import annotations

from fonn.adapters.grammar import Grammar
from fonn.adapters.marks import Lines, Marks, Tier
from fonn.adapters.shared.coverage_tables import fold_covered
from fonn.adapters.shared.diagnostics import rank_summary

CUES = (" Stmts   Miss",)

_HEADER = Grammar(r"Name +Stmts +Miss(?: +Branch +BrPart)? +Cover(?: +Missing)?")
_ROW = Grammar(r"\S.{0,500}?(?: ++\d++){2,4} ++[\d.]++%(?: ++[\d, >exit-]++)?")
_COVERED = Grammar(r"(?!TOTAL )\S.{0,500}? ++\d++ ++0(?: ++\d++ ++0)? ++100(?:\.0+)?%")
_VERDICT = Grammar(r"(?:FAIL )?Required test coverage of .*|(?:ERROR: )?Coverage failure: .*")


def mark(marks: Marks, lines: Lines, words: frozenset[str]) -> None:
    headers = [index for index, line in enumerate(lines) if line.startswith("Name ") and _HEADER(line)]
    for header in headers:
        stop = header + 1
        while stop < len(lines) and (lines[stop].startswith("-----") or _ROW(lines[stop])):
            stop += 1
            if lines[stop - 1].startswith("TOTAL "):
                marks.rank(Tier.SUMMARY, (header, stop - 1))
                break
        marks.padding(header, stop, gaps=True)
        covered = [(index, True) for index in range(header, stop) if _COVERED(lines[index])]
        fold_covered(marks, covered, _COVERED, words)
    if headers:
        rank_summary(marks, lines, _VERDICT)
