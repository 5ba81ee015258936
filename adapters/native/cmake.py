"""CMake's checks, and the progress rows of its Makefiles and of Ninja."""

from fonn.adapters.marks import Lines, Marks
from fonn.adapters.shared.chatter import failed_targets, fold_steps, grammar, shows

_STEP = grammar(
    r"\[(?: {0,2}\d{1,3}%|\d+/\d+)\] (?:Building \w+ object|Linking \w+ (?:executable|\w+ (?:library|module))|"
    r"Built target|Compiling \S+ object|Linking (?:static )?target) \S+",
    r"\[(?: {0,2}\d{1,3}%|\d+/\d+)\] Generating [^ ,]+(?:, [^ ,]+)*",
    r"(?:Scanning|Consolidate compiler generated) dependencies of target \S+",
    # A check prints its question, then again with the answer. Any answer but a yes stays.
    r"-- (?:Detecting|Performing Test|Looking for|Check size of|Check for working) (?:(?! -+ ).)*"
    r"(?: --? (?:done|Success|found|skipped|works))?",
)
_SIGN = grammar(
    r"\[[ \d%/]+\] (?:(?:Building|Compiling) \S+ object|Linking \w+|Built target) .*",
    r"-- (?:The \w+ compiler identification|Detecting \w+ compile|Performing Test |Configuring (?:done|incomplete)).*",
    r"-- Looking for \S+\.h\b.*",
)


def mark(marks: Marks, lines: Lines, words: frozenset[str]) -> None:
    if not shows(lines, _SIGN):
        return
    failed = failed_targets(lines)
    fold_steps(marks, lines, _STEP, "build steps", stays=lambda index: lines[index].rpartition(" ")[2] in failed)
