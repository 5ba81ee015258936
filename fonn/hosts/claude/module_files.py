"""The files that make Claude Code load fonn's hook module from a folder of skills."""

from __future__ import annotations

import json
from pathlib import Path

from fonn.hosts.claude import folders, running
from fonn.install.plan import OWN_FILE_MARK
from fonn.system import launcher

OLDEST_VERSION = running.OLDEST_MODULE_VERSION
MODULE = "hooks/claude_module.js"
LAUNCH_FILE = "module.json"


def launch_data() -> dict[str, object]:
    """How the module starts this install. The second command serves after an upgrade of Python has moved it."""
    return {"commands": [launcher.hook_argv("claude"), [*launcher.fonn_argv(), "hook", "claude"]]}


def texts(in_project: bool) -> dict[str, str]:
    """By each file's path within the module's folder."""
    files = {
        ".claude-plugin/plugin.json": _marked({"name": "fonn"}),
        "hooks/hooks.json": _marked({"modules": [f"./{Path(MODULE).name}"]}),
        MODULE: Path(folders.ASSETS, Path(MODULE).name).read_text(encoding="utf-8"),
        LAUNCH_FILE: _marked(launch_data()),
    }
    if in_project:
        files[".gitignore"] = f"# {OWN_FILE_MARK}. This folder holds paths of one machine.\n*\n"
    return files


def _marked(data: dict[str, object]) -> str:
    description = f"Shortens the output of shell commands. {OWN_FILE_MARK}."
    return json.dumps({"description": description, **data}, indent=2, ensure_ascii=False) + "\n"
