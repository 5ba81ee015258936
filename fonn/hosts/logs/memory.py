"""The private notes of which files are logs: one for each session and file name, so that a shim can look for it."""

from __future__ import annotations

import json
import os
import zlib

from fonn import paths
from fonn.hosts.shared import scratch
from fonn.hosts.shared.agent_files import changed_at, files_in
from fonn.nested import parsed
from fonn.system import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

FINISHED, GROWING, AWAITED = "finished", "growing", "awaited"
MOST_NAMES = 200
_MOST_OF_ONE_NAME = 8
_KEPT_SECONDS = 7 * 86_400
_SAMPLE = 4_096


class Log:
    """A file as it was last seen. An awaited one was not yet written: any file there is from before the run."""

    def __init__(self, command: str, state: str, inode: int = 0, changed: int = 0, size: int = 0, crc: int = 0) -> None:
        self.command = command
        self.state = state
        self.inode = inode
        self.changed = changed
        self.size = size
        self.crc = crc

    def is_start_of(self, path: str) -> bool:
        """Whether the file is still this one, with at most more added."""
        now = seen(path, self.command, self.state, self.size)
        if self.state == AWAITED:
            return now is not None and now.changed != self.changed and self.inode in (0, now.inode)
        return now is not None and (now.inode, now.size, now.crc) == (self.inode, self.size, self.crc)


def seen(path: str, command: str, state: str, up_to: int | None = None) -> Log | None:
    """None unless it is a regular file."""
    try:
        # Opening a named pipe would wake its writer.
        if not os.path.isfile(path):
            return None
        with files.open_regular(path) as file:
            status = os.fstat(file.fileno())
            size = status.st_size if up_to is None else min(up_to, status.st_size)
            start = file.read(min(size, _SAMPLE))
            file.seek(size - len(start))
            checksum = zlib.crc32(start + file.read(len(start)))
    except OSError:
        return None
    return Log(command, state, status.st_ino, status.st_mtime_ns, size, checksum)


class Memory:
    def __init__(self, session: str) -> None:
        self._session = session

    def has_name_of(self, path: str) -> bool:
        return os.path.exists(self._note(path))

    def get(self, path: str) -> Log | None:
        try:
            return Log(**self._by_path(path)[os.path.realpath(path)])
        except (KeyError, TypeError):
            return None

    def put(self, path: str, log: Log) -> None:
        """Raises `OSError`."""
        by_path = self._others(path) | {os.path.realpath(path): vars(log)}
        self._write(path, dict(list(by_path.items())[-_MOST_OF_ONE_NAME:]))
        notes = files_in(paths.logs_dir())
        for note in sorted(notes, key=changed_at)[:-MOST_NAMES]:
            files.discard(note)

    def forget(self, path: str) -> None:
        """Raises `OSError`."""
        if others := self._others(path):
            self._write(path, others)
        else:
            files.discard(self._note(path))

    def _others(self, path: str) -> dict[str, Any]:
        real = os.path.realpath(path)
        return {other: fields for other, fields in self._by_path(path).items() if other != real}

    def _by_path(self, path: str) -> dict[str, Any]:
        try:
            with files.open_own(self._note(path)) as file:
                found = parsed(file.read())
        except OSError:
            return {}
        return found if isinstance(found, dict) else {}

    def _write(self, path: str, by_path: object) -> None:
        scratch.write(self._note(path), json.dumps(by_path), _KEPT_SECONDS)

    def _note(self, path: str) -> str:
        return paths.log_note(self._session, os.path.basename(path))
