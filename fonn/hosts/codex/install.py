"""What `fonn install codex` writes. It never writes a hook's trust: that is the user's to give."""

from __future__ import annotations

import os
from pathlib import Path

from fonn import limits, paths
from fonn.hosts.codex import files
from fonn.install import own_commands
from fonn.install.plan import Entries, Plan, Setup
from fonn.nested import at
from fonn.system import WINDOWS, launcher

_WRITABLE_ROOTS = ("sandbox_workspace_write", "writable_roots")
TRUST_STEP = "start `codex`, type /hooks, review fonn's hooks and trust them"

WITHOUT_REWRITE = (
    "Without the rewrite, fonn shortens nothing on most Codex models, the default among them. They run commands from "
    "a script, whose output no hook can replace. Only the calls of models that use the shell directly are shortened. "
    + ("The rewrite is off on Windows." if WINDOWS else "`fonn install codex --rewrite` turns it on.")
)
_WITH_REWRITE = (
    "Known test, build and check commands will run behind `fonn run`, unless an execution rule matches them. "
    "Codex's questions and its sandbox stay as they are. In code mode, scripts will get the shortened text.",
    "The workspace-write sandbox gets write access to one spool folder, where `fonn run` leaves originals for the "
    "archive. In a read-only sandbox nothing can be saved, so `fonn run` shortens nothing.",
)


def plan(setup: Setup) -> Plan:
    hook = {"type": "command", "command": launcher.hook_command("codex"), "timeout": limits.HOOK_TIMEOUT_SECONDS}
    group, hooks = {"matcher": "Bash", "hooks": [hook]}, hooks_file(setup)
    before_command, spools, notes = [], [], []
    if rewrites(setup):
        before_command, spools, notes = [group], [paths.spool_dir()], list(_WITH_REWRITE)
        if setup.project:
            notes.append("In this project, its writable_roots will replace any that your own config.toml lists.")
    edits = [
        Entries(hooks, ("hooks", "PostToolUse"), [group], is_our_hook),
        Entries(hooks, ("hooks", "PreToolUse"), before_command, is_our_hook),
        Entries(hooks.with_name("config.toml"), _WRITABLE_ROOTS, spools, _is_our_spool, users_write_these=True),
    ]
    steps = [f"Codex silently skips a hook until you trust it, and fonn does not do that for you: {TRUST_STEP}."]
    if setup.project:
        steps.append("Codex reads a project's hooks only if you have also trusted the project.")
    return Plan(Path(files.home()), edits, notes, steps, [Path(spool) for spool in spools])


def rewrites(setup: Setup) -> bool:
    return "codex" in setup.settings.rewrite and not WINDOWS


def hooks_file(setup: Setup) -> Path:
    return (setup.project / ".codex" if setup.project else Path(files.home())) / "hooks.json"


def is_our_hook(hook: object) -> bool:
    return own_commands.is_hook(at(hook, "command"), "codex")


def _is_our_spool(root: object) -> bool:
    """This data folder's spool, or that of another one, which an install has left its receipts in."""
    if not isinstance(root, str):
        return False
    spool = Path(root)
    is_named_so = spool.parts[-2:] == ("fonn", "spool")
    return root == paths.spool_dir() or (is_named_so and os.path.isdir(spool.with_name("installs")))
