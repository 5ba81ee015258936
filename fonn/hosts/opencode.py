"""OpenCode: a plugin hands over the two arguments of `tool.execute.after`, after OpenCode has cut the output.

For a command that may pipe a run, it also asks in `shell.env` for the variables that have the run watched.
"""

from __future__ import annotations

import os
import sys

from fonn import limits
from fonn.engine.observation import Observation
from fonn.hosts.base import Host
from fonn.hosts.logs.call import ShellCall
from fonn.hosts.shared import agent_files, cut_output, other_hooks
from fonn.nested import Json, at, text_at
from fonn.system import WINDOWS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from fonn.engine.decision import Decision
    from fonn.hosts.shared.other_hooks import OtherHook
    from fonn.hosts.shared.watched_calls import FailedCall
    from fonn.install.plan import Plan, Problem, Setup
    from fonn.settings import Settings

_SAVED_NAME = r"tool_[0-9A-Za-z]{26}"
_SETTINGS = ("opencode.jsonc", "opencode.json")
_CUT = "piped runs and outputs that OpenCode has cut, if it loads before fonn"


class OpenCode(Host):
    title = "OpenCode"
    program = "opencode"
    # 1.2.27 uses replies, but the whole of an output that it cut is not found.
    oldest_version = (1, 14, 48)
    shows = 50_000

    _failed: FailedCall | None = None

    def observe(self, payload: Json, settings: Settings) -> Observation | None:
        shown, metadata = text_at(payload, "output", "output"), at(payload, "output", "metadata")
        exit_code, was_cut = at(metadata, "exit"), at(metadata, "truncated") is True
        if name := text_at(payload, "failedCall"):
            from fonn.hosts.shared.watched_calls import FailedCall

            self._failed = FailedCall(name, _watched_call(payload, settings), settings)
        # A command that timed out or was stopped has no exit code.
        if text_at(payload, "input", "tool") != "bash" or not isinstance(exit_code, int):
            self._failed = None
            return None
        if not was_cut and len(shown) < limits.MIN_LENGTH:
            return None
        if self._failed and self._failed.keeps_exact(shown, was_cut):
            return None
        directory = text_at(payload, "directory")
        observation = _call(payload, shown, exit_code)
        if was_cut:
            path = text_at(metadata, "outputPath")
            folder = os.path.join(_folder("XDG_DATA_HOME", "~/.local/share"), "tool-output")
            tail = shown.partition(f"{path}\n\n")[2] or shown
            saved = cut_output.saved_output(path, folder, _SAVED_NAME, tail)
            cut_output.widen(observation, saved, max(_limit(directory), len(tail)))
            if saved is not None:
                earlier = _earlier_plugins(payload.get("plugins"), directory)
                observation.stand_back = other_hooks.why_stand_back(earlier, settings)
        return observation

    def shell_call(self, payload: Json) -> ShellCall | None:
        if text_at(payload, "input", "tool") != "bash" or "starting" in payload:
            return None
        call = _call(payload)
        return ShellCall(call.command, call.session, call.folder, call.shell)

    def reply(self, payload: Json, decision: Decision) -> Json | None:
        return {"output": self._failed.with_note(decision.text) if self._failed else decision.text}

    def answer(self, payload: Json, settings: Settings) -> Json | None:
        if "starting" in payload:
            from fonn.hosts.shared.watched_calls import prepared

            shell, of_plugins = _posix_shell(text_at(payload, "starting", "shell")), at(payload, "starting", "env")
            inherited = {**os.environ, **(of_plugins if isinstance(of_plugins, dict) else {})}
            return prepared(_watched_call(payload, settings), shell, inherited, settings)
        shown = text_at(payload, "output", "output")
        return {"output": self._failed.with_note(shown)} if self._failed and self._failed.note(shown) else None

    def plan(self, setup: Setup) -> Plan:
        from pathlib import Path

        from fonn.hosts.shared.shims import watching_shim
        from fonn.install.plan import OwnFile, Plan

        folder = Path(_config_folder()).absolute()
        plugins = (setup.project / ".opencode" if setup.project else folder) / "plugins"
        return Plan(
            folder,
            [OwnFile(plugins / "fonn.js", watching_shim("opencode", "opencode_plugin.js"))],
            notes=[
                "The plugin hands long output of the bash tool to fonn, and keeps the original on any trouble.",
                "It also watches piped runs, and adds a note if one fails. `watch = false` turns that off.",
            ],
            next_steps=["Restart OpenCode, which loads plugins when it starts."],
        )

    def sample(self, output: str, command: str, folder: str) -> Json:
        return {
            "input": {"tool": "bash", "sessionID": "sample", "callID": "sample", "args": {"command": command}},
            "output": {"title": command, "output": output, "metadata": {"exit": 0, "truncated": False}},
            "directory": folder,
        }

    def delivered(self, reply: Json) -> str:
        return text_at(reply, "output")

    def other_hooks(self, setup: Setup) -> Iterator[OtherHook]:
        return _plugins_on_disk(str(setup.project or os.getcwd()))

    def problems(self, setup: Setup) -> Iterator[Problem]:
        from fonn.install.plan import Problem

        if os.environ.get("OPENCODE_PURE", "").lower() in ("1", "true"):
            yield Problem("OPENCODE_PURE is set, so OpenCode loads no plugins", "unset OPENCODE_PURE")


