"""One stretch of a command's output, and what its program's arguments tell about that stretch."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import pairwise

from fonn.shell import flags, programs, table
from fonn.shell.traits import Asks, Prints, word_set

# Files of these languages can hold a tool's output only inside a string or a comment.
_CODE_ENDINGS = word_set("""
    py pyi js jsx mjs cjs ts tsx mts cts json toml go mod rs c h cc cpp hpp java kt kts scala cs swift php rb css scss
""")
_QUIET_FLAGS = word_set("-q --quiet -s --silent --loglevel --reporter --json")
_OTHER_DIFFS = ("--word-diff", "--color-words", "--ext-diff", "--line-prefix", "--output-indicator", "--check")
_COUNT_OPTIONS = ("-n", "--lines", "-first", "-last", "-head", "-tail", "-totalcount")
_DEFAULT_LINES = 10
_LISTS_FILES = word_set("-l --files --files-with-matches --files-without-match --name-only")
_NUMBERS_HITS = word_set("-n --line-number --vimgrep")
_OTHER_SEARCH_LAYOUTS = word_set("--heading -p --pretty --json -z -Z -0 --null -c --count --count-matches")
_SEARCH_OPTIONS = word_set("""
    -e -f -A -B -C -m -g -t -T --regexp --glob --type --include --exclude --exclude-dir --context --max-count
""")


class FileName:
    def __init__(self, path: str, word: str) -> None:
        self.path = path
        """From the folder in which the command started. Variables and `~` are not expanded."""
        self.word = word
        """As the command spells it."""


class Source:
    """What one pipeline prints."""

    def __init__(self, prints: int, name: str = "", *, is_unlisted: bool = False) -> None:
        self.prints = prints
        self.name = name
        """The program, which starts its complaints with this."""
        self.is_unlisted = is_unlisted
        """It counts as a run only because its program is not in the table."""
        self.words: Sequence[str] = ()
        """A run's command."""
        self.has_errors = False
        """Its standard error goes down the pipe with it."""
        self.is_a_job = False
        """It goes on in the background."""
        self.asks = ""
        self.most_lines: int | None = None
        self.text: str | None = None
        """The one line that an `echo` prints."""
        self.is_numbered = False
        """Each line starts with its number, or with its file and its number."""
        self.names_files = False
        """It is a search of several files, so each hit starts with its file."""
        self.pattern = ""
        """What a search looks for."""
        self.is_code = False
        """It is one or more whole files of source code."""
        self.files: Sequence[FileName] = ()
        """The files that it shows as they are, whole or their last lines."""
        self.banner = ""
        self.may_be_skipped = False
        """What comes before it could succeed, or fail without a word, so that it never starts."""
        self.may_be_unfinished = False
        self.leaks_errors = False
        """A run's errors go round its pipe, so they are among these lines and count against no limit."""

    def lose_extent(self) -> None:
        """For a source that is repeated, or cut together with others."""
        self.most_lines = self.text = None
        self.is_code = False
        self.files = ()
        self.banner = ""


def of_program(prints: int, words: Sequence[str]) -> Source:
    tool = programs.started_tool(words)
    name, program = programs.program_name(tool[0]), programs.row_of(tool)
    source = Source(prints, name, is_unlisted=prints == Prints.RUN and program is table.RUN)
    arguments = tool[1:]
    if prints == Prints.RUN:
        source.words = words
        quiet_flags = flags.spellings(arguments) & _QUIET_FLAGS
        if name in ("pytest", "py.test"):
            quiet_flags -= {"-s"}
        source.banner = "" if quiet_flags else program.banner
    elif prints == Prints.LISTING and "--name-only" in arguments and program.asks == Asks.PATCH:
        source.asks = Asks.PATHS
    elif prints == program.prints or program.asks == Asks.HISTORY:
        source.asks = program.asks
        _describe_read(source, arguments)
    return source


def _describe_read(source: Source, arguments: Sequence[str]) -> None:
    options = {word for word in arguments if word.startswith("-")}
    if source.asks == Asks.SEARCH:
        _describe_search(source, arguments)
    elif source.asks == Asks.PATCH and any(word.startswith(_OTHER_DIFFS) for word in arguments):
        source.asks = ""
    elif source.asks == Asks.HISTORY and "show" in arguments and any(":" in word for word in arguments):
        source.asks = Asks.FILE
    elif source.asks == Asks.NUMBERED_FILE:
        source.is_numbered = options <= {"-ba"}
    elif source.name == "cat" and options == {"-n"}:
        source.is_numbered = True
    elif source.asks == Asks.FILE and (files := files_shown(source.name, arguments)):
        if len(files) == 1 and not re.search(r"[*?\[{$`]", files[0]):
            source.most_lines = line_limit(source.name, arguments)
        shows_all = len(files) == len(arguments) and source.name not in ("head", "tail", "ghead", "gtail")
        source.is_code = shows_all and all(map(is_named_like_code, files))


