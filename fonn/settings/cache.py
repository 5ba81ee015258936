"""The checked contents of `config.toml`, kept for the next hook: importing a TOML parser is a third of its time."""

from __future__ import annotations

import json
import os

from fonn import __version__, paths
from fonn.settings import Rule
from fonn.store.folders import make_private_folder


def parse_file(path: str, data: bytes) -> dict[str, object]:
    """The cache holds the very bytes that it was made from, so no edit goes unseen."""
    source, cache = f"{__version__} {data.hex()}", os.path.join(paths.data_dir(), "config.cache")
    try:
        with open(cache, "rb") as file:
            cached_source, values, rules = json.loads(file.read())
        if cached_source == source:
            plain = {name: tuple(value) if isinstance(value, list) else value for name, value in values.items()}
            return plain | {"rules": tuple(Rule(**rule) for rule in rules)}
    except (OSError, ValueError, TypeError, AttributeError):
        pass
    from fonn.settings import parser as settings_parser

    parsed = settings_parser.parse_file(path, data)
    _store(cache, source, parsed)
    return parsed


def _store(cache: str, source: str, values: dict[str, object]) -> None:
    """A cache that is half written does not parse, and is made again."""
    plain = {name: value for name, value in values.items() if name != "rules"}
    try:
        make_private_folder(os.path.dirname(cache))
        with open(os.open(cache, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "wb") as file:
            file.write(json.dumps([source, plain, values.get("rules", ())], default=vars).encode())
    except OSError:
        return
