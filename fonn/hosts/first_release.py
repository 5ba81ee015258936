"""Knowing what the first release installed, where that differs from today's and still works."""

from __future__ import annotations

import hashlib

from fonn.hosts.claude import fallback
from fonn.hosts.shared import shims
from fonn.hosts.shared.other_hooks import listed
from fonn.install.plan import Entries, Plan
from fonn.nested import at, text_at
from fonn.system import launcher

# Of its plugin for Hermes, with no commands filled in.
_HERMES_PLUGIN_SHA256 = "49a27b02d2a05e9fe4ad39c56a7706c2e1adaaf00bf4b069f468b5c9f70346c6"


def wrote(host: str, installed: list[object], plan: Plan) -> bool:
    """Whether this is all its work, unedited, for the same install and the same options as the plan's."""
    if host == "hermes":
        return _wrote_for_hermes(installed, plan)
    return host == "claude" and _wrote_for_claude(installed, plan)


def _wrote_for_hermes(installed: list[object], plan: Plan) -> bool:
    *others, plugin = installed
    without_commands = str(plugin).replace(shims.commands("hermes"), "[]", 1)
    digest = hashlib.sha256(without_commands.encode(errors="replace")).hexdigest()
    return digest == _HERMES_PLUGIN_SHA256 and len(others) == len(plan.edits) - 1


def _wrote_for_claude(installed: list[object], plan: Plan) -> bool:
    planned = [value for edit in plan.edits if isinstance(edit, Entries) for value in edit.values]
    expected = [_as_it_wrote(group) for group in planned if isinstance(group, dict)]
    found = [_without_its_fallback(entry) for entry in installed]
    return bool(expected) and found == [*expected, f"Bash({launcher.show_command()}:*)"]


def _as_it_wrote(group: dict[str, object]) -> object:
    if group.get("matcher") == "Bash|PowerShell":
        return group | {"matcher": "Bash"}
    return "the fallback" if fallback.is_command(_command_of(group)) else group


def _without_its_fallback(entry: object) -> object:
    """That command is a whole script, with a folder of the user's in it."""
    return "the fallback" if _command_of(entry).startswith("{ fonn_armed=") else entry


def _command_of(group: object) -> str:
    hooks = listed(at(group, "hooks"))
    return text_at(hooks[0], "command") if len(hooks) == 1 else ""
