"""The hooks that Copilot runs beside fonn's. They form a chain, in which each gets the text of the one before."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator

from fonn.hosts.shared import agent_files, other_hooks
from fonn.hosts.shared.other_hooks import OtherHook, listed
from fonn.nested import Json, at, text_at
from fonn.system import WINDOWS

_EVENTS = ("postToolUse", "PostToolUse")
_PROJECT_SETTINGS = (".claude", os.path.join(".github", "copilot"))
_SAVED = "outputs that Copilot has cut or compacted"


def user_folder() -> str:
    return os.path.abspath(os.environ.get("COPILOT_HOME") or os.path.expanduser("~/.copilot"))


def user_settings() -> list[str]:
    return [os.path.join(user_folder(), name) for name in ("settings.json", "config.json")]


def bypassed(tool: str, folder: str, from_saved_file: bool) -> Iterator[OtherHook]:
    """Those that get a call of this tool, and would miss either fonn's text or that of `show`."""
    stages = [
        [(path, fields) for path in paths for fields in _hooks_in(path)] for paths in _stages(_project_roots(folder))
    ]
    ours = [number for number, stage in enumerate(stages) if any(other_hooks.runs_fonn(hook) for _, hook in stage)]
    for number, stage in enumerate(stages):
        may_be_earlier = not ours or number <= ours[-1]
        for path, fields in stage:
            if other_hooks.runs_fonn(fields) or not _gets(fields, tool):
                continue
            if not _gets(fields, tool.removeprefix("read_")):
                yield other_hooks.hook(fields, path, f"outputs of {tool}")
            elif may_be_earlier and from_saved_file:
                yield other_hooks.hook(fields, path, _SAVED)


def _stages(roots: list[str]) -> Iterator[list[str]]:
    """The files, in Copilot's order. Within a stage the order is the file system's, so it is not known.

    Extensions come after them all.
    """
    user = user_folder()
    yield agent_files.files_in(_policy_folder(), ".json")
    yield _json_under(os.path.join(user, "hooks"))
    yield user_settings()
    yield [path for root in roots for path in _json_under(os.path.join(root, ".github", "hooks"))]
    folders = [os.path.join(root, name) for root in roots for name in _PROJECT_SETTINGS]
    yield [os.path.join(folder, name) for folder in folders for name in ("settings.json", "settings.local.json")]
    markets = agent_files.files_in(os.path.join(user, "installed-plugins"))
    plugins = [plugin for market in markets for plugin in agent_files.files_in(market)]
    yield [os.path.join(plugin, name) for plugin in plugins for name in ("hooks.json", "hooks/hooks.json")]


def _policy_folder() -> str:
    if WINDOWS:
        return os.path.join(os.environ.get("PROGRAMDATA", "C:\\ProgramData"), "GitHub", "Copilot", "policy.d")
    return "/etc/github-copilot/policy.d"


def _json_under(folder: str) -> list[str]:
    return [
        os.path.join(parent, name) for parent, _, names in os.walk(folder) for name in names if name.endswith(".json")
    ]


def _project_roots(folder: str) -> list[str]:
    """The folder, and the top of its repository."""
    tops = (top for top in agent_files.folders_up_from(folder) if os.path.exists(os.path.join(top, ".git")))
    return list(dict.fromkeys((next(tops, folder), folder)))


def _hooks_in(path: str) -> Iterator[Json]:
    """An entry is a hook, or in Claude Code's shape a group of them with one matcher."""
    data = agent_files.settings_naming(path, *_EVENTS)
    for entry in (entry for event in _EVENTS for entry in listed(at(data, "hooks", event))):
        for fields in listed(at(entry, "hooks")) or [entry]:
            if isinstance(fields, dict):
                yield {"matcher": text_at(entry, "matcher")} | fields


def _gets(fields: Json, tool: str) -> bool:
    """A matcher covers the whole name, and may use Claude Code's."""
    matcher = text_at(fields, "matcher")
    try:
        return not matcher or any(re.fullmatch(matcher, name) for name in (tool, "Bash"))
    except re.error:
        return True