def is_named_like_code(file: str) -> bool:
    return file.rpartition(".")[2].lower() in _CODE_ENDINGS


def _describe_search(source: Source, arguments: Sequence[str]) -> None:
    given, operands = flags.split(arguments, _SEARCH_OPTIONS)
    if given & _LISTS_FILES:
        source.asks = Asks.PATHS
    elif given & _OTHER_SEARCH_LAYOUTS:
        source.asks = ""
    else:
        source.is_numbered = bool(given & _NUMBERS_HITS) and given.isdisjoint(("-N", "--no-line-number"))
        given_patterns = (word for option, word in pairwise(arguments) if option in ("-e", "--regexp"))
        others = operands[1:] if source.name == "git" and operands[:1] == ["grep"] else operands
        source.pattern = "|".join(given_patterns) or "".join(others[:1])
        source.names_files = _searches_several_files(source.name, operands, given)


def _searches_several_files(name: str, operands: Sequence[str], given: set[str]) -> bool:
    if given & {"-h", "--no-filename"} or (name == "rg" and "-I" in given):
        return False
    if name == "git" or given & {"-H", "--with-filename"}:
        return True
    has_pattern_option = bool(given & {"-e", "-f", "--regexp"})
    places = operands if has_pattern_option else operands[1:]
    if len(places) > 1 or any("*" in place for place in places):
        return True
    is_recursive = name in ("rg", "ag", "ack") or bool(given & {"-r", "-R", "--recursive"})
    is_one_file = bool(places) and bool(re.search(r"[^./]\.\w+$", places[0]))
    return is_recursive and not is_one_file


def files_shown(name: str, arguments: Sequence[str]) -> list[str] | None:
    """The files whose lines a viewer shows as they are, all or a stretch of them. None if it does something else."""
    if name in ("sed", "gsed"):
        return list(arguments[2:]) if _sed_range(arguments) else None
    if name in ("cat", "gcat", "less", "more", "type"):
        return None if any(word.startswith("-") for word in arguments) else list(arguments)
    if name in ("head", "ghead", "tail", "gtail", "get-content", "gc"):
        return [word for word in arguments if not word.startswith("-") and not word.lstrip("+").rstrip("kKM").isdigit()]
    return None


def shows_to_the_end(name: str, arguments: Sequence[str]) -> bool:
    """Whether a viewer shows all of its input or the last lines, and not a range that it was asked for."""
    if name in ("tail", "gtail"):
        return not any(re.match(r"(?:-[nc]|--lines=|--bytes=)?\+|-r$", word) for word in arguments)
    options = {word.lower() for word in arguments if word.startswith("-")}
    if name in ("get-content", "gc", "select-object", "select"):
        return options <= {"-tail", "-last", "-path", "-raw"}
    return name in ("cat", "gcat", "type") and not options


def line_limit(name: str, arguments: Sequence[str]) -> int | None:
    """The most lines that a viewer shows of one input."""
    if name in ("sed", "gsed"):
        lines = _sed_range(arguments)
        return len(lines) if lines else None
    options = [word for word in arguments if word.startswith(("-", "+"))]
    if not options:
        return _DEFAULT_LINES if name in ("head", "ghead", "tail", "gtail") else None
    if len(options) > 1:
        return None
    for start in ("-", "-n", "--lines="):
        if options[0].startswith(start) and _is_count(options[0][len(start) :]):
            return int(options[0][len(start) :])
    for option, value in pairwise(arguments):
        if option.lower() in _COUNT_OPTIONS and _is_count(value):
            return int(value)
    return None


def _is_count(word: str) -> bool:
    return word.isdecimal() and len(word) < 10


def _sed_range(arguments: Sequence[str]) -> range | None:
    found = len(arguments) > 1 and arguments[0] == "-n" and re.fullmatch(r"([0-9]{1,9}),([0-9]{1,9})p", arguments[1])
    if not found or any(word.startswith("-") for word in arguments[2:]):
        return None
    return range(int(found[1]), int(found[2]) + 1)
