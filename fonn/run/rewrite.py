"""Rewriting a command so that its output passes through fonn. Whatever is not plainly safe is left as it is."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Callable

from fonn.shell import lexer, programs, runners
from fonn.shell.intent import read_intent
from fonn.system import launcher

MAX_LENGTH = 20_000
MAX_COMMANDS = 20
# What only a shell can do at the start of a command: `time`, and setting variables.
_LEAD = r"""(?:time +)?(?:\w+\+?=(?:[^\s'"\\$]|\$\w|\$\{\w+\}|\\.|'[^']*'|"(?:[^"\\]|\\.)*")*[ \t]+)*"""


class Declined(Exception):
    """The command stays as it is. The message says why."""


def rewritten(command: str, wrap: Callable[[str], str]) -> str:
    """`command`, with the text of each runner in its chain replaced by `wrap(text)`. Raises `Declined`."""
    for runner in reversed(runners_in(command)):
        command = command[: runner.start] + wrap(command[runner.start : runner.end]) + command[runner.end :]
    return command


def through_run(command: str) -> str:
    """`cd x && CI=1 pytest` as `cd x && CI=1 fonn run -- pytest`. Raises `Declined`."""
    return rewritten(command, lambda text: _behind([*fonn_argv_in(command), "run", "--"], text))


def fonn_argv_in(command: str) -> list[str]:
    """How to start fonn as a part of `command`. PYTHONPATH and its kin are for the project, and could break fonn."""
    steers_python = "PYTHON" in command or "PYTHONPATH" in os.environ or "PYTHONHOME" in os.environ
    return [sys.executable, "-E", "-P", "-m", "fonn"] if steers_python else launcher.fonn_argv()


def is_wrapped(command: str) -> bool:
    return bool(re.search(r"""\bfonn(?:\.exe)?['"]? +(?:run|filter)\b""", command))


def _behind(wrapper: list[str], text: str) -> str:
    lead = re.match(_LEAD, text)
    split = lead.end() if lead else 0
    first = text[split:].split()[0]
    if programs.is_assignment(first) or first.startswith("-") or first in ("time", "exec"):
        raise Declined("its variables or `time` are written in a way that only the shell understands")
    return f"{text[:split]}{launcher.shell_words(wrapper)} {text[split:]}"


def runners_in(command: str) -> list[lexer.Command]:
    """The parts of a chain that may be rewritten. Raises `Declined`."""
    if len(command) > MAX_LENGTH:
        raise Declined(f"it is longer than {MAX_LENGTH:,} characters")
    if is_wrapped(command):
        raise Declined("it already goes through fonn")
    if not command.replace("\n", "").replace("\t", "").isprintable():
        raise Declined("it holds control characters")
    try:
        chain = lexer.parse(command)
    except lexer.ShellSyntaxError as error:
        raise Declined(f"it is not understood: {error}") from None
    if len(chain) > MAX_COMMANDS:
        raise Declined(f"it chains more than {MAX_COMMANDS} commands")
    for link in chain:
        if problem := _problem_with(link):
            raise Declined(problem)
    if read_intent(command).opts_out:
        raise Declined("it sets FONN_MODE=off")
    found = [
        link for link in chain if runners.is_runner(link.words) and not read_intent(command[link.start : link.end]).read
    ]
    if not found:
        raise Declined("it runs no known test, build or check command")
    return found


def _problem_with(link: lexer.Command) -> str:
    if link.then == "|":
        return "it is piped"
    if link.then == "&":
        return "it runs in the background"
    if link.redirects:
        return "it is redirected"
    if link.grouped or link.substitutions or not link.words or link.words[0] in programs.KEYWORDS:
        return "it is more than a chain of simple commands"
    if link.words[0] in ("alias", "function", "eval", "coproc", "case"):
        return f"it uses `{link.words[0]}`"
    if runners.keeps_running(link.words):
        return "it watches files or waits for input"
    return ""
