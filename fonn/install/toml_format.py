"""TOML, through tomlkit, which keeps comments and layout."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Sequence
from functools import reduce
from operator import getitem
from typing import Any

import tomlkit


def parse(text: str) -> object:
    return tomllib.loads(text)


def add(text: str, keys: Sequence[str], key: str | None, value: object) -> str:
    document: Any = tomlkit.parse(text)
    container = reduce(getitem, keys, document)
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
    document: Any = tomlkit.parse(text)
    del reduce(getitem, keys[:-1], document)[keys[-1]]
    return tomlkit.dumps(document)
