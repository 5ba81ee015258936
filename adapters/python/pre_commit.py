"""pre-commit: a row of dots for each hook. What a failing hook prints is left to its own tool's adapter."""

from __future__ import annotations

from collections import Counter

from fonn.adapters.grammar import Grammar
from fonn.adapters.marks import Lines, Marks, Tier
from fonn.adapters.shared.rows import fold_rows

CUES = ("...Passed\n", "...Failed\n", "(no files to check)Skipped\n")

_PASSED = Grammar(r"\S.{0,300}\.{3}Passed")
_IDLE = Grammar(r"\S.{0,300}\.{3}\(no files to check\)Skipped")
_HOOK = Grammar(_PASSED, _IDLE, r"\S.{0,300}\.{3}(?:Failed|Skipped)")
_DETAIL = Grammar(r"- (?:hook id: \S+|exit code: -?\d+|duration: [\d.]+s|files were modified by this hook)")
_SET_UP = Grammar(
    r"\[INFO\] (?:Initializing|Installing) environment for \S+\.",
    r"\[INFO\] (?:Once installed this environment will be reused\.|This may take a few minutes\.\.\.)",
)
_NARROWEST = 79


def mark(marks: Marks, lines: Lines, words: frozenset[str]) -> None:
    rows = [index for index, line in enumerate(lines) if len(line) >= _NARROWEST and _HOOK(line)]
    if not rows:
        return
    # All of a run's rows are equally wide. One that is not was printed by a hook.
    width = Counter(len(lines[index]) for index in rows).most_common(1)[0][0]
    rows = [index for index in rows if len(lines[index]) == width]
    fold_rows(marks, lines, 0, rows[-1], _SET_UP, "set-up rows")
    for index in rows:
        marks.padding(index, index + 1, gaps=True)
        stop = index + 1
        while stop < len(lines) and _DETAIL(lines[stop]):
            stop += 1
        if lines[index].endswith("Failed"):
            marks.rank(Tier.SUMMARY, (index,))
            marks.rank(Tier.MESSAGE, range(index, stop))
        elif stop > index + 1:
            # Only a verbose hook has details when it passes, and its output follows.
            continue
        elif _PASSED(lines[index]):
            marks.noise(index, stop, "passing hooks", _PASSED, 1)
        elif _IDLE(lines[index]):
            marks.noise(index, stop, "skipped (no files to check)", _IDLE, 1)
