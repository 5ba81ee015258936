"""What `fonn install claude` writes. The hooks serve every mode, since `fonn mode` does not touch them."""

from __future__ import annotations

import json
from pathlib import Path

from fonn import limits, paths
from fonn.hosts.claude import trap as claude_trap
from fonn.install.plan import Entries, Plan, Setup
from fonn.nested import text_at
from fonn.system import launcher

_FALLBACK_START = "{ fonn_armed="
_TRAP_NOTE = (
    "Claude Code gives a failing command's output to no hook that can replace it. So in filter mode fonn sets an EXIT "
    "trap in the shell that runs the command: a failure with a long output exits 0, and fonn's reply starts with the "
    "true `Exit code N`. No command is rewritten, and your permission rules work as before. The cost: Claude Code "
    "does not flag such a result as an error, and your own PostToolUse hooks run for it in place of your "
    "PostToolUseFailure hooks. --no-trap leaves failures alone."
)
_REWRITE_NOTE = (
    "Warning: --rewrite turns known test, build and check commands into `set -o pipefail; COMMAND 2>&1 | fonn filter`. "
    "Deny rules still hold, but allow rules no longer match, so Claude Code will prompt you for each such command, "
    "and refuse it where it cannot ask. It is meant for use with --no-trap."
)
_MCP_NOTE = "In plain-text results of MCP tools, fonn folds runs of identical lines and changes nothing else."


def user_folder(setup: Setup) -> Path:
    return setup.agent_folder(".claude", "CLAUDE_CONFIG_DIR")


def settings_file(setup: Setup) -> Path:
    # The hooks hold this machine's paths, so a project's go in the file that is not shared.
    return setup.project / ".claude" / "settings.local.json" if setup.project else user_folder(setup) / "settings.json"


def plan(setup: Setup) -> Plan:
    path, trap, mcp = settings_file(setup), setup.settings.trap, setup.settings.mcp
    rewrite = "claude" in setup.settings.rewrite
    hook = launcher.hook_command("claude")
    groups = {
        "PostToolUse": [_group(hook, "Bash")] + [_group(hook, "mcp__.*")] * mcp,
        "PostToolUseFailure": [_group(hook, "Bash")],
        "PreToolUse": [_group(hook, "Bash")] * (trap or rewrite),
        "SessionStart": [_group(hook)] * trap,
        "PostToolBatch": [_group(fallback_command())] * trap,
    }
    edits = [Entries(path, ("hooks", event), values, is_our_hook) for event, values in groups.items()]
    edits.append(Entries(path, ("permissions", "allow"), [f"Bash({launcher.show_command()}:*)"], _is_our_rule))
    notes = [_TRAP_NOTE] * trap + [_REWRITE_NOTE] * rewrite + [_MCP_NOTE] * mcp
    next_steps = ["Start a new Claude Code session, which loads the hooks."]
    if reason := why_ignored(path):
        next_steps.insert(0, f"{path} {reason}. Until you fix that, none of its hooks will run.")
    return Plan(user_folder(setup), edits, notes, next_steps)


def fallback_command() -> str:
    """The script itself, not its path: it has to work when nothing else of fonn does."""
    script = Path(claude_trap.ASSETS, "claude_fallback.sh").read_text(encoding="utf-8")
    lines = " ".join(line.strip() for line in script.splitlines() if not line.startswith("#"))
    armed = f"${{FONN_HOME:-{launcher.shell_words([paths.data_dir()])}}}/armed"
    temporary = claude_trap.temporary_folder_in_shell()
    return f"{_FALLBACK_START}{armed}; fonn_temp={temporary}; {lines} }} 2>/dev/null || true"


def why_ignored(path: Path) -> str:
    """Claude Code reads a BOM, CRLF and UTF-16, but silently skips a settings file that is not strict JSON."""
    try:
        data = path.read_bytes()
        if data.removeprefix(b"\xef\xbb\xbf").strip():
            json.loads(data)
    except json.JSONDecodeError as error:
        return (
            f"is not strict JSON at line {error.lineno}, and Claude Code ignores a whole settings file "
            "that has a comment or a trailing comma"
        )
    except (OSError, ValueError, RecursionError):
        # The installer itself names a file that cannot be read.
        return ""
    return ""


def is_our_hook(hook: object) -> bool:
    command = text_at(hook, "command")
    return launcher.is_hook_command(command, "claude") or command.startswith(_FALLBACK_START)


def _group(command: str, matcher: str = "") -> dict[str, object]:
    hooks = [{"type": "command", "command": command, "timeout": limits.HOOK_TIMEOUT_SECONDS}]
    return {"matcher": matcher, "hooks": hooks} if matcher else {"hooks": hooks}


def _is_our_rule(rule: object) -> bool:
    return isinstance(rule, str) and rule.endswith(("/fonn show:*)", "/fonn' show:*)", " -m fonn show:*)"))
