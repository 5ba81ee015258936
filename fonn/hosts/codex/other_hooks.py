"""The hooks that Codex runs beside fonn's. All get the same event at once, so none sees what another answers."""

from __future__ import annotations

import os
from collections.abc import Iterator

from fonn.hosts.codex import files
from fonn.hosts.shared import agent_files, other_hooks
from fonn.hosts.shared.other_hooks import OtherHook
from fonn.nested import Json, at

STATE_NAMES = {"PreToolUse": "pre_tool_use", "PostToolUse": "post_tool_use"}
_MANIFESTS = (".codex-plugin/plugin.json", ".claude-plugin/plugin.json", "plugin.json")


def on(event: str, folder: str) -> Iterator[OtherHook]:
    """Those that get this event for a shell call. An untrusted one counts too, since a flag of Codex's runs it."""
    for path in _settings_files(folder):
        data = _toml_naming(path, event) if path.endswith(".toml") else agent_files.settings_naming(path, event)
        for position, fields in other_hooks.in_groups(at(data, "hooks", event), "Bash"):
            if not _is_turned_off("hooks", "state", f"{path}:{STATE_NAMES[event]}:{position}"):
                yield other_hooks.hook(fields, path)
    bundle = os.path.join(files.home(), "cloud-config-bundle-cache.json")
    if event in agent_files.text_of(bundle):
        yield OtherHook("the cloud bundle's hooks", bundle)
    for market in agent_files.files_in(os.path.join(files.home(), "plugins", "cache")):
        for plugin in agent_files.files_in(market):
            name = f"{os.path.basename(plugin)}@{os.path.basename(market)}"
            has_hook = any(_has_hook(version, event) for version in agent_files.files_in(plugin))
            if has_hook and not _is_turned_off("plugins", name):
                yield other_hooks.plugin(name)


def _settings_files(folder: str) -> Iterator[str]:
    for layer in files.layers(folder, agent_files.in_the_main_checkout(folder)):
        yield os.path.join(layer, "hooks.json")
        # With `config.toml` go the profiles, the managed settings and the requirements.
        yield from agent_files.files_in(layer, ".toml")


def _has_hook(plugin: str, event: str) -> bool:
    """A manifest may hold the hooks itself, or name one file of them or several."""
    sources: list[object] = ["hooks/hooks.json"]
    for manifest in _MANIFESTS:
        named = agent_files.settings_naming(os.path.join(plugin, manifest), "hooks").get("hooks")
        sources += named if isinstance(named, list) else [named]
    for source in sources:
        data = agent_files.settings_naming(os.path.join(plugin, source), event) if isinstance(source, str) else source
        if any(other_hooks.in_groups(at(data, "hooks", event), "Bash")):
            return True
    return False


def _is_turned_off(*keys: str) -> bool:
    return at(_toml_naming(os.path.join(files.home(), "config.toml"), "enabled"), *keys, "enabled") is False


def _toml_naming(path: str, word: str) -> Json:
    """Most calls are spared the parser's slow import."""
    text = agent_files.text_of(path)
    if word not in text:
        return {}
    import tomllib

    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError):
        # Codex reads a later TOML than Python does.
        return {"hooks": {word: [{"hooks": [{"command": f"unreadable {path}"}]}]}}
