"""The files outside the archive that hold commands or output, and their removal."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress

from fonn import errorlog, paths
from fonn.store import connection

# In the data folder: hosts' notes of the commands that are running, and of why fonn stood back.
_NOTES = ("armed", "running", "stood-back")


def expire(cutoff: float) -> None:
    """Remove what was last written before `cutoff`, as far as that is allowed."""
    for path in _all():
        with suppress(OSError):
            if os.lstat(path).st_mtime < cutoff:
                os.remove(path)
    errorlog.expire(cutoff)


def forget(ids: Iterable[str]) -> None:
    """Remove the copies of these outputs. Raises `OSError`."""
    names = set(map(handover_name, ids))
    _remove(path for path in _handed_over() if os.path.basename(path) in names)


def forget_all() -> None:
    """Raises `OSError`."""
    _remove([*_all(), *_files_in(paths.spool_dir()), *_files_in(paths.data_dir(), os.path.basename(paths.error_log()))])


def handover_name(output_id: str) -> str:
    """Of the file through which Gemini CLI reads an output's shorter text."""
    return f"output-{output_id}.txt"


def _all() -> Iterator[str]:
    yield from _files_in(paths.data_dir(), os.path.basename(paths.archive_file()) + connection.DAMAGED)
    for name in _NOTES:
        yield from _files_in(os.path.join(paths.data_dir(), name))
    yield from _handed_over()


def _handed_over() -> Iterator[str]:
    for project in _entries(os.path.join(paths.gemini_folder(), "tmp")):
        yield from _files_in(os.path.join(project.path, "fonn"), "output-")


def _files_in(folder: str, prefix: str = "") -> list[str]:
    """Codex's sandbox keeps mount points such as `.git` in the spool."""
    found = (entry for entry in _entries(folder) if entry.name.startswith(prefix) and not entry.name.startswith("."))
    return [entry.path for entry in found if not entry.is_dir(follow_symlinks=False)]


def _entries(folder: str) -> list[os.DirEntry[str]]:
    try:
        return list(os.scandir(folder))
    except OSError:
        return []


def _remove(files: Iterable[str]) -> None:
    for path in files:
        with suppress(FileNotFoundError):
            os.remove(path)
