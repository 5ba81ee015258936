"""The files that make Claude Code load fonn's hook module from a folder of skills."""

from __future__ import annotations

import json
from pathlib import Path

from fonn.hosts.claude import running, trap
from fonn.install.plan import OWN_FILE_MARK
from fonn.system import WINDOWS, launcher

OLDEST_VERSION = running.OLDEST_MODULE_VERSION
MODULE = "hooks/claude_module.js"
LAUNCH_FILE = "module.json"
# Only a command hook can add to what a session's shells read first. The line is idle until the module runs.
SESSION_START = """echo '[ ! -r "${FONN_CLAUDE_TRAP-}" ] || . "$FONN_CLAUDE_TRAP"' >>"$CLAUDE_ENV_FILE" || true"""


def launch_data() -> dict[str, object]:
    """How the module starts this install. The second command serves after an upgrade of Python has moved it."""
    return {"commands": [launcher.hook_argv("claude"), [*launcher.fonn_argv(), "hook", "claude"]]}


def texts(in_project: bool) -> dict[str, str]:
    """By each file's path within the module's folder."""
    hooks: dict[str, object] = {"modules": [f"./{Path(MODULE).name}"]}
    if not WINDOWS:
        hooks["hooks"] = {"SessionStart": [{"hooks": [{"type": "command", "command": SESSION_START}]}]}
    files = {
        ".claude-plugin/plugin.json": _marked({"name": "fonn"}),
        "hooks/hooks.json": _marked(hooks),
        MODULE: Path(trap.ASSETS, Path(MODULE).name).read_text(encoding="utf-8"),
        LAUNCH_FILE: _marked(launch_data()),
    }
    if in_project:
        files[".gitignore"] = f"# {OWN_FILE_MARK}. This folder holds paths of one machine.\n*\n"
    return files


def _marked(data: dict[str, object]) -> str:
    description = f"Shortens the output of shell commands. {OWN_FILE_MARK}."
    return json.dumps({"description": description, **data}, indent=2, ensure_ascii=False) + "\n"
