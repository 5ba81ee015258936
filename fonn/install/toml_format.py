"""TOML, through tomlkit, which keeps comments and layout."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Sequence
from typing import Any

import tomlkit


def parse(text: str) -> object:
    return tomllib.loads(text)


def add(text: str, keys: Sequence[str], key: str | None, value: object) -> str:
    document = tomlkit.parse(text)
    container = _find(document, keys)
    if key is None:
        container.append(value)
    else:
        container[key] = value
    return tomlkit.dumps(document)


def remove(text: str, keys: Sequence[str | int]) -> str:
    # Deleting an emptied table from the document would take the comments below its header too.
    without_header, found = re.subn(rf"(?m)^(?:\r?\n)?\[{re.escape('.'.join(map(str, keys)))}\]\r?\n", "", text)
    if found == 1:
        return without_header
    document = tomlkit.parse(text)
    del _find(document, keys[:-1])[keys[-1]]
    return tomlkit.dumps(document)


def _find(node: Any, keys: Sequence[str | int]) -> Any:
    for key in keys:
        node = node[key]
    return node
