"""What Codex's payloads leave out, and its transcript holds: a command's exit code, and the approval policy."""

from __future__ import annotations

import json
import mmap
import os
import time
from collections.abc import Iterator

from fonn.nested import at, parsed
from fonn.system import files

# Codex writes the transcript in the background, so on a busy machine the row may come after the hook has started.
_PAUSES = (0.02, 0.08, 0.2)


def finished_command(path: str, call: str) -> object:
    """The item that records the end of this call, or None."""
    if not call or not os.path.isfile(path):
        return None
    for pause in (0, *_PAUSES):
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
        with files.open_own(path) as file:
            data = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    except (OSError, ValueError):
        return
    with data:
        start = len(data)
        while (found := data.rfind(text.encode(), 0, start)) >= 0:
            start, end = data.rfind(b"\n", 0, found) + 1, data.find(b"\n", found)
            yield parsed(data[start : end if end >= 0 else len(data)])
