"""A project's `.fonn.toml`. A cloned repository could hide text with it, so it counts only once the user trusts it."""

from __future__ import annotations

import json
import os

from fonn import paths
from fonn.settings import Settings, SettingsError
from fonn.system import files

FILE_NAME = ".fonn.toml"
MAX_BYTES = 256_000
_KEYS = ("rules", "formats", "disabled")


class ProjectFile:
    def __init__(self, path: str, data: bytes) -> None:
        self.path = path
        self.data = data

    @property
    def is_trusted(self) -> bool:
        """Trust is in these very bytes at this very place."""
        return _trusted().get(self.path) == self.data.hex()

    def why_ignored(self) -> str:
        """The empty string if it is trusted."""
        if self.is_trusted:
            return ""
        state = "has changed since you trusted it" if self.path in _trusted() else "is not trusted"
        return f"{self.path} {state}"

    def values(self, cached: bool = False) -> Settings:
        """Its rules and formats, and the adapters that it turns off. Raises `SettingsError`."""
        if cached:
            from fonn.settings import cache

            found = Settings(**cache.parse_file(self.path, self.data, _KEYS, "project.cache"))
        else:
            from fonn.settings import parser

            found = Settings(**parser.parse_file(self.path, self.data, _KEYS))
        for rule in found.rules:
            rule.source = self.path
        return found

    def trust(self) -> None:
        self.values()
        _store(_trusted() | {self.path: self.data.hex()})

    def distrust(self) -> None:
        _store({path: data for path, data in _trusted().items() if path != self.path})


def find(folder: str) -> ProjectFile | None:
    """The nearest one, in this folder or above it. Raises `SettingsError` if it cannot be read."""
    if not os.path.isabs(folder) or "\0" in folder:
        return None
    folder = os.path.realpath(folder)
    while not os.path.lexists(path := os.path.join(folder, FILE_NAME)):
        if os.path.dirname(folder) == folder:
            return None
        folder = os.path.dirname(folder)
    try:
        with files.open_regular(path) as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise SettingsError(f"{path} cannot be read: {error.strerror or error}") from None
    if len(data) > MAX_BYTES:
        raise SettingsError(f"{path} is over the limit of {MAX_BYTES:,} bytes")
    return ProjectFile(path, data)


def with_project(settings: Settings, folder: str) -> Settings:
    """The settings for a command that ran in this folder: the user's, and what a trusted file adds to them."""
    if not os.path.exists(trust_file()):
        return settings
    try:
        project = find(folder)
        if project is None or not project.is_trusted:
            return settings
        added = project.values(cached=True)
    except SettingsError:
        return settings
    return settings.replace(**{key: getattr(settings, key) + getattr(added, key) for key in _KEYS})


def trust_file() -> str:
    return os.path.join(paths.data_dir(), "trusted.json")


def _trusted() -> dict[str, str]:
    try:
        with files.open_regular(trust_file()) as file:
            trusted = json.loads(file.read())
    except (OSError, ValueError):
        return {}
    return trusted if isinstance(trusted, dict) else {}


def _store(trusted: dict[str, str]) -> None:

    draft = f"{trust_file()}.{os.getpid()}"
    try:
        files.make_private_folder(paths.data_dir())
        with files.create_private(draft) as file:
            file.write(json.dumps(trusted, indent=1).encode())
        os.replace(draft, trust_file())
    except OSError as error:
        raise SettingsError(f"{trust_file()} cannot be written: {error.strerror or error}") from None
