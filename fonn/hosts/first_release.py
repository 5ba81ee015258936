"""Knowing the first release's entries in Claude Code's settings. They differ from today's, and still work."""

from __future__ import annotations

from fonn.hosts.claude import fallback
from fonn.hosts.shared.other_hooks import listed
from fonn.install.plan import Entries, Plan
from fonn.nested import at, text_at
from fonn.system import launcher


def wrote(installed: list[object], plan: Plan) -> bool:
    """Whether these are its entries for the same install and the same options as the plan's."""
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
