"""Changing fonn's own `config.toml`."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping
from pathlib import Path

from fonn import paths
from fonn.install import files
from fonn.install.documents import Document
from fonn.install.files import Change
from fonn.settings import Settings


def change(values: Mapping[str, object]) -> Change | None:
    """The change that stores these settings, if the file does not hold them already."""
    if not values:
        return None
    file = files.read(Path(paths.config_file()))
    document = Document(file.path, file.text or "")
    spellings = {key.lower().replace("-", "_"): key for key in document.data}
    for name, value in values.items():
        document.set((spellings.get(name, name),), list(value) if isinstance(value, tuple) else value)
    return None if document.text == file.text else Change(file, document.text)


def rewriting(in_force: Settings, host: str, wanted: bool) -> dict[str, object]:
    """The setting that turns rewriting on or off for one agent, or nothing if it is so already."""
    before = set(in_force.rewrite)
    after = before | {host} if wanted else before - {host}
    return {} if after == before else {"rewrite": tuple(sorted(after))}


def naming_as_harmless(in_force: Settings, names: Iterable[str]) -> str:
    """The line of `config.toml` that adds these hooks to the harmless ones."""
    return f"harmless_hooks = {json.dumps([*in_force.harmless_hooks, *names], ensure_ascii=False)}"
