"""fonn as a plugin of Claude Code, as `doctor` and `uninstall` see it. `plugin/environment.py` writes these files."""

from __future__ import annotations

import os
from pathlib import Path

from fonn.hosts.claude import folders
from fonn.hosts.shared.agent_files import settings_naming
from fonn.hosts.shared.other_hooks import listed
from fonn.nested import Json, at, text_at

NAME = "fonn@fonn"


def is_enabled() -> bool:
    """For work in the current folder."""
    switches = [at(data, "enabledPlugins", NAME) for data in _settings(NAME)]
    return next((switch for switch in switches if switch is not None), None) is True


def data_folder() -> Path:
    plugins = os.environ.get("CLAUDE_CODE_PLUGIN_CACHE_DIR") or Path(folders.user_folder(), "plugins")
    return Path(os.environ.get("FONN_PLUGIN_DATA") or Path(plugins, "data", "fonn-fonn"))


def hook_argv() -> list[str]:
    """How the plugin's module starts fonn. Nothing while its environment is not built."""
    commands = listed(settings_naming(str(data_folder() / "module.json"), "commands").get("commands"))
    return [str(word) for word in listed(commands[0])] if commands else []


def build_failure() -> str:
    return text_at(_last_build(), "failure")


def missing_rule() -> str:
    """The allow rule for the footer's command, if the user has not added it."""
    rule = f"Bash({text_at(_last_build(), 'show_command')}:*)"
    allowed = [item for data in _settings("allow") for item in listed(at(data, "permissions", "allow"))]
    return "" if rule in allowed or "Bash" in allowed else rule


def _last_build() -> Json:
    return settings_naming(str(data_folder() / "built.json"), "sources")


def _settings(key: str) -> list[Json]:
    """The file that wins comes first."""
    project = Path.cwd() / ".claude"
    files = (project / "settings.local.json", project / "settings.json", Path(folders.user_folder(), "settings.json"))
    return [settings_naming(str(path), key) for path in files]
