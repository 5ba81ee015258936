"""OpenCode: a plugin hands over the two arguments of `tool.execute.after`, after OpenCode has cut the output."""

from __future__ import annotations

import os

from fonn import limits
from fonn.engine.observation import Observation
from fonn.hosts.base import Host
from fonn.hosts.shared import agent_files, cut_output
from fonn.nested import Json, at, text_at
from fonn.system import WINDOWS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from fonn.engine.decision import Decision
    from fonn.install.plan import Plan, Problem, Setup
    from fonn.settings import Settings

_SAVED_NAME = r"tool_[0-9A-Za-z]{26}"


class OpenCode(Host):
    title = "OpenCode"
    program = "opencode"
    oldest_version = (1, 14, 48)
    shows = 50_000

    def observe(self, payload: Json, settings: Settings) -> Observation | None:
        shown, metadata = text_at(payload, "output", "output"), at(payload, "output", "metadata")
        exit_code, was_cut = at(metadata, "exit"), at(metadata, "truncated") is True
        # A command that timed out or was stopped has no exit code.
        if text_at(payload, "input", "tool") != "bash" or not isinstance(exit_code, int):
            return None
        if len(shown) < limits.MIN_LENGTH and not was_cut:
            return None
        directory = text_at(payload, "directory")
        workdir = text_at(payload, "input", "args", "workdir")
        observation = Observation(
            shown,
            command=text_at(payload, "input", "args", "command"),
            shell=_shell(),
            exit_code=exit_code,
            agent="opencode",
            session=text_at(payload, "input", "sessionID"),
            folder=os.path.join(directory, workdir) if workdir else directory,
        )
        if was_cut:
            path = text_at(metadata, "outputPath")
            folder = os.path.join(_folder("XDG_DATA_HOME", "~/.local/share"), "tool-output")
            tail = shown.partition(f"{path}\n\n")[2] or shown
            saved = cut_output.saved_output(path, folder, _SAVED_NAME, tail)
            cut_output.widen(observation, saved, max(_limit(directory), len(tail)))
        return observation

    def reply(self, payload: Json, decision: Decision) -> Json | None:
        return None if decision.replacement is None else {"output": decision.replacement}

    def plan(self, setup: Setup) -> Plan:
        from pathlib import Path

        from fonn.hosts.shared.shims import shim
        from fonn.install.plan import OwnFile, Plan

        folder = Path(_config_folder()).absolute()
        plugins = (setup.project / ".opencode" if setup.project else folder) / "plugins"
        return Plan(
            folder,
            [OwnFile(plugins / "fonn.js", shim("opencode", "ask_fonn.js", "opencode_plugin.js"))],
            notes=["The plugin hands long output of the bash tool to fonn, and keeps the original on any trouble."],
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

    def problems(self, setup: Setup) -> Iterator[Problem]:
        from fonn.install.plan import Problem

        if os.environ.get("OPENCODE_PURE", "").lower() in ("1", "true"):
            yield Problem("OPENCODE_PURE is set, so OpenCode loads no plugins", "unset OPENCODE_PURE")


def _shell() -> str:
    """The tool is called `bash` everywhere. On Windows it runs PowerShell, unless SHELL names another."""
    named = os.path.basename(os.environ.get("SHELL", "")).lower().removesuffix(".exe")
    return "powershell" if WINDOWS and named in ("", "pwsh", "powershell") else "posix"


def _limit(directory: str) -> int:
    """`tool_output.max_bytes`, where the project's settings come before the user's."""
    for folder in (os.path.join(directory, ".opencode"), directory, _config_folder()):
        for name in ("opencode.jsonc", "opencode.json"):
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
