"""The files outside the archive that hold commands or output, and their removal."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator

from fonn import errorlog, paths
from fonn.store import connection
from fonn.system import files

# In the data folder: hosts' notes of the commands that are running, of logs and of why fonn stood back,
# and runs' copies.
_NOTES = ("armed", "logs", "running", "stood-back", "watched")


def expire(cutoff: float) -> None:
    """Remove what was last written before `cutoff`, as far as that is allowed."""
    for path in _all():
        files.discard(path, changed_before=cutoff)
    errorlog.expire(cutoff)


def forget(ids: Iterable[str]) -> None:
    """Remove the copies of these outputs. Raises `OSError`."""
    names = set(map(handover_name, ids))
    remove(path for path in _handed_over() if os.path.basename(path) in names)


def forget_all() -> None:
    """Raises `OSError`."""
    remove([*_all(), *_files_in(paths.spool_dir()), *_files_in(paths.data_dir(), os.path.basename(paths.error_log()))])


def handover_name(output_id: str) -> str:
    """Of the file through which Gemini CLI reads an output's shorter text."""
    return f"output-{output_id}.txt"


def _all() -> Iterator[str]:
    yield from _files_in(paths.data_dir(), os.path.basename(paths.archive_file()) + connection.DAMAGED)
    for name in _NOTES:
        yield from _files_in(os.path.join(paths.data_dir(), name))
    yield from _handed_over()


def _handed_over() -> Iterator[str]:
    projects = os.path.join(paths.gemini_folder(), "tmp")
    for project in files.names_in(projects):
        yield from _files_in(os.path.join(projects, project, "fonn"), "output-")


def _files_in(folder: str, prefix: str = "") -> list[str]:
    """Codex's sandbox keeps mount points such as `.git` in the spool."""
    names = [name for name in files.names_in(folder) if name.startswith(prefix) and not name.startswith(".")]
    found = [os.path.join(folder, name) for name in names]
    return [path for path in found if os.path.islink(path) or not os.path.isdir(path)]


def remove(unwanted: Iterable[str]) -> None:
    """Raises `OSError`."""
    for path in unwanted:
        try:
            os.remove(path)
        except FileNotFoundError:
            continue
