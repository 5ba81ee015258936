"""What a command asks for: a read that must arrive exactly, or a run. It can only make fonn more careful."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import pairwise

from fonn.shell import flags, lexer, logs, programs

# What a command prints, from the least to the most in need of care.
_NOTHING, _OWN_WORDS, _RUN, _UNKNOWN, _LISTING, _VIEW = range(6)
_MAX_DEPTH = 8
_INTERPRETERS = ("python", "node", "ruby", "perl", "php", "deno", "bun")
_READS_DATA = (
    r"\.read(?:lines|_text|_bytes)?\(|readFile|file_get_contents|readfile|File\.read|getsource|\bin open\(|"
    r"\.(?:execute|fetchall)\("
)


class Intent:
    def __init__(self) -> None:
        self.read = ""
        """Why the output must stay exact, if it must."""
        self.careful = False
        """Part of the output may be a listing, so only lines in a known format may change."""
        self.opts_out = False
        self.words: frozenset[str] = frozenset()
        """The command's words, with its runs' flags in every spelling, so that adapters keep what was asked for."""
        self.asks_for_times = False
        """A flag asked for the time before each line, so the times stay."""


def read_intent(command: str) -> Intent:
    intent = Intent()
    if not command.strip():
        return intent
    reader = _Reader()
    try:
        kinds = reader.kinds(lexer.parse(command), 0)
    except lexer.ShellSyntaxError as error:
        intent.read = f"the command is not understood: {error}"
        return intent
    intent.words = frozenset(reader.words)
    intent.asks_for_times = reader.asks_for_times
    intent.opts_out = any(word.lower() == "fonn_mode=off" for word in intent.words)
    runs = kinds & {_RUN, _UNKNOWN} or (_OWN_WORDS in kinds and _LISTING not in kinds)
    if _VIEW in kinds or not runs:
        intent.read = "the command is a read"
    intent.careful = bool(kinds & {_LISTING, _UNKNOWN})
    return intent


class _Reader:
    def __init__(self) -> None:
        self.words: set[str] = set()
        self.asks_for_times = False

    def kinds(self, commands: Sequence[lexer.Command], depth: int) -> set[int]:
        """The kinds of text that these commands print."""
        if depth > _MAX_DEPTH:
            raise lexer.ShellSyntaxError("shells are nested too deeply")
        printed: set[int] = set()
        piped: set[int] | None = None
        for command in commands:
            self.words.update(word for word in command.words if not word.startswith("-"))
            for word in filter(programs.is_assignment, command.words):
                self.words.update(flags.spellings(word.partition("=")[2].split()))
            words = programs.unwrap(command.words)
            if not words and piped is None:
                # The end of a group or loop: what its commands print has been counted, and may now be piped.
                kinds = set(printed)
            elif piped is not None and _passes_input_on(words):
                kinds = piped
            else:
                kinds = self._kinds_of(command, words, depth)
                if kinds & {_RUN, _UNKNOWN}:
                    self.words.update(flags.spellings(words[1:]))
            piped = kinds if command.then == "|" else None
            if piped is None:
                # With its output in a file, a program still prints its errors.
                printed |= kinds & {_RUN, _UNKNOWN} if _writes_to_file(command) else kinds
        return printed

    def _kinds_of(self, command: lexer.Command, words: Sequence[str], depth: int) -> set[int]:
        if not words:
            return {_NOTHING}
        name = programs.program_name(words[0])
        if name in programs.ECHOES:
            if "$(<" in "".join(words) or ("read" in self.words and "$" in "".join(words)):
                return {_VIEW}
            shows_a_value = any(word.startswith("$") and word != "$?" for word in words)
            return self.kinds(command.substitutions, depth + 1) - {_RUN} | {_LISTING if shows_a_value else _OWN_WORDS}
        if name in programs.SHELLS or name == "eval" or (name, *words[1:2]) == ("fonn", "run"):
            script = _script_of(name, words) or command.heredoc
            if script:
                return self.kinds(lexer.parse(script), depth + 1)
        if name == "fonn" and "--" in words and words[1] == "run":
            return self._kinds_of(command, programs.unwrap(words[words.index("--") + 1 :]), depth + 1)
        if logs.tells_a_log(name, words[1:]):
            self.asks_for_times |= logs.asks_for_times(name, words[1:])
            return {_RUN}
        return {_kind_of_program(name, words, command)}


def _script_of(name: str, words: Sequence[str]) -> str:
    if name == "eval":
        return " ".join(words[1:])
    for flag, script in pairwise(words[1:]):
        if flag == "--":
            break
        if flag.startswith("-") and not flag.startswith("--") and "c" in flag:
            return script
    return ""


def _kind_of_program(name: str, words: Sequence[str], command: lexer.Command) -> int:
    if "$" in name or "`" in name:
        return _UNKNOWN
    # `bin/test` and `./sync` are a project's own scripts.
    is_system = "/" not in words[0] or words[0].startswith(("/bin/", "/usr/bin/"))
    if (is_system and name in programs.QUIET) or _prints_nothing(name, words):
        return _NOTHING
    action = programs.subcommand(words)
    if name == "git" and (kind := _kind_by_git_options(action, set(words))) is not None:
        return kind
    for table, kind in (
        (programs.RUNNING_SUBCOMMANDS, _RUN),
        (programs.QUIET_SUBCOMMANDS, _NOTHING),
        (programs.VIEWING_SUBCOMMANDS, _VIEW),
        (programs.LISTING_SUBCOMMANDS, _LISTING),
    ):
        if not table.get(name, frozenset()).isdisjoint((action, *words[1:2])):
            return kind
    if name in ("curl", "wget"):
        return _RUN if _downloads_to_file(name, words) else _VIEW
    if name in programs.VIEWERS or _runs_a_viewer(name, words) or _inline_script_reads(name, words, command):
        return _VIEW
    return _LISTING if name in programs.LISTERS or "--help" in words else _RUN


def _kind_by_git_options(action: str, words: set[str]) -> int | None:
    if action == "stash":
        return _VIEW if words & {"show", "list"} else _LISTING
    if words & {"-p", "-u", "--patch"}:
        return None
    return _LISTING if action in ("log", "diff") and words & {"--oneline", "--stat", "--name-only"} else None


def _has_flag(words: Sequence[str], letter: str, long_name: str) -> bool:
    return any(
        word.startswith(long_name) or (word[:1] == "-" and word[1:2] != "-" and letter in word.partition(".")[0])
        for word in words[1:]
    )


def _prints_nothing(name: str, words: Sequence[str]) -> bool:
    if name == "sed":
        return any(word.startswith(("-i", "--in-place")) or word in ("-Ei", "-ri") for word in words)
    if name == "tar":
        return len(words) > 1 and not set(words[1]) & set("tvO") and not {"-v", "-t", "-O"} & set(words)
    return name == "grep" and bool({"-q", "-qE", "-qF", "-qi", "--quiet"} & set(words))


def _downloads_to_file(name: str, words: Sequence[str]) -> bool:
    if any(word in ("-", "/dev/stdout") or word.endswith(("O-", "o-", "=-")) for word in words):
        return False
    return name == "wget" or _has_flag(words, "o", "--output") or _has_flag(words, "O", "--remote-name")


def _runs_a_viewer(name: str, words: Sequence[str]) -> bool:
    """`find -exec cat`, `tar -O`, or a wrapper that is not known, as in `adb shell cat`."""
    if name in ("tar", "unzip"):
        return _has_flag(words, "O" if name == "tar" else "p", "--to-stdout")
    if name in ("gzip", "gunzip", "bzip2", "xz", "zstd"):
        return _has_flag(words, "c", "--stdout")
    if name in ("find", "fd", "parallel", "docker", "su") and not programs.VIEWERS.isdisjoint(words[1:]):
        return True
    if "dbshell" in words and any(word.endswith(("manage.py", "django-admin")) for word in words):
        return True
    # After a test runner's filter, or among packages to install, such a word is only a name.
    operands = (word for before, word in pairwise(words) if before not in ("-k", "-t", "-g", "--grep", "--filter"))
    return "install" not in words and any(word.partition(" ")[0] in programs.SHOWING_WORDS for word in operands)


def _inline_script_reads(name: str, words: Sequence[str], command: lexer.Command) -> bool:
    if not name.startswith(_INTERPRETERS):
        return False
    if name in ("perl", "ruby") and any(re.fullmatch(r"-[lawi0-9]*[np][lae]*", word) for word in words):
        return True
    inline = command.heredoc or not {"-c", "-e", "-p", "-r"}.isdisjoint(words[1:3])
    return bool(inline and re.search(_READS_DATA, " ".join((*words, command.heredoc))))


def _passes_input_on(words: Sequence[str]) -> bool:
    """A stage that shows its input, or one end of it, without choosing lines by what they say."""
    name = programs.program_name(words[0]) if words else ""
    if name in ("head", "tail"):
        return all(word.startswith("-") or word.lstrip("+").rstrip("kKM").isdigit() for word in words[1:])
    return name == "tee" or (name in ("cat", "less", "more") and len(words) == 1)


def _writes_to_file(command: lexer.Command) -> bool:
    return any(
        operator in (">", "1>", ">>", "1>>", ">|", "&>", "&>>")
        and not target.startswith(("/dev/std", "/dev/fd", "/dev/tty", "/proc/", ">("))
        for operator, target in command.redirects
    )
