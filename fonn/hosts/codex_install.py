"""What `fonn install codex` changes."""

from __future__ import annotations

from fonn import launcher, limits
from fonn.hosts.base import at
from fonn.install.plan import Entries, Plan, Setup


def plan(setup: Setup) -> Plan:
    home = setup.agent_folder(".codex", "CODEX_HOME")
    hook = {"type": "command", "command": launcher.hook_command("codex"), "timeout": limits.HOOK_TIMEOUT_SECONDS}
    group = {"matcher": "Bash", "hooks": [hook]}
    return Plan(home, [Entries(home / "hooks.json", ("hooks", "PostToolUse"), [group], _is_our_hook)])


def _is_our_hook(hook: object) -> bool:
    return launcher.is_hook_command(at(hook, "command"), "codex")
