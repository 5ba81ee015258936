"""Where Codex keeps its settings."""

from __future__ import annotations

import os

SYSTEM_FOLDER = "/etc/codex"


def home() -> str:
    return os.path.abspath(os.environ.get("CODEX_HOME") or os.path.expanduser("~/.codex"))


def layers(*folders: str) -> list[str]:
    """Every folder whose settings may apply to work in `folders`, the weakest first."""
    projects = []
    for folder in filter(os.path.isabs, folders):
        parts = os.path.normpath(folder).split(os.sep)
        projects += [os.sep.join((*parts[:depth], ".codex")) for depth in range(1, len(parts) + 1)]
    return list(dict.fromkeys((SYSTEM_FOLDER, home(), *projects)))


def names_in(folder: str) -> list[str]:
    """Raises `OSError` for a folder that is there and cannot be read."""
    try:
        return sorted(os.listdir(folder))
    except (FileNotFoundError, NotADirectoryError):
        return []


def text_of(path: str) -> str:
    """Raises `OSError` for a file that is there and cannot be read."""
    if not os.path.isfile(path):
        return ""
    with open(path, encoding="utf-8-sig", errors="replace") as file:
        return file.read()
