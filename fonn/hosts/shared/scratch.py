"""Private files that a hook leaves for a later reader, in a folder that holds nothing else."""

from __future__ import annotations

import os
import time

from fonn.hosts.shared.agent_files import files_in
from fonn.store.folders import make_private_folder
from fonn.system import files


def write(path: str, text: str, kept_seconds: int) -> None:
    """Write the file, and remove those beside it that are older than `kept_seconds`."""
    folder = os.path.dirname(path)
    make_private_folder(folder)
    for other in files_in(folder, ""):
        remove(other, changed_before=time.time() - kept_seconds)
    with files.create_private(path) as file:
        file.write(text.encode("utf-8", "replace"))


def remove(path: str, changed_before: float = float("inf")) -> None:
    try:
        if os.lstat(path).st_mtime < changed_before:
            os.unlink(path)
    except OSError:  # A parallel hook came first.
        return
