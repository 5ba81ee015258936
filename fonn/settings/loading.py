"""The settings in force: flags first, then `FONN_*` variables, then `config.toml`."""

from __future__ import annotations

import os

from fonn import paths
from fonn.settings import NAMES, Settings, SettingsError

# A project can set an agent's variables, and must not vouch for a hook.
_ONLY_IN_THE_FILE = ("rules", "formats", "harmless_hooks")


def load_settings(**flags: object) -> Settings:
    """The settings in force. Flags that are None were not given."""
    return _load(cached=False).replace(**{name: value for name, value in flags.items() if value is not None})


def load_settings_for_hook() -> Settings:
    """The same, but quicker, by way of a cache that it may write."""
    return _load(cached=True)


def _load(cached: bool) -> Settings:
    values = _from_file(paths.config_file(), cached)
    for name in NAMES:
        if name not in _ONLY_IN_THE_FILE and (text := os.environ.get(f"FONN_{name.upper()}")):
            from fonn.settings.parser import parse_variable

            values[name] = parse_variable(name, text, Settings(**values).formats)
    return Settings(**values)


def _from_file(path: str, cached: bool) -> dict[str, object]:
    try:
        with open(path, "rb") as file:
            data = file.read()
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except OSError as error:
        raise SettingsError(f"{path} cannot be read: {error.strerror}") from None
    if cached:
        from fonn.settings import cache

        return cache.parse_file(path, data)
    from fonn.settings import parser

    return parser.parse_file(path, data)
