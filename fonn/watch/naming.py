"""Which run of the command a copy is from, and what a note calls it."""

from __future__ import annotations

import os
from collections.abc import Sequence

from fonn.shell.piped import PipedRun
from fonn.system.shells import shell_words
from fonn.watch.arming import MOST_FAILED_RUNS
from fonn.watch.copies import FailedRun, Started

_LONGEST_DETAIL = 80


def as_planned(words: Sequence[str], planned: Sequence[PipedRun]) -> PipedRun | None:
    """None for a use of the program that the command does not show. Any filter may have been behind it."""
    fitting = [piped for piped in planned if piped.may_have_become(words)]
    return max(fitting, key=lambda piped: piped.words == words, default=None)


def name_of(run: FailedRun, name: str, planned: Sequence[PipedRun], command: str) -> str:
    """With what tells it from the call's other runs of that name, such as `pytest (piped run 1 of 2, in api)`."""
    namesakes = [other for other in run.roll if (piped := as_planned(other.words, planned)) and piped.name == name]
    if len(namesakes) < 2 or run.started is None or run.started not in namesakes:
        return name
    # After so many failures, further runs were not watched.
    total = f" of {len(namesakes)}" if run.roll[-1].number < MOST_FAILED_RUNS else ""
    details = [_own_arguments(run.started, namesakes, command), _own_folder(run.started, namesakes)]
    shown = [detail for detail in details if 0 < len(detail) <= _LONGEST_DETAIL and detail.isprintable()]
    ordinal = f"piped run {namesakes.index(run.started) + 1}{total}"
    return f"{name} ({', '.join([ordinal, *shown])})"


def _own_arguments(run: Started, namesakes: Sequence[Started], command: str) -> str:
    """A variable may hold a secret, so a word must be in the command or be a file's name."""
    shared = set(run.words).intersection(*(other.words for other in namesakes))
    own = [word for word in run.words if word not in shared]
    known = [word for word in own if word in command or os.path.lexists(os.path.join(run.folder, word))]
    return f"with {shell_words(known)}" if known else ""


def _own_folder(run: Started, namesakes: Sequence[Started]) -> str:
    folders = {other.folder for other in namesakes}
    if len(folders) == 1:
        return ""
    common = os.path.commonpath(folders)
    name = os.path.basename(common) if run.folder == common else os.path.relpath(run.folder, common)
    return f"in {shell_words([name])}"
