"""A settings file of any format, and fonn's entries in it."""

from __future__ import annotations

import importlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Protocol

from fonn.install import files
from fonn.install.plan import Entries, InstallError
from fonn.nested import at

Keys = tuple[str | int, ...]
_FORMATS = {".json": "json_format", ".toml": "toml_format", ".yaml": "yaml_format"}


class _Format(Protocol):
    def parse(self, text: str) -> object: ...
    def add(self, text: str, keys: Sequence[str], key: str | None, value: object) -> str: ...
    def remove(self, text: str, keys: Sequence[str | int]) -> str: ...


def read_data(path: Path) -> dict[str, object]:
    """A settings file's plain data; nothing if it is missing."""
    return Document(path, files.read(path).text or "").data


class Document:
    def __init__(self, path: Path, text: str) -> None:
        self._path = path
        self._format: _Format = importlib.import_module(f"fonn.install.{_FORMATS[path.suffix]}")
        self._load(text)

    def _load(self, text: str) -> None:
        try:
            data = self._format.parse(text)
        except (ValueError, RecursionError) as error:
            raise self._refusal(f"is not valid {self._path.suffix[1:].upper()} ({error})") from None
        if not isinstance(data, dict):
            raise self._refusal("does not hold a table of settings")
        self.text = text
        self.data: dict[str, object] = data

    def _refusal(self, problem: str) -> InstallError:
        return InstallError(f"{self._path} {problem}; it was left alone")

    def ours(self, entries: Entries) -> list[object]:
        return [value for _, value in self._ours(entries)]

    def _ours(self, entries: Entries) -> Iterator[tuple[Keys, object]]:
        items = at(self.data, *entries.keys)
        for index, item in enumerate(items if isinstance(items, list) else ()):
            hooks = at(item, "hooks")
            if not isinstance(hooks, list):
                if entries.is_ours(item):
                    yield (*entries.keys, index), item
            elif hooks and all(map(entries.is_ours, hooks)):
                yield (*entries.keys, index), item
            else:
                for number, hook in enumerate(hooks):
                    if entries.is_ours(hook):
                        yield (*entries.keys, index, "hooks", number), hook

    def append(self, keys: tuple[str, ...], value: object) -> None:
        """Add to a list, making the tables above it where they are missing."""
        depth = next((n for n in range(len(keys)) if at(self.data, *keys[: n + 1]) is None), len(keys))
        if not isinstance(at(self.data, *keys[:depth]), list if depth == len(keys) else dict):
            raise self._refusal(f"has no {'list' if depth == len(keys) else 'table'} at {'.'.join(keys[:depth])}")
        if depth == len(keys):
            self._load(self._format.add(self.text, keys, None, value))
            return
        nested: object = [value]
        for key in reversed(keys[depth + 1 :]):
            nested = {key: nested}
        self.set(keys[: depth + 1], nested)

    def set(self, keys: tuple[str, ...], value: object) -> None:
        if self._path.suffix == ".json" and self._has(keys):
            self._load(self._format.remove(self.text, keys))
        self._load(self._format.add(self.text, keys[:-1], keys[-1], value))

    def clear(self, entries: Entries, spare: Sequence[Sequence[str]] = ()) -> None:
        """Remove fonn's entries, and the containers that this leaves empty, but for those in `spare`."""
        found = [keys for keys, _ in self._ours(entries)]
        for keys in reversed(found):
            self._load(self._format.remove(self.text, keys))
        for depth in range(len(entries.keys) if found else 0, 0, -1):
            container = entries.keys[:depth]
            if at(self.data, *container) or list(container) in spare:
                return
            if self._has(container):
                self._load(self._format.remove(self.text, container))

    def empty_containers(self, entries: Entries) -> list[list[str]]:
        """Those on the way to the entries' list that are there already, with nothing in them."""
        prefixes = (entries.keys[:depth] for depth in range(1, len(entries.keys) + 1))
        return [list(keys) for keys in prefixes if self._has(keys) and not at(self.data, *keys)]

    def _has(self, keys: tuple[str, ...]) -> bool:
        parent = at(self.data, *keys[:-1])
        return isinstance(parent, dict) and keys[-1] in parent
