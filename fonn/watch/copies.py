"""What failed runs leave in a folder of copies, and its removal. A sandboxed command may write there too.

`CALL.N` holds these, each with a NUL after it: `ended` or `closed`, the output's size or -1, the number of the run's
words, and the words. The output follows. Once the run is over, the empty `CALL.N.STATUS.failed` stands beside it.

Where runs may share a name, each one adds itself to the roll, `CALL.0`: its N, its folder, the number of its words,
and the words. A run that passes leaves nothing else, and the next one takes its N.
"""

from __future__ import annotations

import os
import re
import stat
import time
from collections.abc import Iterable

from fonn import limits, paths
from fonn.store.record import to_text
from fonn.system import files

# A call may go on for this long after one of its runs.
STALE_SECONDS = 15 * 60
ROLL = 0
_NAME = r"([^.]+)\.(\d{1,3})(?:\.(\d{1,3})\.failed)?"


class Started:
    """A run on the roll."""

    def __init__(self, number: int, folder: str, words: list[str]) -> None:
        self.number = number
        self.folder = folder
        self.words = words


class FailedRun:
    def __init__(self, words: list[str], status: int, output: str | None, was_cut_off: bool) -> None:
        self.words = words
        """As the shell expanded them."""
        self.status = status
        self.output = output
        """None if it was not wanted, or there was no room for it."""
        self.was_cut_off = was_cut_off
        """The filter closed the pipe while the run could still write to it."""
        self.roll: list[Started] = []
        """All of the call's watched runs, if they may share a name."""
        self.started: Started | None = None
        """This one among them."""


def own_folder() -> str:
    """For an agent whose shell can write anywhere."""
    return os.path.join(paths.data_dir(), "watched")


def calls(folder: str, since: float = 0) -> list[str]:
    """Those with a run that has failed, or joined a roll, since that time."""
    marks = (name for name in _names(folder) if name[3] or int(name[2]) == ROLL)
    return sorted({name[1] for name in marks if changed_at(os.path.join(folder, name[0])) >= since})


def take(folder: str, call: str) -> list[FailedRun]:
    """The call's failed runs, in order. All that it left is removed."""
    marks = sorted((int(name[2]), int(name[3])) for name in _names(folder) if name[1] == call and name[3])
    roll = _read_roll(os.path.join(folder, f"{call}.{ROLL}")) if marks else []
    last_with = {started.number: started for started in roll}
    runs = []
    for number, status in marks:
        if run := _read(os.path.join(folder, f"{call}.{number}"), status):
            run.roll, run.started = roll, last_with.get(number)
            runs.append(run)
    remove(folder, call)
    return runs


def remove(folder: str, call: str) -> None:
    for name in _names(folder):
        if name[1] == call:
            files.discard(os.path.join(folder, name[0]))


def remove_older(folder: str, seconds: float = STALE_SECONDS) -> None:
    sweep((os.path.join(folder, name[0]) for name in _names(folder)), seconds)


def sweep(copies: Iterable[str], seconds: float) -> None:
    """Nobody takes what a background job or an interrupted call has left."""
    for path in copies:
        files.discard(path, changed_before=time.time() - seconds)


def read_safely(path: str, longest: int = limits.MAX_INPUT) -> bytes:
    """Nothing if it is longer, or a link of either kind."""
    try:
        with files.open_own(path) as file:
            status = os.fstat(file.fileno())
            return file.read(status.st_size) if status.st_nlink == 1 and status.st_size <= longest else b""
    except OSError:
        return b""


def _names(folder: str) -> list[re.Match[str]]:
    try:
        status = os.lstat(folder)
    except OSError:
        return []
    if not stat.S_ISDIR(status.st_mode) or not files.is_own(status):
        return []
    return [found for name in files.names_in(folder) if (found := re.fullmatch(_NAME, name))]


def changed_at(path: str) -> float:
    try:
        return os.lstat(path).st_mtime
    except OSError:
        return -1


def _read(path: str, status: int) -> FailedRun | None:
    try:
        ending, size, count, rest = read_safely(path).split(b"\0", 3)
        *words, output = rest.split(b"\0", int(count))
        # A write can fail halfway.
        text = to_text(output) if len(output) == int(size) else None
    except (ValueError, OverflowError):
        return None
    return FailedRun(list(map(to_text, words)), status, text, ending == b"closed") if words else None


def _read_roll(path: str) -> list[Started]:
    fields = iter(to_text(read_safely(path)).split("\0")[:-1])
    roll = []
    try:
        for number in fields:
            folder, count = next(fields), int(next(fields))
            roll.append(Started(int(number), folder, [next(fields) for _ in range(count)]))
    except (StopIteration, ValueError):
        return []
    return roll if all(started.folder.startswith("/") for started in roll) else []
