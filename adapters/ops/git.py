"""git's transfer progress. What happened to branches and files stays."""

from fonn.adapters.grammar import Grammar
from fonn.adapters.marks import Lines, Marks, Tier
from fonn.adapters.shared.chatter import fold_steps

CUES = (" objects: ", "Resolving deltas: ", "Updating files: ")

_STEP = Grammar(
    r"(?:remote: )?(?:(?:Enumerating|Counting|Compressing|Receiving|Writing|Unpacking) objects|Resolving deltas|"
    r"Updating files|Checking out files|Filtering content|Finding sources): +\d+(?:% \(\d+/\d+\))?"
    r"(?:, [\d.]+ \w+ \| [\d.]+ \w+/s)?(?:, done\.|, completed with \d+ local objects?\.)?",
    r"(?:remote: )?Total \d+ \(delta \d+\), reused \d+ \(delta \d+\)(?:, pack-reused \d+(?: \(from \d+\))?)?",
    r"Delta compression using up to \d+ threads\.?",
)
_REFUSALS = ("fatal: ", " ! [", "remote: error: ", "error: failed to push", "CONFLICT (")


def mark(marks: Marks, lines: Lines, words: frozenset[str]) -> None:
    fold_steps(marks, lines, _STEP, "transfer steps")
    for index, line in enumerate(lines):
        if line.startswith(_REFUSALS):
            marks.rank(Tier.MESSAGE, (index,))
