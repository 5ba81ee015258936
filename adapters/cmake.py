"""CMake's checks, and the progress rows of its Makefiles and of Ninja."""

from fonn.adapters.chatter import failed_targets, fold_steps, grammar
from fonn.adapters.marks import Lines, Marks

_STEP = grammar(
    r"\[(?: {0,2}\d{1,3}%|\d+/\d+)\] (?:Building \w+ object|Linking \w+ (?:executable|\w+ (?:library|module))|"
    r"Built target|Compiling \S+ object|Linking (?:static )?target) \S+",
    r"\[(?: {0,2}\d{1,3}%|\d+/\d+)\] Generating [^ ,]+(?:, [^ ,]+)*",
    r"(?:Scanning|Consolidate compiler generated) dependencies of target \S+",
    # A check prints its question, then again with the answer. Any answer but a yes stays.
    r"-- (?:Detecting|Performing Test|Looking for|Check size of|Check for working) (?:(?! -+ ).)*"
    r"(?: --? (?:done|Success|found|skipped|works))?",
)


def mark(marks: Marks, lines: Lines, words: frozenset[str]) -> None:
    failed = failed_targets(lines)
    fold_steps(marks, lines, _STEP, "build steps", stays=lambda index: lines[index].rpartition(" ")[2] in failed)
