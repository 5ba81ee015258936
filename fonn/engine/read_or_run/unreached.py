"""Reads that never started, because the run before their `&&` failed."""

from __future__ import annotations

import re

from fonn.engine.observation import Observation
from fonn.shell import lexer, programs
from fonn.shell.chain import POSIX
from fonn.shell.intent import Intent, read_intent
from fonn.shell.lexer import Command
from fonn.shell.traits import Prints, word_set

# None of these fails without a complaint that has its name. `grep` and `diff` do.
_COMPLAINERS = word_set("ls cat head tail wc du stat nl sort echo pwd cd")
# Git's own failures have a status from 128 on.
_GIT_READS = word_set("status log show diff")
_ANSWERS_BY_STATUS = ("--exit-code", "--quiet", "--check", "--no-index")
# From here on, a status comes from the shell, a time limit or a signal, which may have stopped a read halfway.
_FIRST_OUTSIDE_STATUS = 124


def without_unreached_reads(intent: Intent, observation: Observation) -> Intent:
    """Had the reads at the end of a chain started, they would have made it succeed, or have complained."""
    has_failed = 0 < (observation.exit_code or 0) < _FIRST_OUTSIDE_STATUS
    if not has_failed or not observation.whole or observation.shell != POSIX:
        return intent
    commands = lexer.parse(observation.command)
    if not commands or commands[-1].then == "&":
        return intent
    last_reached = None
    for position in range(len(commands) - 1, 0, -1):
        joint = commands[position - 1].then
        if joint not in ("&&", "|") or not _did_not_fail(commands[position], observation.text):
            break
        if joint == "&&":
            last_reached = commands[position - 1]
    if last_reached is None or last_reached.grouped:
        return intent
    # The text of a here-document may follow the last command.
    reached = read_intent(observation.command[: last_reached.end] + observation.command[commands[-1].end :])
    return reached if any(source.prints == Prints.RUN for source in reached.sources) else intent


def _did_not_fail(command: Command, output: str) -> bool:
    if not command.words or command.grouped or command.substitutions:
        return False
    if any(redirect != ("2>&", "1") for redirect in command.redirects):
        return False
    name, arguments = programs.program_name(command.words[0]), command.words[1:]
    if name == "git":
        # Given two paths, `git diff` may compare them as `diff` does.
        is_plain = len(list(programs.operands(arguments, ()))) <= 2 and set(arguments).isdisjoint(_ANSWERS_BY_STATUS)
        return is_plain and not _GIT_READS.isdisjoint(arguments[:1])
    return name in _COMPLAINERS and not re.search(rf"\b{name}:", output)
