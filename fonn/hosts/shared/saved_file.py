"""Reading the file in which an agent saved an output that it cut. A command can print any path, so few are trusted."""

from __future__ import annotations

import os
import re

from fonn import errorlog, limits
from fonn.store.record import to_text
from fonn.system import files


def read_saved(path: str, folder: str, name_pattern: str, links: int = 1) -> str | None:
    """The file's text, if it is the user's own regular file, directly in `folder` and named as the agent names them.

    A second hard link could be to any file, so `links` allows one only where the path is the agent's own word.
    """
    parent, name = os.path.split(path)
    try:
        in_place = os.path.isabs(path) and os.path.realpath(parent) == os.path.realpath(folder)
        if not in_place or not re.fullmatch(name_pattern, name):
            return None
        with files.open_own(path) as file:
            status = os.fstat(file.fileno())
            if status.st_nlink > links:
                return None
            if status.st_size > limits.MAX_INPUT:
                errorlog.record("hook", f"stepped aside: {limits.OVER_THE_LIMIT} {limits.MAX_INPUT:,} bytes")
                return None
            return to_text(file.read(status.st_size))
    except (OSError, ValueError):
        return None
