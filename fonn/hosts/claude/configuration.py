"""What a running Claude Code has loaded, as far as its files and its command line tell: settings and plugins.

Where it is unclear whether Claude Code reads a file, the file counts.
"""

from __future__ import annotations

import json
import os
from collections.abc import Iterable, Iterator

from fonn.hosts.claude import folders
from fonn.hosts.shared.agent_files import files_in, in_the_main_checkout, settings_naming, text_of
from fonn.hosts.shared.other_hooks import listed
from fonn.nested import Json, at, text_at


class Plugin:
    def __init__(self, name: str, root: str, listing: object = None) -> None:
        """`listing` is the plugin's entry in its marketplace, which can stand for its manifest."""
        manifest = settings_naming(os.path.join(root, ".claude-plugin", "plugin.json"), "name")
        self.name = text_at(manifest, "name") or name
        self.root = root
        self.hook_files: list[object] = []
        """Each holds `hooks` by event."""
        self.modules: list[str] = []
        for entry in ("hooks/hooks.json", *_as_list(manifest.get("hooks")), *_as_list(at(listing, "hooks"))):
            if isinstance(entry, str):
                folder = os.path.dirname(os.path.join(root, entry))
                data: object = settings_naming(os.path.join(root, entry), "hooks", "modules")
                self.hook_files.append(data)
            else:
                folder, data = root, entry
                self.hook_files += [entry, {"hooks": entry}]
            self.modules += (os.path.join(folder, str(path)) for path in _as_list(at(data, "modules")))


class Configuration:
    def __init__(self, project: str) -> None:
        self._project = project
        self._arguments = _agents_arguments()
        self._above = list(_folders_above(project))
        if (main := in_the_main_checkout(project)) != project:
            self._above += [*_folders_above(main), os.path.join(main, ".claude")]
        self.scopes = list(dict.fromkeys([folders.user_folder(), *self._above, os.path.join(project, ".claude")]))
        """The folders that hold settings, skills and agents."""
        self.settings = dict(self._settings())
        """By place, from the lowest precedence to the highest."""

    def plugins(self) -> Iterator[Plugin]:
        switches: Json = {}
        for place, data in self.settings.items():
            is_read = os.path.dirname(place) not in self._above
            switches |= {name: on for name, on in _as_dict(data.get("enabledPlugins")).items() if on or is_read}
        yield from _installed([name for name, switch in switches.items() if switch])
        for scope in self.scopes:
            for plugin in _plugins_at(files_in(os.path.join(scope, "skills"), "")):
                if switches.get(f"{plugin.name}@skills-dir") is not False:
                    yield plugin
        named = [*self._option("--plugin-dir"), *os.environ.get("CLAUDE_CODE_PLUGIN_DIRS", "").split(os.pathsep)]
        for root in (os.path.join(self._project, os.path.expanduser(path)) for path in named if path):
            yield Plugin(os.path.basename(root), root)
            yield from _plugins_at(files_in(root, ""))

    def added_scopes(self) -> list[str]:
        """Those of `--add-dir`, of which only the skills, commands and agents are read."""
        added = self._option("--add-dir", takes_several=True)
        return [os.path.join(self._project, os.path.expanduser(path), ".claude") for path in added]

    def defined_agents(self) -> Iterator[object]:
        for _, agents in self._given_json("--agents"):
            yield from agents.values()

    def _settings(self) -> Iterator[tuple[str, Json]]:
        for scope in self.scopes:
            yield from _read(os.path.join(scope, name) for name in ("settings.json", "settings.local.json"))
        yield from self._given_json("--settings")
        managed = folders.managed_folder()
        yield from _read([os.path.join(managed, "managed-settings.json")])
        yield from _read(files_in(os.path.join(managed, "managed-settings.d"), ".json"))
        yield from _read([os.path.join(folders.user_folder(), "remote-settings.json")])

    def _given_json(self, name: str) -> Iterator[tuple[str, Json]]:
        for value in self._option(name):
            if value.lstrip().startswith("{"):
                yield name, _as_dict(json.loads(value))
            else:
                yield from _read([os.path.join(self._project, value)])

    def _option(self, name: str, takes_several: bool = False) -> Iterator[str]:
        is_value = False
        for word in self._arguments:
            is_value = is_value and not word.startswith("-")
            if is_value or word.startswith(f"{name}="):
                yield word.removeprefix(f"{name}=")
            is_value = word == name or (is_value and takes_several)


def _agents_arguments() -> list[str]:
    """Only Linux shows them."""
    return text_of(f"/proc/{os.environ.get('CLAUDE_PID', 'none')}/cmdline").split("\0")


def _folders_above(project: str) -> Iterator[str]:
    """A session that starts in a subfolder reads some files further up. Those of the home folder are the user's."""
    parent = os.path.dirname(project)
    if parent not in (project, os.path.expanduser("~")):
        yield from _folders_above(parent)
        yield os.path.join(parent, ".claude")


def _read(paths: Iterable[str]) -> Iterator[tuple[str, Json]]:
    return ((path, settings_naming(path, "hooks", "enabledPlugins")) for path in paths)


def _installed(names: list[str]) -> Iterator[Plugin]:
    if not names:
        return
    installed = settings_naming(os.path.join(folders.plugins_folder(), "installed_plugins.json"), "plugins")
    known = settings_naming(os.path.join(folders.plugins_folder(), "known_marketplaces.json"), "installLocation")
    catalogues: dict[str, list[object]] = {}
    for full_name in names:
        name, _, marketplace = full_name.partition("@")
        if marketplace not in catalogues:
            path = os.path.join(text_at(known, marketplace, "installLocation"), ".claude-plugin", "marketplace.json")
            catalogues[marketplace] = listed(settings_naming(path, "hooks").get("plugins"))
        listing = next((entry for entry in catalogues[marketplace] if text_at(entry, "name") == name), None)
        for copy in _as_list(at(installed, "plugins", full_name)):
            yield Plugin(name, text_at(copy, "installPath"), listing)


def _plugins_at(roots: list[str]) -> Iterator[Plugin]:
    for root in roots:
        if os.path.isdir(os.path.join(root, ".claude-plugin")):
            yield Plugin(os.path.basename(root), root)


def _as_list(value: object) -> list[object]:
    return value if isinstance(value, list) else [value] if value else []


def _as_dict(value: object) -> Json:
    return value if isinstance(value, dict) else {}
