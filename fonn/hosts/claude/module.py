"""Python's side of the hook module, `assets/claude_module.js`: what it is told when a session starts."""

from __future__ import annotations

import os

from fonn import errorlog, limits, paths
from fonn.hosts.claude import folders, trap
from fonn.nested import Json
from fonn.settings import Settings
from fonn.store.folders import make_private_folder
from fonn.system import WINDOWS, files

START_EVENT = "FonnModuleStart"


def last_start_file() -> str:
    """Its time tells `fonn doctor` when the module last ran."""
    return os.path.join(paths.data_dir(), "claude-module-started")


def orders(settings: Settings) -> Json:
    """All that the module needs to decide whether to ask. It asks for new orders when the config file changes."""
    may_arm = settings.mode == "filter" and settings.trap and not WINDOWS
    try:
        make_private_folder(paths.data_dir())
        files.create_private(last_start_file()).close()
        if may_arm:
            trap.remove_stale_files()
            may_arm = trap.make_record_folder()
    except OSError as error:
        errorlog.record("claude", error)
        may_arm = False
    return {
        "mode": settings.mode,
        "mcp": settings.mcp,
        "configFile": paths.config_file(),
        "shortest": limits.MIN_LENGTH,
        "replySeconds": limits.HOOK_TIMEOUT_SECONDS,
        "trap": _trap_orders() if may_arm else None,
    }


def _trap_orders() -> Json:
    return {
        "script": trap.SCRIPT,
        "recordFolder": folders.temporary_folder(),
        "longest": trap.LONGEST_OUTPUT,
        "defaultTimeoutMs": trap.default_timeout_ms(),
        "answerWith1": trap.ANSWER_WITH_1,
    }
