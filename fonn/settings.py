"""Settings: flags first, then `FONN_*` variables, then `config.toml`."""

from __future__ import annotations

import os

from fonn import paths

MODES = ("off", "observe", "filter")
LEVELS = ("strict", "standard", "similar")
REWRITING_HOSTS = ("claude", "codex")


class SettingsError(Exception):
    """A setting cannot be used. The message says where it is and what is wrong."""


class Rule:
    """One of the user's `[[rules]]`."""

    def __init__(self, command: str, fold: str = "", label: str = "lines hidden by your rule", never: bool = False):
        self.command = command
        self.fold = fold
        self.label = label
        self.never = never


class Settings:
    mode: str = "filter"
    level: str = "standard"
    retention_days: float = 30
    max_archive_mb: float = 500
    trap: bool = True
    failure_budget: int = 10_000
    mcp: bool = False
    rewrite: tuple[str, ...] = ()
    disabled: tuple[str, ...] = ()
    rules: tuple[Rule, ...] = ()

    def __init__(self, **values: object) -> None:
        for name, value in values.items():
            setattr(self, name, value)

    def replace(self, **values: object) -> Settings:
        return Settings(**{**vars(self), **values})


NAMES = tuple(Settings.__annotations__)


def load(**flags: object) -> Settings:
    """The settings in force. Flags that are None were not given."""
    return _load(cached=False).replace(**{name: value for name, value in flags.items() if value is not None})


def load_for_hook() -> Settings:
    """The same, but quicker, by way of a cache that it may write."""
    return _load(cached=True)


def _load(cached: bool) -> Settings:
    values = _from_file(paths.config_file(), cached)
    for name in NAMES:
        if name != "rules" and (text := os.environ.get(f"FONN_{name.upper()}")):
            from fonn.settings_parser import parse_variable

            values[name] = parse_variable(name, text)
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
        from fonn.settings_cache import parse_file
    else:
        from fonn.settings_parser import parse_file
    return parse_file(path, data)
