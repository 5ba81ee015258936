"""What Codex's payloads leave out, and its transcript holds: a command's exit code, and the approval policy."""

from __future__ import annotations

import json
import mmap
import os
import stat
import time
from collections.abc import Iterator

from fonn.nested import at

# Codex writes the transcript in the background, so on a busy machine the row may come after the hook has started.
_PAUSES = (0.02, 0.08, 0.2)


def finished_command(path: str, call: str) -> object:
    """The item that records the end of this call, or None."""
    for pause in (0, *_PAUSES) if call and os.path.isfile(path) else ():
        time.sleep(pause)
        for row in _rows_with(path, json.dumps(call)):
            item = at(row, "payload", "item")
            if at(row, "payload", "type") == "item_completed" and at(item, "id") == call:
                return item
    return None


def turn_context(path: str) -> object:
    """The settings of the latest turn, or None."""
    rows = (row for row in _rows_with(path, '"turn_context"') if at(row, "type") == "turn_context")
    return at(next(rows, None), "payload")


def _rows_with(path: str, text: str) -> Iterator[object]:
    """The rows that hold `text`, last first, if the file is the user's own. A transcript can be very long."""
    try:
        with open(os.open(path, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK), "rb") as file:
            status = os.fstat(file.fileno())
            if not stat.S_ISREG(status.st_mode) or status.st_uid != os.geteuid():
                return
            data = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    except (OSError, ValueError):
        return
    with data:
        start = len(data)
        while (found := data.rfind(text.encode(), 0, start)) >= 0:
            start, end = data.rfind(b"\n", 0, found) + 1, data.find(b"\n", found)
            try:
                yield json.loads(data[start : end if end >= 0 else len(data)])
            except (ValueError, RecursionError):
                continue
