"""Observing an output that the agent has already cut, from the file that holds all of it if there is one."""

from __future__ import annotations

import os

from fonn.engine import render
from fonn.engine.observation import Observation
from fonn.hosts.shared.saved_file import read_saved
from fonn.store.record import to_bytes
from fonn.system import WINDOWS


def saved_output(path: str, folder: str, name_pattern: str, *parts: str) -> str | None:
    """The saved file's text, if it is trusted and holds every part of the output that the agent showed.

    The parts tell this command's file from an earlier one's, from one that is short, and from one that another
    plugin has masked secrets in.
    """
    text = read_saved(path, folder, name_pattern)
    if text is None:
        return None
    as_shown = to_bytes(text).decode("utf-8", "replace")
    return text if all(part.strip() in as_shown for part in parts) else None


def widen(observation: Observation, whole_text: str | None, limit: int) -> None:
    """Put the whole output in the place of the cut one, or else note that only a fragment exists."""
    if whole_text is None:
        observation.whole = False
        return
    # The agent may have cut a text that is under the limit, for its lines or its bytes.
    observation.budget = min(limit, render.size(whole_text) - 1)
    observation.text = whole_text


def temporary_folder() -> str:
    """As Node's `os.tmpdir()`."""
    names = ("TEMP", "TMP") if WINDOWS else ("TMPDIR", "TMP", "TEMP")
    return next(filter(None, map(os.environ.get, names)), "/tmp")
