"""Whether a command hands saved output to a program, which may then only show it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import pairwise

from fonn.shell import programs, scripts
from fonn.shell.traits import word_set

_ENDINGS = word_set("log logs out output err stdout stderr tap trace result results report ansi")
_NAMES = word_set("log logs output stdout stderr typescript")
_FOLDERS = ("/log/", "/logs/")
# In an option's name, they say that the program writes the file.
_WRITING_WORDS = ("log", "out", "report", "result", "write", "save", "junit", "tee")


def is_named_like_output(word: str) -> bool:
    """`build.log`, `build.log.2.gz`, `results.txt`, `logs/latest`. Any other text file may as well be data."""
    path = "/" + word.replace("\\", "/").lower()
    name = path.rpartition("/")[2]
    if not name or name == "a.out" or "\n" in word:
        return False
    endings = name.split(".")[1:]
    while len(endings) > 1 and (endings[-1] in ("gz", "bz2", "xz", "zst", "old", "bak") or endings[-1][:1].isdigit()):
        endings.pop()
    if endings and endings[-1] != "txt":
        return endings[-1] in _ENDINGS
    if any(folder in path for folder in _FOLDERS):
        return True
    words = name.replace("_", "-").replace(".", "-").split("-")
    return not _ENDINGS.isdisjoint(words) if endings else words[-1] in _NAMES


def is_among(arguments: Sequence[str], variables_count: bool) -> bool:
    """Whether an argument names saved output to read."""
    files = list(_inputs(arguments))
    if variables_count and any(file.startswith(("$", "{}")) for file in files):
        return True
    return any(map(is_named_like_output, files)) or _is_only_given_text(arguments, files)


def _is_only_given_text(arguments: Sequence[str], files: Sequence[str]) -> bool:
    """A viewer's files come last. A tool that works on a text goes on with its options, or takes other files too."""
    if not files or not arguments[-1].endswith(files[-1]) or "requirements" in files[-1]:
        return False
    # The first may be a script.
    others = (file for file in files[1:] if "." in file.rpartition("/")[2])
    return all(file.lower().endswith(".txt") for file in (*others, files[-1]))


def _inputs(arguments: Sequence[str]) -> Iterator[str]:
    for before, word in pairwise(("", *arguments)):
        option, equals, value = word.partition("=")
        if equals:
            if not (option.startswith("-") and _writes(option)):
                yield value
        elif not word.startswith("-") and not (before.startswith("-") and "=" not in before and _writes(before)):
            yield word


def _writes(option: str) -> bool:
    name = option.lstrip("-").lower()
    return name == "o" or (any(word in name for word in _WRITING_WORDS) and not name.startswith(("no-", "without")))


def runs_its_input(words: Sequence[str]) -> bool:
    """A shell or an interpreter that is given no script takes its input for one."""
    name = programs.program_name(words[0])
    if name in programs.SHELLS and "-s" in words:
        return True
    is_given_a_script = next(programs.operands(words[1:], ()), None) is not None and "-" not in words[1:2]
    return (name in programs.SHELLS or scripts.is_interpreter(name)) and not is_given_a_script
