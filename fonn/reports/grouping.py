"""The project and the format that a report files an output under."""

from __future__ import annotations

import os
from collections.abc import Sequence
from functools import lru_cache

UNKNOWN = "(unknown)"


@lru_cache(maxsize=4_096)
def project_of(folder: str) -> str:
    """The repository that holds `folder`, or the folder itself. A repository of dotfiles at HOME is not a project."""
    home = os.path.expanduser("~")
    candidate = folder
    while os.path.isabs(candidate) and candidate not in (home, os.path.dirname(candidate)):
        if os.path.exists(os.path.join(candidate, ".git")):
            return candidate
        candidate = os.path.dirname(candidate)
    return folder or UNKNOWN


def short_path(path: str, width: int = 48) -> str:
    home = os.path.expanduser("~")
    if path == home or path.startswith(home + os.sep):
        path = "~" + path.removeprefix(home)
    return path if len(path) <= width else "…" + path[1 - width :]


def format_of(adapters: Sequence[str]) -> str:
    """The adapter that hid the most. Outputs that were cut stand apart, as they are fetched for another reason."""
    if not adapters:
        return UNKNOWN
    if "budget" in adapters[1:]:
        return f"{adapters[0]}+budget"
    return adapters[0]
