"""The checked contents of a settings file, kept for the next hook: importing a TOML parser is a third of its time."""

from __future__ import annotations

import json
import os

from fonn import __version__, paths
from fonn.settings import Rule
from fonn.system import files


def parse_file(
    path: str, data: bytes, only: tuple[str, ...] = (), cache_name: str = "config.cache"
) -> dict[str, object]:
    """The cache holds the very bytes that it was made from, so no edit goes unseen."""
    source, cache = f"{__version__} {data.hex()}", os.path.join(paths.data_dir(), cache_name)
    try:
        with open(cache, "rb") as file:
            cached_source, values = json.loads(file.read())
        if cached_source == source:
            values["rules"] = [Rule(**rule) for rule in values.get("rules", ())]
            return {name: tuple(value) if isinstance(value, list) else value for name, value in values.items()}
    except (OSError, ValueError, TypeError, AttributeError):
        pass
    from fonn.settings import parser

    parsed = parser.parse_file(path, data, only)
    _store(cache, source, parsed)
    return parsed


def _store(cache: str, source: str, values: dict[str, object]) -> None:
    """A cache that is half written does not parse, and is made again."""
    try:
        files.make_private_folder(os.path.dirname(cache))
        with files.create_private(cache) as file:
            file.write(json.dumps([source, values], default=vars).encode())
    except OSError:
        return
