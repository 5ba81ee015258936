"""Other programs' hooks and plugins, whose redaction of an output fonn must not undo.

What a hook does cannot be told from its command or script. So each one counts until the user names it as harmless.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator

from fonn.nested import at, text_at
from fonn.settings import Settings

# The keys under which the agents say what a hook runs or calls.
_RUNS = ("command", "bash", "powershell", "exec", "url", "tool", "prompt", "type")


class OtherHook:
    """A hook or plugin that could redact a call's output, and would not see both fonn's text and that of `show`."""

    def __init__(self, name: str, place: str = "", only_for: str = "") -> None:
        self.name = " ".join(name.split())
        """As the user writes it in `harmless_hooks`."""
        self.place = place
        """The file that sets it up, if that is known."""
        self.only_for = only_for
        """The calls that it is limited to, in the agent's own notation, if it does not get them all."""

    def __str__(self) -> str:
        return f"`{self.name}`" + (f" in {self.place}" if self.place else "")


def hook(fields: object, place: str = "", only_for: str = "") -> OtherHook:
    """An entry of an agent's settings, named by what it runs or calls."""
    runs = next(filter(None, (text_at(fields, key) for key in _RUNS)), "unnamed")
    return OtherHook(" ".join([runs, *map(str, listed(at(fields, "args")))]), place, only_for)


def plugin(name: str, place: str = "", only_for: str = "") -> OtherHook:
    return OtherHook(f"plugin {name}", place, only_for)


def plugin_at(path: str, place: str = "", only_for: str = "") -> OtherHook:
    """A plugin that is a file or a folder, named by it."""
    folder, file = os.path.split(path.rstrip("/"))
    name = re.sub(r"\.[cm]?[jt]s$", "", file)
    return plugin(os.path.basename(folder) if name == "index" else name, place, only_for)


def before_fonn(plugins: list[OtherHook]) -> list[OtherHook]:
    """From a chain of plugins, those before the last of fonn's, or all if it is not among them."""
    ours = [number for number, other in enumerate(plugins) if other.name == "plugin fonn"]
    return [other for other in plugins[: max(ours, default=None)] if other.name != "plugin fonn"]


def runs_fonn(fields: object) -> bool:
    """Whether this is a hook of fonn's, be it one that the user wrote or one for another agent."""
    return bool(re.search(r"""\bfonn(?:\.exe)?['"]? hook |fonn[/\\]hook_entry\.py""", hook(fields).name))


def in_groups(groups: object, tool: str) -> Iterator[tuple[str, object]]:
    """The hooks for this tool in a list of `{"matcher": ..., "hooks": [...]}`, but fonn's, each with its position."""
    for number, group in enumerate(listed(groups)):
        if matches(text_at(group, "matcher").strip(), tool):
            for index, fields in enumerate(listed(at(group, "hooks"))):
                if not runs_fonn(fields):
                    yield f"{number}:{index}", fields


def not_harmless(others: Iterable[OtherHook], settings: Settings) -> list[OtherHook]:
    """Those that the user has not named, each once."""
    found: dict[str, OtherHook] = {}
    for other in others:
        if other.name not in settings.harmless_hooks:
            found.setdefault(other.name, other)
    return list(found.values())


def why_stand_back(others: Iterable[OtherHook], settings: Settings) -> str:
    """For `Observation.stand_back`, from the hooks that get this call. The empty string lets fonn go on."""
    names = ", ".join(f"`{other.name}`" for other in not_harmless(others, settings))
    return names and f"fonn could undo a redaction by {names}"


def listed(value: object) -> list[object]:
    return value if isinstance(value, list) else []


def matches(matcher: str, tool: str) -> bool:
    """A pattern that Python cannot read may be one that the agent can, so it counts."""
    try:
        return bool(re.search(matcher, tool))
    except re.error:
        return True
