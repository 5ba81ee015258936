"""What makes two commands the same run, whatever edit comes before it in the chain."""

from __future__ import annotations

import os
from collections.abc import Sequence

from fonn.shell import chain, programs, runners
from fonn.shell.lexer import Command, ShellSyntaxError, starts_a_loop
from fonn.shell.traits import Prints

_ENTERS_A_FOLDER = ("cd", "pushd")


class RunKey:
    """Of the last test, build or check in a command, or else of its last program that is run."""

    def __init__(self, folder: str, link: Command) -> None:
        self.folder = folder
        self.words = _without_timing(link.words)
        """With its variables and wrappers, which may choose another interpreter, project or database."""
        self.is_piped = link.then == "|"
        self.is_redirected = any(">" in operator and not operator.endswith("&") for operator, _ in link.redirects)
        self.may_follow_a_piped_run = False

    def is_same_run(self, other: RunKey) -> bool:
        return (self.folder, self.words) == (other.folder, other.words)

    def is_whole(self, is_a_copy: bool) -> bool:
        """Whether the command's output, or else a copy made before a pipe, is surely all that this run printed."""
        if is_a_copy:
            return self.is_piped and not self.may_follow_a_piped_run
        return not self.is_piped and not self.is_redirected


def run_key(command: str, shell: str, folder: str) -> RunKey | None:
    try:
        links = chain.parse(command, shell) if folder else []
    except ShellSyntaxError:
        return None
    known: list[RunKey] = []
    other: RunKey | None = None
    is_fed = False
    for link in links:
        words = programs.unwrap(link.words)
        if words and words[0] in _ENTERS_A_FOLDER:
            folder = _entered(folder, words[-1])
        elif runners.name_of_run(link.words):
            known.append(RunKey(folder, link))
        elif words and not is_fed and not link.heredoc and programs.what_it_prints(words) == Prints.RUN:
            other = RunKey(folder, link)
        is_fed = link.then == "|"
    if not known:
        return other
    known[-1].may_follow_a_piped_run = any(run.is_piped for run in known[:-1]) or any(map(starts_a_loop, links))
    return known[-1]


def _without_timing(words: Sequence[str]) -> tuple[str, ...]:
    if words[0] == "time":
        return tuple(words[1:])
    return tuple(words[2:] if words[0] == "timeout" and len(words) > 2 else words)


def _entered(folder: str, target: str) -> str:
    """An agent whose shell stays in the new folder reports that one."""
    target = os.path.normpath(target)
    return folder if folder.endswith(os.sep + target) else os.path.normpath(os.path.join(folder, target))
