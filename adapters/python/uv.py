"""uv's installer. The list of what was added and removed is its result, and stays."""

from fonn.adapters.marks import Lines, Marks
from fonn.adapters.shared.chatter import fold_repeated, fold_steps, grammar, shows

_STEP = grammar(
    r"Downloading \S+(?: \(download\))? \([\d.]+[KMG]iB\)",
    r" Download(?:ed|ing) \S+(?: \(download\))?",
    r" +(?:Building|Built) \S+(?:==\S+| @ \S+)",
)
_SUMMARY = grammar(r"(?:Resolved|Prepared|Installed|Uninstalled|Audited|Checked) \d+ packages? in .*")
_SIGN = grammar(r" +(?:Building|Built) \S+(?:==| @ )\S+", r"Downloading \S+ \(download\) .*")
_WARNING = grammar(r"warning: .*`.*")


def mark(marks: Marks, lines: Lines, words: frozenset[str]) -> None:
    if not shows(lines, lambda line: _SUMMARY(line) or _SIGN(line)):
        return
    fold_steps(marks, lines, _STEP, "uv steps", summary=_SUMMARY)
    fold_repeated(marks, lines, _WARNING, "warnings shown above")
