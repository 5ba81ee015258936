"""Opening files that someone else may have put in place. Every function raises `OSError` when it refuses."""

from __future__ import annotations

import errno
import os
import stat
from io import BufferedReader, BufferedWriter

from fonn.system import WINDOWS


def open_regular(path: str) -> BufferedReader:
    """Open a regular file, or a link to one. A named pipe is refused without waiting for its writer."""
    return _regular(open(path, "rb", opener=_without_waiting))


def open_own(path: str) -> BufferedReader:
    """Open a regular file that is the user's own, and not through a symbolic link."""
    file = _regular(open(path, "rb", opener=_without_following))  # noqa: SIM115
    if not is_own(os.fstat(file.fileno())):
        file.close()
        raise PermissionError(errno.EACCES, "It belongs to another user", path)
    return file


def create_private(path: str) -> BufferedWriter:
    """Create or empty a file for the user alone, and not through a symbolic link."""
    return open(path, "wb", opener=_without_following)


def is_own(status: os.stat_result) -> bool:
    """Windows reports no owner. There, the user's profile keeps others out."""
    return WINDOWS or status.st_uid == os.geteuid()


def _regular(file: BufferedReader) -> BufferedReader:
    if not stat.S_ISREG(os.fstat(file.fileno()).st_mode):
        file.close()
        raise OSError(errno.EINVAL, "Not a regular file", file.name)
    return file


def _without_waiting(path: str, flags: int) -> int:
    if not WINDOWS:
        flags |= os.O_NONBLOCK
    return os.open(path, flags, 0o600)


def _without_following(path: str, flags: int) -> int:
    if not WINDOWS:
        flags |= os.O_NOFOLLOW
    elif os.path.islink(path):
        raise OSError(errno.ELOOP, "It is a symbolic link", path)
    return _without_waiting(path, flags)
