"""fonn as a plugin of Claude Code, for its build, `doctor` and `uninstall`. See `plugin/environment.py`."""

from __future__ import annotations

import json
import os
from pathlib import Path

from fonn.hosts import trial
from fonn.hosts.claude import folders, module_files, running
from fonn.hosts.claude.redactors import Redactors
from fonn.hosts.shared.agent_files import settings_naming
from fonn.hosts.shared.other_hooks import listed
from fonn.install.config import naming_as_harmless
from fonn.nested import Json, at, text_at
from fonn.settings import Settings
from fonn.system import launcher

NAME = "fonn@fonn"


def is_enabled() -> bool:
    """For work in the current folder."""
    switches = [at(data, "enabledPlugins", NAME) for data in _settings(NAME)]
    return next((switch for switch in switches if switch is not None), None) is True


def only_project() -> Path | None:
    """The current folder, if the plugin is not enabled for all of the user's work."""
    return None if at(_settings(NAME)[-1], "enabledPlugins", NAME) else Path.cwd()


def tried_and_described() -> dict[str, str]:
    """What the plugin's build asks of the fonn that it has installed: how each route starts it, and the footer."""
    others = (other.name for other in Redactors(running.project_folder(".")).of_any_call(False, False))
    if failure := trial.failure_of("claude", launcher.hook_argv("claude"), naming_as_harmless(Settings(), others)):
        raise SystemExit(f"the hook {failure}")
    return {
        "module": json.dumps(module_files.launch_data()),
        "hook": f"export {running.PLUGIN_VARIABLE}=1\n{launcher.hook_command('claude')}\n",
        "show_command": launcher.show_command(),
    }


def data_folder() -> Path:
    return Path(os.environ.get("FONN_PLUGIN_DATA") or Path(folders.plugins_folder(), "data", "fonn-fonn"))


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