def _call(payload: Json, shown: str = "", exit_code: int | None = None) -> Observation:
    directory, workdir = text_at(payload, "directory"), text_at(payload, "input", "args", "workdir")
    return Observation(
        shown,
        command=text_at(payload, "input", "args", "command"),
        shell=_shell(),
        exit_code=exit_code,
        agent="opencode",
        session=text_at(payload, "input", "sessionID"),
        folder=os.path.join(directory, workdir) if workdir else directory,
    )


def _watched_call(payload: Json, settings: Settings) -> Observation:
    """An earlier plugin sees only the pipe's text."""
    call = _call(payload)
    earlier = _earlier_plugins(payload.get("plugins"), text_at(payload, "directory"))
    call.stand_back = other_hooks.why_stand_back(earlier, settings)
    return call


def _earlier_plugins(in_order: object, directory: str) -> list[OtherHook]:
    """Plugins form a chain. One before fonn has seen only what OpenCode kept, and one after it sees fonn's text."""
    if not isinstance(in_order, list):
        return list(_plugins_on_disk(directory))
    return other_hooks.before_fonn([_plugin(entry) for entry in in_order])


def _plugins_on_disk(directory: str) -> Iterator[OtherHook]:
    """Their order is the file system's, which only a running OpenCode can tell."""
    projects = list(agent_files.folders_up_from(directory))
    folders = [_config_folder(), _folder("XDG_CONFIG_HOME", "~/.config")]
    folders += (os.path.join(project, ".opencode") for project in projects)
    for path in (os.path.join(folder, name) for folder in (*folders, *projects) for name in _SETTINGS):
        for entry in other_hooks.listed(agent_files.settings_naming(path, "plugin").get("plugin")):
            yield _plugin(entry, path)
    for folder in (os.path.join(folder, name) for folder in folders for name in ("plugin", "plugins")):
        for path in agent_files.files_in(folder):
            if path.endswith((".js", ".ts")) and os.path.basename(path) != "fonn.js":
                yield other_hooks.plugin_at(path, folder, _CUT)


def _plugin(entry: object, place: str = "") -> OtherHook:
    """An entry is a path, a URL or a package with its version, alone or in a list with its options."""
    from urllib.parse import unquote

    source = str(entry[0] if isinstance(entry, list) and entry else entry)
    if source.startswith(("file:", ".", "~")) or os.path.isabs(source):
        return other_hooks.plugin_at(unquote(source), place, _CUT)
    return other_hooks.plugin(source[:1] + source[1:].partition("@")[0], place, _CUT)


def _shell() -> str:
    """The tool is called `bash` everywhere. On Windows it runs PowerShell, unless SHELL names another."""
    named = os.path.basename(os.environ.get("SHELL", "")).lower().removesuffix(".exe")
    return "powershell" if WINDOWS and named in ("", "pwsh", "powershell") else "posix"


def _posix_shell(configured: str) -> str:
    """The name of the shell that OpenCode starts. It runs no command in fish or nu."""
    named = os.path.basename(configured or os.environ.get("SHELL", ""))
    usual = "zsh" if sys.platform == "darwin" else "bash"
    return usual if named in ("", "fish", "nu") else named


def _limit(directory: str) -> int:
    """`tool_output.max_bytes`, where the project's settings come before the user's."""
    for folder in (os.path.join(directory, ".opencode"), directory, _config_folder()):
        for name in _SETTINGS:
            limit = at(agent_files.settings_naming(os.path.join(folder, name), "max_bytes"), "tool_output", "max_bytes")
            if isinstance(limit, int) and limit > 0:
                return limit
    return OpenCode.shows


def _config_folder() -> str:
    return os.environ.get("OPENCODE_CONFIG_DIR") or _folder("XDG_CONFIG_HOME", "~/.config")


def _folder(variable: str, default: str) -> str:
    """OpenCode follows the XDG layout on macOS too."""
    return os.path.join(os.environ.get(variable) or os.path.expanduser(default), "opencode")


HOST = OpenCode
