"""The failing runs that a transcript shows through a pipe, and the calls that ran them again with nothing changed."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from fonn.adapters.shared import trouble
from fonn.engine import cleanup
from fonn.hosts.shared.calls import Call
from fonn.shell import chain, programs, runners
from fonn.shell.lexer import Command, ShellSyntaxError
from fonn.shell.traits import Prints, word_set

_NOTE_OF_A_FAILURE = r"(?m)^\[fonn: .{1,80} exited [1-9]"
_SILENT_AND_HARMLESS = word_set("cd export unset set source . sleep true for test [ [[")
_ONLY_LOOKS = (Prints.REMARK, Prints.OWN_WORDS, Prints.LISTING, Prints.VIEW)
_MOST_REMEMBERED = 20


@dataclass
class PipedRuns:
    calls: int = 0
    failing_calls: int = 0
    """Those whose text shows a failure. The pipe has taken the run's status, so one that it cut away is missed."""
    failing_calls_that_exited_0: int = 0
    failing_calls_watched: int = 0
    reruns: int = 0
    rerun_characters: int = 0


class _Run:
    def __init__(self, name: str, link: Command) -> None:
        self.name = name
        self.is_piped = link.then == "|"
        operands = programs.operands(programs.unwrap(link.words)[1:], ())
        # Go's `./...` takes in all that is below it.
        self._targets = [word.removesuffix("...").removeprefix("./") for word in operands if word not in name.split()]

    def repeats(self, earlier: _Run) -> bool:
        """Whether it runs the same again, or a part of it, or more."""
        if self.name != earlier.name:
            return False
        if not self._targets or not earlier._targets:
            return True
        return any(
            _starts_with_any(mine._targets, other._targets) for mine, other in ((self, earlier), (earlier, self))
        )


class Reruns:
    """Takes each transcript's calls in order."""

    def __init__(self) -> None:
        self.total = PipedRuns()
        self._failed: list[_Run] = []
        """Since files may last have changed."""
        self._stretch: object = None

    def add(self, call: Call, is_watched: bool) -> None:
        observation = call.observation
        if call.stretch != self._stretch:
            self._stretch, self._failed = call.stretch, []
        piped: list[_Run] = []
        is_piped = is_rerun = False
        for run in _runs_and_changes(observation.command, observation.shell):
            if run is None:
                self._failed, piped = [], []
                continue
            is_rerun = is_rerun or any(map(run.repeats, self._failed))
            if run.is_piped:
                is_piped = True
                piped.append(run)
        if is_rerun:
            self.total.reruns += 1
            self.total.rerun_characters += call.read
        self.total.calls += is_piped
        if is_piped and _shows_a_failure(observation.text):
            self.total.failing_calls += 1
            self.total.failing_calls_that_exited_0 += observation.exit_code == 0
            self.total.failing_calls_watched += is_watched
            self._failed = [*self._failed, *piped][-_MOST_REMEMBERED:]


def _runs_and_changes(command: str, shell: str) -> Iterator[_Run | None]:
    """The command's runs in order, with None for each part that may change what a run does."""
    try:
        links = chain.parse(command, shell)
    except ShellSyntaxError:
        yield None
        return
    for link in links:
        if name := runners.name_of_run(link.words):
            yield _Run(name, link)
        elif _may_change_files(link):
            yield None


def _may_change_files(link: Command) -> bool:
    words = programs.unwrap(link.words)
    if link.heredoc or any(operator in (">", ">>") and file != "/dev/null" for operator, file in link.redirects):
        return True
    if not words or words[0] in _SILENT_AND_HARMLESS:
        return False
    return list(words[:2]) in (["git", "stash"], ["git", "reset"]) or programs.what_it_prints(words) not in _ONLY_LOOKS


def _starts_with_any(words: Sequence[str], starts: Sequence[str]) -> bool:
    wanted = tuple(starts[:_MOST_REMEMBERED])
    return any(word.startswith(wanted) for word in words[:_MOST_REMEMBERED])


def _shows_a_failure(text: str) -> bool:
    if re.search(_NOTE_OF_A_FAILURE, text):
        return True
    reports = (report for _, report in trouble.reports_in(cleanup.clean_lines(text)))
    return any("warn" not in report.partition(" ")[0].lower() for report in reports)
