"""What `fonn install claude` writes. It serves every mode, since `fonn mode` does not touch it."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from fonn import limits
from fonn.hosts.claude import folders, module_files
from fonn.hosts.shared import show_rules
from fonn.install import own_commands
from fonn.install.plan import Entries, OwnFile, Plan, Setup
from fonn.nested import text_at
from fonn.system import WINDOWS, launcher

# The PostToolBatch hook of release 0.2.0, which an install removes.
_OLD_FALLBACK = r"\{ fonn_data=.*this Bash command FAILED.* done; \} 2>/dev/null \|\| true"

_MODULE_NOTE = (
    "This Claude Code loads hook modules, so fonn installs one. It starts fonn only for a long output. "
    "The settings hooks take over in a session where it does not load. --hooks installs them alone."
)
_WINDOWS_NOTE = (
    "On Windows the trap and rewriting are off, so a failing command's output reaches the model as it is. "
    "Commands that succeed are shortened."
)
_TRAP_NOTE = (
    "Claude Code cuts a failing command's output before any hook sees it. So fonn sets an EXIT trap in the shell that "
    "runs the command, which takes a copy. The command, its exit status and your permission rules stay as they are. "
    "--no-trap leaves failures alone."
)
_ADDITION_NOTE = (
    "Settings hooks cannot shorten a failure. Where Claude Code cuts one, they add up to 2,000 characters from the "
    "whole output, and the command that shows all of it."
)
_WATCH_NOTE = (
    "A pipe such as `pytest | tail` hides a run's status and most of its failures. If such a run fails, fonn adds up "
    "to 2,000 characters that tell them. The setting `watch` turns that off."
)
_REWRITE_NOTE = (
    "Warning: --rewrite turns known test, build and check commands into `set -o pipefail; COMMAND 2>&1 | fonn filter`. "
    "Deny rules still hold, but allow rules no longer match, so Claude Code will prompt you for each such command, "
    "and refuse it where it cannot ask. It is meant for use with --no-trap."
)
_MCP_NOTE = "In plain-text results of MCP tools, fonn folds runs of identical lines and changes nothing else."


def settings_file(setup: Setup) -> Path:
    # The hooks hold this machine's paths, so a project's go in the file that is not shared.
    return _scope_folder(setup) / ("settings.local.json" if setup.project else "settings.json")


def module_folder(setup: Setup) -> Path:
    return _scope_folder(setup) / "skills" / "fonn"


def uses_module(setup: Setup) -> bool:
    """A rewrite needs Python before each command, which is what the module is there to avoid."""
    if setup.hooks_only or rewrites(setup) or setup.agent_version is None:
        return False
    return setup.agent_version >= module_files.OLDEST_VERSION


def plan(setup: Setup) -> Plan:
    path = settings_file(setup)
    edits: list[Entries | OwnFile] = [
        Entries(path, ("hooks", event), groups, is_our_hook) for event, groups in _hook_groups(setup).items()
    ]
    edits.append(show_rules.entries(path))
    for name, text in module_files.texts(in_project=setup.project is not None).items():
        edits.append(OwnFile(module_folder(setup) / name, text if uses_module(setup) else None))
    next_steps = ["Start a new Claude Code session, which loads fonn."]
    if reason := why_ignored(path):
        next_steps.insert(0, f"{path} {reason}. Until you fix that, fonn's entries in it have no effect.")
    return Plan(Path(folders.user_folder()), edits, list(_notes(setup)), next_steps)


def as_installed(setup: Setup) -> Setup:
    """Doctor expects the route that is there, unless the Claude Code on the PATH is too old for it."""
    if not (module_folder(setup) / module_files.LAUNCH_FILE).exists():
        return replace(setup, hooks_only=True)
    return replace(setup, agent_version=setup.agent_version or module_files.OLDEST_VERSION)


def _scope_folder(setup: Setup) -> Path:
    return setup.project / ".claude" if setup.project else Path(folders.user_folder())


def _traps(setup: Setup) -> bool:
    return setup.settings.trap and not WINDOWS


def rewrites(setup: Setup) -> bool:
    return "claude" in setup.settings.rewrite and not WINDOWS


def _hook_groups(setup: Setup) -> dict[str, list[object]]:
    events = ("PostToolUse", "PostToolUseFailure", "PreToolUse", "SessionStart", "PostToolBatch")
    groups: dict[str, list[object]] = {event: [] for event in events}
    hook = launcher.hook_command("claude")
    unless_module = own_commands.UNLESS_MODULE[launcher.hook_shell("claude")] + hook
    groups["SessionStart"].append(_group(hook))
    groups["PostToolUse"].append(_group(unless_module, "Bash|PowerShell|Read"))
    if setup.settings.mcp:
        groups["PostToolUse"].append(_group(unless_module, "mcp__.*"))
    if _traps(setup):
        groups["PostToolUseFailure"].append(_group(unless_module, "Bash"))
    if rewrites(setup):
        groups["PreToolUse"].append(_group(hook, "Bash"))
    return groups


def _notes(setup: Setup) -> Iterator[str]:
    if uses_module(setup):
        yield _MODULE_NOTE
    if WINDOWS:
        yield _WINDOWS_NOTE
    if _traps(setup):
        yield _TRAP_NOTE
    if _traps(setup) and not uses_module(setup):
        yield _ADDITION_NOTE
    if setup.settings.watch and not WINDOWS:
        yield _WATCH_NOTE
    if rewrites(setup):
        yield _REWRITE_NOTE
    if setup.settings.mcp:
        yield _MCP_NOTE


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
    return own_commands.is_hook(command, "claude") or bool(re.fullmatch(_OLD_FALLBACK, command, re.DOTALL))


def _group(command: str, matcher: str = "") -> dict[str, object]:
    hook = {"type": "command", "command": command, "timeout": limits.HOOK_TIMEOUT_SECONDS}
    if WINDOWS:
        hook["shell"] = launcher.hook_shell("claude")
    return {"matcher": matcher, "hooks": [hook]} if matcher else {"hooks": [hook]}
