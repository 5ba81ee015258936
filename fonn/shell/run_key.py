"""What makes two commands the same run, whatever edit comes before it in the chain."""

from __future__ import annotations

import os

from fonn.shell import chain, programs, runners
from fonn.shell.lexer import Command, ShellSyntaxError
from fonn.shell.traits import Prints

_Run = tuple[str, tuple[str, ...]]


class RunKey:
    def __init__(self, runs: list[_Run], is_diverted: bool) -> None:
        self.runs = runs
        """Each run's folder and words."""
        self._is_diverted = is_diverted

    @property
    def words(self) -> tuple[str, ...]:
        return self.runs[-1][1]

    def is_whole(self, is_a_copy: bool) -> bool:
        """Whether the command's output, or else a copy made before its pipe, is all that its runs printed."""
        return len(self.runs) == 1 if is_a_copy else not self._is_diverted


def run_key(command: str, shell: str, folder: str) -> RunKey | None:
    """Of the tests, builds and checks in a command, or else of its last program that is run."""
    try:
        links = chain.parse(command, shell) if folder else []
    except ShellSyntaxError:
        return None
    known: list[tuple[_Run, Command]] = []
    last: list[tuple[_Run, Command]] = []
    is_fed = False
    for link in links:
        words = tuple(programs.unwrap(link.words))
        if words[:1] == ("cd",):
            folder = _entered(folder, words[-1])
        elif runners.name_of_run(link.words):
            known.append(((folder, words), link))
        elif words and not is_fed and not link.heredoc and programs.what_it_prints(words) == Prints.RUN:
            last = [((folder, words), link)]
        is_fed = link.then == "|"
    runs = known or last
    return RunKey([run for run, _ in runs], any(_is_diverted(link) for _, link in runs)) if runs else None


def _entered(folder: str, target: str) -> str:
    """An agent whose shell stays in the new folder reports that one."""
    target = os.path.normpath(target)
    return folder if folder.endswith(os.sep + target) else os.path.normpath(os.path.join(folder, target))


def _is_diverted(link: Command) -> bool:
    return link.then == "|" or any(">" in operator and not operator.endswith("&") for operator, _ in link.redirects)
