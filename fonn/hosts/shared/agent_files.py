"""Looking into an agent's own settings from a hook, which cannot afford to parse them all."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterator

from fonn.nested import Json, parsed
from fonn.system import files

_MAX_BYTES = 4_000_000


def text_of(path: str) -> str:
    """The file's text, or the empty string if it cannot be read."""
    try:
        with files.open_regular(path) as file:
            data = file.read(_MAX_BYTES)
        return data.decode(json.detect_encoding(data), "replace")
    except (OSError, ValueError):
        return ""


def settings_naming(path: str, *keys: str) -> Json:
    """A JSON file's data, if it is valid and has one of these keys. It may hold comments and trailing commas."""
    text = text_of(path)
    if not any(f'"{key}"' in text for key in keys):
        return {}
    data = parsed(text) or parsed(_without_extras(text))
    return data if isinstance(data, dict) else {}


def _without_extras(text: str) -> str:
    for extra in (r"//[^\n]*|/\*.*?\*/", r",(?=\s*[}\]])"):
        text = re.sub(rf'("(?:[^"\\]|\\.)*")|{extra}', r"\1", text, flags=re.DOTALL)
    return text


def files_in(folder: str, extension: str = "") -> list[str]:
    return [os.path.join(folder, name) for name in files.names_in(folder) if name.endswith(extension)]


def changed_at(path: str | os.PathLike[str]) -> float:
    try:
        return os.path.getmtime(path)
    except OSError:
        return 0


def folders_up_from(folder: str) -> Iterator[str]:
    """The folder and each one above it."""
    yield folder
    while (parent := os.path.dirname(folder)) != folder:
        yield (folder := parent)


def in_the_main_checkout(folder: str) -> str:
    """In a linked worktree, an agent may take hooks from the same place in the repository's main checkout."""
    if not os.path.isabs(folder):
        return folder
    for top in folders_up_from(folder):
        if link := text_of(os.path.join(top, ".git")).removeprefix("gitdir:").strip():
            # The link is to `.git/worktrees/NAME`.
            return os.path.normpath(os.path.join(top, link, "../../..", os.path.relpath(folder, top)))
    return folder
