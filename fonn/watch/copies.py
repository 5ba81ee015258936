"""What failed runs leave in a folder of copies, and its removal. A sandboxed command may write there too.

`CALL.N` holds these, each with a NUL after it: `ended` or `closed`, the output's size or -1, the number of the run's
words, and the words. The output follows. Once the run is over, the empty `CALL.N.STATUS.failed` stands beside it.
"""

from __future__ import annotations

import os
import re
import stat
import time

from fonn import limits, paths
from fonn.store.record import to_text
from fonn.system import files

# A call may go on for this long after one of its runs.
STALE_SECONDS = 15 * 60
_NAME = r"([^.]+)\.(\d{1,3})(?:\.(\d{1,3})\.failed)?"


class FailedRun:
    def __init__(self, words: list[str], status: int, output: str | None, was_cut_off: bool) -> None:
        self.words = words
        """As the shell expanded them."""
        self.status = status
        self.output = output
        """None if it was not wanted, or there was no room for it."""
        self.was_cut_off = was_cut_off
        """The filter closed the pipe while the run could still write to it."""


def own_folder() -> str:
    """For an agent whose shell can write anywhere."""
    return os.path.join(paths.data_dir(), "watched")


def calls(folder: str, since: float = 0) -> list[str]:
    """Those with a run that has failed since that time."""
    marks = (name for name in _names(folder) if name[3] and _changed_at(os.path.join(folder, name[0])) >= since)
    return sorted({name[1] for name in marks})


def take(folder: str, call: str) -> list[FailedRun]:
    """The call's failed runs, in order. All that it left is removed."""
    marks = sorted((int(name[2]), int(name[3])) for name in _names(folder) if name[1] == call and name[3])
    runs = [_read(os.path.join(folder, f"{call}.{number}"), status) for number, status in marks]
    remove(folder, call)
    return [run for run in runs if run]


def remove(folder: str, call: str) -> None:
    for name in _names(folder):
        if name[1] == call:
            files.discard(os.path.join(folder, name[0]))


def remove_older(folder: str, seconds: float = STALE_SECONDS) -> None:
    """Nobody takes what a background job or an interrupted call has left."""
    for name in _names(folder):
        files.discard(os.path.join(folder, name[0]), changed_before=time.time() - seconds)


def _names(folder: str) -> list[re.Match[str]]:
    try:
        status = os.lstat(folder)
    except OSError:
        return []
    if not stat.S_ISDIR(status.st_mode) or not files.is_own(status):
        return []
    return [found for name in files.names_in(folder) if (found := re.fullmatch(_NAME, name))]


def _changed_at(path: str) -> float:
    try:
        return os.lstat(path).st_mtime
    except OSError:
        return -1


def _read(path: str, status: int) -> FailedRun | None:
    try:
        with files.open_own(path) as file:
            data = file.read(limits.MAX_INPUT) if os.fstat(file.fileno()).st_nlink == 1 else b""
        ending, size, count, rest = data.split(b"\0", 3)
        *words, output = rest.split(b"\0", int(count))
        # A write can fail halfway.
        text = to_text(output) if len(output) == int(size) else None
    except (OSError, ValueError, OverflowError):
        return None
    return FailedRun(list(map(to_text, words)), status, text, ending == b"closed") if words else None
