"""What `fonn install claude` writes."""

from __future__ import annotations

from fonn import launcher, limits
from fonn.hosts.base import text_at
from fonn.install.plan import Entries, Plan, Setup


def plan(setup: Setup) -> Plan:
    folder = setup.agent_folder(".claude", "CLAUDE_CONFIG_DIR")
    path = setup.project / ".claude" / "settings.local.json" if setup.project else folder / "settings.json"
    hook = {"type": "command", "command": launcher.hook_command("claude"), "timeout": limits.HOOK_TIMEOUT_SECONDS}
    edits = [
        Entries(path, ("hooks", "PostToolUse"), [{"matcher": "Bash", "hooks": [hook]}], _is_our_hook),
        Entries(path, ("permissions", "allow"), [f"Bash({launcher.show_command()}:*)"], _is_our_rule),
    ]
    return Plan(folder, edits)


def _is_our_hook(hook: object) -> bool:
    return launcher.is_hook_command(text_at(hook, "command"), "claude")


def _is_our_rule(rule: object) -> bool:
    return isinstance(rule, str) and rule.endswith(("/fonn show:*)", "/fonn' show:*)", " -m fonn show:*)"))
