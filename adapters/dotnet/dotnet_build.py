"""`dotnet build` and MSBuild: diagnostics, which the closing summary tells again, and a row for each project."""

from __future__ import annotations

from fonn.adapters.grammar import Grammar
from fonn.adapters.marks import Lines, Marks
from fonn.adapters.shared.diagnostics import rank_summary
from fonn.adapters.shared.retelling import Told, mark_diagnostics_once
from fonn.adapters.shared.steps import Steps

CUES = (
    "proj]\n",
    "proj::",
    "): error CS",
    "): warning CS",
    " : error ",
    " : warning NU",
    " projects to restore...",
    "Restore complete (",
)

# A parallel build numbers its nodes, as in `2>`. tsc borrowed this format, and has an adapter of its own.
_DIAGNOSTIC = Grammar(
    r" *+(?:\d++(?::\d++)?>)?(?P<place>(?:[A-Za-z]:)?[^\s:][^:]{0,500}?(?:\([\d,]++\)|(?= :))) ?: "
    r"(?P<severity>error|warning) (?!TS)(?P<message>(?P<code>[A-Za-z]++\d++): .+|: .+proj(?:::\S++)?\])"
)
_TOTALS = Grammar(
    r"Build (?:FAILED|succeeded)\.| *+\d++ (?:Warning|Error)\(s\)",
    r"(?:Build|Restore) (?:succeeded|failed)(?: with [\w() ]+?)? in [\d.,]++s",
)
_RESTORE = Grammar(
    r" ++(?:Determining projects to restore\.\.\.|(?:All|\d++ of \d++) projects are up-to-date for restore\.)",
    r" ++Restored \S.{0,500}proj \(in [\d.,]++ (?:ms|sec|min)\)\.",
    r"Restore complete \([\d.,]++s\)",
)
_BUILT = Grammar(
    r" ++[\w.-]++ -> \S.{0,500}\.(?:dll|exe)",
    r"  [\w.-]++ (?:net\S++ )?succeeded \([\d.,]++s\) → \S.{0,500}\.(?:dll|exe)",
)
# In a terminal, each project's current target and its timer are redrawn many times a second.
_TIMER = Grammar(r"(?: ++\S++ (?:net\S++ )?\w++ ++)?\([\d.,]++s\)")
_PROGRESS = Grammar(_RESTORE, _BUILT, _TIMER)


def mark(marks: Marks, lines: Lines, words: frozenset[str]) -> None:
    found = [
        Told(index, head["place"], head["severity"], head["message"], head["code"] or "")
        for index, line in enumerate(lines)
        if (": error " in line or ": warning " in line) and (head := _DIAGNOSTIC(line))
    ]
    mark_diagnostics_once(marks, lines, found, _DIAGNOSTIC)
    totals = rank_summary(marks, lines, _TOTALS)
    if found or totals or any(map(_RESTORE, lines)):
        _fold_progress(marks, lines)


def _fold_progress(marks: Marks, lines: Lines) -> None:
    steps = Steps(lines)
    is_in_a_terminal = any(line.startswith("Restore complete (") for line in lines)
    for index, line in enumerate(lines):
        if _RESTORE(line):
            steps.add(index, "restore rows")
        elif _BUILT(line):
            steps.add(index, "built projects")
        elif is_in_a_terminal and _TIMER(line):
            steps.add(index, "timer rows")
    # The last row says where the program is, or else how far the restore got.
    steps.keep_last(None)
    steps.fold(marks, _PROGRESS)
