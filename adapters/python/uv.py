"""uv's installer. The list of what was added and removed is its result, and stays."""

from fonn.adapters.grammar import Grammar
from fonn.adapters.marks import Lines, Marks, Tier
from fonn.adapters.shared.chatter import fold_repeated, fold_steps, shows

CUES = ("iB)\n", " packages in ", " Built ")

_STEP = Grammar(
    r"Downloading \S+(?: \(download\))? \([\d.]+[KMG]iB\)",
    r" Download(?:ed|ing) \S+(?: \(download\))?",
    r" +(?:Building|Built) \S+(?:==\S+| @ \S+)",
)
_SUMMARY = Grammar(r"(?:Resolved|Prepared|Installed|Uninstalled|Audited|Checked) \d+ packages? in .*")
_SIGN = Grammar(_SUMMARY, r" +(?:Building|Built) \S+(?:==| @ )\S+", r"Downloading \S+ \(download\) .*")
_WARNING = Grammar(r"warning: .*`.*")


def mark(marks: Marks, lines: Lines, words: frozenset[str]) -> None:
    if not shows(lines, _SIGN):
        return
    fold_steps(marks, lines, _STEP, "uv steps", summary=_SUMMARY)
    fold_repeated(marks, lines, _WARNING, "warnings shown above")
    for index, line in enumerate(lines):
        if line.startswith(("error: ", "  × ")):
            marks.rank(Tier.MESSAGE, (index,))
