"""A POSIX regular expression with which a shell sees that a command is not worth giving to `plan_watch`.

It may match more than is watched, which costs a start of Python. What it misses is not watched.
"""

from __future__ import annotations

import re
from collections.abc import Iterable

from fonn.shell import programs, runners
from fonn.shell.table import PROGRAMS
from fonn.shell.traits import Runner

_LETTER = "[^ \t\n|;&]"
_BLANKS = "[ \t]+"
_QUOTED = "\"[^\"\n]*\"|'[^'\n]*'"
# The rest of a simple command.
_ANYTHING = f"([^|;&\n]|>&|\\\\\n|{_QUOTED})*"
_FOLDER = f"({_LETTER}*/)?"


def pattern(start: str = "^") -> str:
    """`start` matches where the command begins in the text that is searched."""
    return f"({start}|[;&|(\n])[ \t]*({_before_the_tool()}{_BLANKS})*{_tool()}([ \t]{_ANYTHING})?[|][^|]"


def _before_the_tool() -> str:
    wrappers = {word for name, row in PROGRAMS.items() if row.in_place for word in name.split()}
    launchers = _one_of((_any_word(wrappers - {"timeout", "gtimeout"}), _as_posix(runners.INTERPRETERS)))
    assignment = f"[A-Za-z0-9_]+=({_LETTER}|{_QUOTED}|[$][(][^)]*[)])*"
    option = f"-{_LETTER}*({_BLANKS}{_LETTER}+)?"
    return _one_of((_any_word(programs.KEYWORDS), _FOLDER + launchers, assignment, option))


def _tool() -> str:
    always = [name.split() for name, row in PROGRAMS.items() if row.runner in (Runner.ALWAYS, Runner.MAY_ASK)]
    alone = {"vitest", "make", "gmake", "sbt", *(words[0] for words in always if len(words) == 1)}
    actions: dict[str, set[str]] = {name: {"--check"} for name in runners.FORMATTERS}
    for name, action in (words for words in always if len(words) == 2):
        actions.setdefault(name, set()).add(action)
    task_runners = (name for name, row in PROGRAMS.items() if row.runner in (Runner.BY_SCRIPT, Runner.BY_TASKS))
    arguments = f"({_BLANKS}{_LETTER}+)*{_BLANKS}"
    return _one_of(
        (
            _FOLDER + _any_word(alone),
            _FOLDER + _any_word(actions) + arguments + _any_word(set().union(*actions.values())),
            f"{_FOLDER}{_any_word(task_runners)}{arguments}[\"']*{_as_posix(runners.CHECKING_TASK)}[\"']*",
            f"({_LETTER}*[-_./])?{_any_word(runners.SCRIPT_WORDS)}([-_./]{_LETTER}*)?",
        )
    )


def _any_word(words: Iterable[str]) -> str:
    return _one_of(re.sub(r"[.+{}]", r"[\g<0>]", word) for word in sorted(words))


def _one_of(patterns: Iterable[str]) -> str:
    return f"({'|'.join(patterns)})"


def _as_posix(one_word: str) -> str:
    return "(" + one_word.replace("(?:", "(").replace(".*", f"{_LETTER}*").replace(r"\d", "0-9") + ")"
