"""The commands of Copilot's shells that are still running: `read_bash` later gives the output, but not the command."""

from __future__ import annotations

import os
import zlib

from fonn import paths
from fonn.hosts.shared import agent_files, scratch
from fonn.system import files

_KEPT_SECONDS = 24 * 3600


def remember(session: str, shell_id: str, command: str) -> None:
    scratch.write(_path(session, shell_id), command, _KEPT_SECONDS)


def take(session: str, shell_id: str) -> str:
    """The shell's command, if it is known. It is forgotten, because a later command may get the same id."""
    path = _path(session, shell_id)
    if command := agent_files.text_of(path):
        files.discard(path)
    return command


def _path(session: str, shell_id: str) -> str:
    # The model chooses shell ids, so they may hold anything and have any length.
    name = "-".join(f"{zlib.crc32(part.encode('utf-8', 'replace')):08x}" for part in (session, shell_id))
    return os.path.join(paths.data_dir(), "running", name)
