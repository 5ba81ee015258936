"""Private files that a hook leaves for a later reader, in a folder that holds nothing else."""

from __future__ import annotations

import os
import time

from fonn.system import files


def write(path: str, text: str, kept_seconds: int) -> None:
    """Write the file, and remove those beside it that are older than `kept_seconds`."""
    folder = os.path.dirname(path)
    files.make_private_folder(folder)
    for name in files.names_in(folder):
        files.discard(os.path.join(folder, name), changed_before=time.time() - kept_seconds)
    with files.create_private(path) as file:
        file.write(text.encode("utf-8", "replace"))
