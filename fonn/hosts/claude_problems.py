"""What keeps Claude Code from running fonn's hooks, or from using their answers."""

from __future__ import annotations

import os
import re
import shutil
from collections.abc import Iterator
from pathlib import Path

from fonn import shell
from fonn.hosts import claude_install
from fonn.hosts.base import at, text_at
from fonn.install.documents import read_data
from fonn.install.plan import InstallError, Problem, Setup

_READ_OF_A_SCRIPT = 1_000_000
_RIVALRY = {
    "PostToolUse": ("updatedToolOutput", "also replaces output, and the last hook to finish wins"),
    "PreToolUse": ("updatedInput", "rewrites commands, so fonn gets their output second-hand and misses failures"),
}
# A compiled filter does not show what it replies.
_FILTERS = r"\b(?:rtk|tokf)\b"


def problems(setup: Setup) -> Iterator[Problem]:
    ours = claude_install.settings_file(setup)
    if reason := claude_install.why_ignored(ours):
        yield Problem(f"{ours} {reason}", "Remove the comments and trailing commas from that file.")
    project = (setup.project or Path.cwd()) / ".claude"
    # From the lowest precedence to the highest.
    files = [claude_install.user_folder(setup) / "settings.json", project / "settings.json"]
    in_force = {path: _loaded(path) for path in [*files, project / "settings.local.json"]}
    switches = [(path, at(data, "disableAllHooks")) for path, data in in_force.items()]
    for path, disabled in [switch for switch in switches if switch[1] is not None][-1:]:
        if disabled:
            yield Problem(f"{path} sets disableAllHooks, so no hook runs", "Remove that setting.")
    for path, data in in_force.items():
        for event, (field, effect) in _RIVALRY.items():
            for command in _other_bash_hooks(at(data, "hooks", event)):
                if field in command or re.search(_FILTERS, command) or _script_mentions(field, command, project.parent):
                    yield Problem(
                        f"The {event} hook `{command}` in {path} {effect}",
                        "Keep one of the two: remove that hook, or run `fonn uninstall claude`.",
                    )


def _loaded(path: Path) -> object:
    try:
        return {} if claude_install.why_ignored(path) else read_data(path)
    except InstallError:
        return {}


def _other_bash_hooks(groups: object) -> Iterator[str]:
    for group in _items(groups):
        if _matches_bash(text_at(group, "matcher")):
            for hook in _items(at(group, "hooks")):
                if not claude_install.is_our_hook(hook):
                    yield " ".join([text_at(hook, "command"), *map(str, _items(at(hook, "args")))])


def _items(value: object) -> list[object]:
    return value if isinstance(value, list) else []


def _matches_bash(matcher: str) -> bool:
    try:
        return matcher in ("", "*") or bool(re.search(matcher, "Bash"))
    except re.error:
        return False


def _script_mentions(field: str, command: str, project: Path) -> bool:
    """Another program's hook is read, never run."""
    try:
        words = [word for part in shell.parse(command) for word in part.words]
    except shell.ShellSyntaxError:
        return False
    for word in words:
        name = os.path.expanduser(os.path.expandvars(re.sub(r"\$\{?CLAUDE_PROJECT_DIR\}?", ".", word)))
        try:
            path = project / (shutil.which(name) or name)
            if path.is_file():
                with path.open("rb") as file:
                    if field.encode() in file.read(_READ_OF_A_SCRIPT):
                        return True
        except (OSError, ValueError):
            continue
    return False
