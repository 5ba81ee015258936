"""Files and folders, their owners and their locks. Opening one that someone else has put in place raises `OSError`."""

from __future__ import annotations

import errno
import os
import stat
import sys
from io import BufferedReader, BufferedWriter

from fonn.system import WINDOWS


def open_regular(path: str, follow_links: bool = True) -> BufferedReader:
    """Open a regular file. A named pipe is refused without waiting for its writer."""
    file = open(path, "rb", opener=_without_waiting if follow_links else _without_following)  # noqa: SIM115
    if not stat.S_ISREG(os.fstat(file.fileno()).st_mode):
        file.close()
        raise OSError(errno.EINVAL, "Not a regular file", path)
    return file


def open_own(path: str) -> BufferedReader:
    """Open a regular file that is the user's own, and not through a symbolic link."""
    file = open_regular(path, follow_links=False)
    if not is_own(os.fstat(file.fileno())):
        file.close()
        raise PermissionError(errno.EACCES, "It belongs to another user", path)
    return file


def create_private(path: str) -> BufferedWriter:
    """Create or empty a file for the user alone, and not through a symbolic link."""
    return open(path, "wb", opener=_without_following)


def open_for_appending(path: str) -> int:
    """A private file's descriptor. Each write lands whole at its end, whoever else is writing. Close it soon."""
    descriptor = _without_following(path, os.O_WRONLY | os.O_CREAT | os.O_APPEND)
    if sys.platform == "win32":
        import ctypes
        import msvcrt

        # There O_APPEND seeks and then writes, so writers take turns: each locks a byte until it closes the file.
        # The byte is far past the end, because a locked one cannot be read.
        class Overlapped(ctypes.Structure):
            _fields_ = (("internal", ctypes.c_void_p * 2), ("offset", ctypes.c_uint64), ("event", ctypes.c_void_p))

        handle, exclusive = ctypes.c_void_p(msvcrt.get_osfhandle(descriptor)), 2
        ctypes.WinDLL("kernel32").LockFileEx(handle, exclusive, 0, 1, 0, ctypes.byref(Overlapped(offset=2**40)))
    return descriptor


def make_private_folder(folder: str) -> None:
    """Create a folder, and any missing above it, for the user alone."""
    if not os.path.isdir(folder):
        parent = os.path.dirname(folder)
        if parent != folder:  # A drive that does not exist is its own parent.
            make_private_folder(parent)
        try:
            os.mkdir(folder, 0o700)
        except FileExistsError:
            if not os.path.isdir(folder):
                raise


def names_in(folder: str) -> list[str]:
    """In order. A folder that cannot be listed has none."""
    try:
        return sorted(os.listdir(folder))
    except (OSError, ValueError):
        return []


def discard(path: str, changed_before: float = float("inf")) -> None:
    """Remove a file, unless that is not allowed or a parallel hook came first."""
    try:
        if os.lstat(path).st_mtime < changed_before:
            os.unlink(path)
    except OSError:
        return


def is_own(status: os.stat_result) -> bool:
    """Windows reports no owner. There, the user's profile keeps others out."""
    return WINDOWS or status.st_uid == os.geteuid()


def others_may_read(status: os.stat_result) -> bool:
    """On Windows the mode says nothing of that."""
    return not WINDOWS and bool(status.st_mode & 0o077)


def copy_permissions(original: os.stat_result, descriptor: int) -> None:
    """Give a new file the owner and mode of the one that it will replace. On Windows it inherits its folder's."""
    if WINDOWS:
        return
    try:  # noqa: SIM105 (`contextlib` is slow to import)
        os.fchown(descriptor, original.st_uid, original.st_gid)
    except PermissionError:
        pass
    os.fchmod(descriptor, stat.S_IMODE(original.st_mode))


def lock_folder(folder: str) -> int:
    """Wait for a folder's lock, and return the descriptor that holds it until it is closed."""
    if sys.platform == "win32":
        import msvcrt

        descriptor = os.open(os.path.join(folder, "lock"), os.O_RDWR | os.O_CREAT)
    else:
        import fcntl

        descriptor = os.open(folder, os.O_RDONLY)
    try:
        if sys.platform == "win32":
            msvcrt.locking(descriptor, msvcrt.LK_LOCK, 1)
        else:
            fcntl.flock(descriptor, fcntl.LOCK_EX)
    except BaseException:
        os.close(descriptor)
        raise
    return descriptor


def _without_waiting(path: str, flags: int) -> int:
    if sys.platform == "win32":
        flags |= os.O_BINARY
    else:
        flags |= os.O_NONBLOCK
    return os.open(path, flags, 0o600)


def _without_following(path: str, flags: int) -> int:
    if not WINDOWS:
        flags |= os.O_NOFOLLOW
    elif os.path.islink(path):
        raise OSError(errno.ELOOP, "It is a symbolic link", path)
    return _without_waiting(path, flags)
