"""CMake's checks, and the progress rows of its Makefiles and of Ninja."""

from fonn.adapters.grammar import Grammar
from fonn.adapters.marks import Lines, Marks, Tier
from fonn.adapters.shared.chatter import failed_targets, fold_steps, shows
from fonn.adapters.shared.layout import block_end

CUES = ("] Building ", "] Built target", "] Compiling ", "\n-- Detecting", "\n-- Performing Test", "\n-- Looking for")

_STEP = Grammar(
    r"\[(?: {0,2}\d{1,3}%|\d+/\d+)\] (?:Building \w+ object|Linking \w+ (?:executable|\w+ (?:library|module))|"
    r"Built target|Compiling \S+ object|Linking (?:static )?target) \S+",
    r"\[(?: {0,2}\d{1,3}%|\d+/\d+)\] Generating [^ ,]+(?:, [^ ,]+)*",
    r"(?:Scanning|Consolidate compiler generated) dependencies of target \S+",
    # A check prints its question, then again with the answer. Any answer but a yes stays.
    r"-- (?:Detecting|Performing Test|Looking for|Check size of|Check for working) (?:(?! -+ ).)*"
    r"(?: --? (?:done|Success|found|skipped|works))?",
)
_SIGN = Grammar(
    r"\[[ \d%/]+\] (?:(?:Building|Compiling) \S+ object|Linking \w+|Built target) .*",
    r"-- (?:The \w+ compiler identification|Detecting \w+ compile|Performing Test |Configuring (?:done|incomplete)).*",
    r"-- Looking for \S+\.h\b.*",
)
_VERDICTS = ("-- Configuring incomplete", "ninja: build stopped", "ninja: error")
_ASKS_FOR_STEPS = ("-n", "--dry-run", "--just-print", "--recon", "-d=explain")
_LONGEST_MESSAGE = 8


def mark(marks: Marks, lines: Lines, words: frozenset[str]) -> None:
    if not words.isdisjoint(_ASKS_FOR_STEPS) or not shows(lines, _SIGN):
        return
    for index, line in enumerate(lines):
        if line.startswith(_VERDICTS):
            marks.rank(Tier.SUMMARY, (index,))
        elif line.startswith(("CMake Error", "FAILED: ")):
            marks.rank(Tier.MESSAGE, _with_message(lines, index))
        elif line.startswith(("CMake Warning", "CMake Deprecation Warning")):
            marks.rank(Tier.WARNING, _with_message(lines, index))
    failed = failed_targets(lines)
    fold_steps(marks, lines, _STEP, "build steps", stays=lambda index: lines[index].rpartition(" ")[2] in failed)


def _with_message(lines: Lines, head: int) -> range:
    """CMake indents a message under its place."""
    return range(head, min(block_end(lines, head + 1, 2), head + _LONGEST_MESSAGE))
