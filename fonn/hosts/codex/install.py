"""What `fonn install codex` writes. It never writes a hook's trust: that is the user's to give."""

from __future__ import annotations

from pathlib import Path

from fonn import limits, paths
from fonn.hosts.codex import files as codex_files
from fonn.install import own_commands
from fonn.install.plan import Entries, Plan, Setup
from fonn.nested import at
from fonn.system import launcher

_WRITABLE_ROOTS = ("sandbox_workspace_write", "writable_roots")
TRUST_STEP = "start `codex`, type /hooks, review fonn's hooks and trust them"

_WITHOUT_REWRITE = (
    "The hook shortens the output of direct shell calls. Most Codex models, the default among them, use code mode "
    "instead, where output goes to a script and cannot be replaced. To shorten their test, build and check commands, "
    "add --rewrite."
)
_WITH_REWRITE = (
    "Known test, build and check commands will run behind `fonn run`, unless an execution rule matches them. "
    "Codex's questions and its sandbox stay as they are. In code mode, scripts will get the shortened text.",
    "The workspace-write sandbox gets write access to one spool folder, where `fonn run` leaves originals for the "
    "archive. In a read-only sandbox nothing can be saved, so `fonn run` shortens nothing.",
)


def plan(setup: Setup) -> Plan:
    home, rewrites = Path(codex_files.home()), "codex" in setup.settings.rewrite
    hook = {"type": "command", "command": launcher.hook_command("codex"), "timeout": limits.HOOK_TIMEOUT_SECONDS}
    groups, hooks = [{"matcher": "Bash", "hooks": [hook]}], hooks_file(setup)
    edits = [
        Entries(hooks, ("hooks", "PostToolUse"), groups, is_our_hook),
        Entries(hooks, ("hooks", "PreToolUse"), groups * rewrites, is_our_hook),
        Entries(hooks.with_name("config.toml"), _WRITABLE_ROOTS, [paths.spool_dir()] * rewrites, _is_our_spool),
    ]
    steps = [f"Codex silently skips a hook until you trust it, and fonn does not do that for you: {TRUST_STEP}."]
    notes = [*_WITH_REWRITE] if rewrites else [_WITHOUT_REWRITE]
    if setup.project:
        steps.append("Codex reads a project's hooks only if you have also trusted the project.")
        notes += ["In this project, its writable_roots will replace any that your own config.toml lists."] * rewrites
    return Plan(home, edits, notes, steps, [Path(paths.spool_dir())] * rewrites)


def hooks_file(setup: Setup) -> Path:
    return (setup.project / ".codex" if setup.project else Path(codex_files.home())) / "hooks.json"


def is_our_hook(hook: object) -> bool:
    return own_commands.is_hook(at(hook, "command"), "codex")


def _is_our_spool(root: object) -> bool:
    return isinstance(root, str) and (root == paths.spool_dir() or root.endswith("/fonn/spool"))
