"""Hermes Agent: a plugin hands over the arguments of `transform_tool_result`, whose text is already cut and masked."""

from __future__ import annotations

import json
import os
import re

from fonn import limits
from fonn.engine.observation import Observation
from fonn.hosts.base import Host
from fonn.hosts.shared import cut_output, other_hooks
from fonn.nested import Json, at, parsed, text_at
from fonn.system import WINDOWS, launcher

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from pathlib import Path

    from fonn.engine.decision import Decision
    from fonn.hosts.shared.other_hooks import OtherHook
    from fonn.install.plan import Plan, Problem, Setup
    from fonn.settings import Settings

_CUT = r"\n\n\.\.\. \[OUTPUT TRUNCATED - [\d,]+ chars omitted out of [\d,]+ total\] \.\.\.\n\n"
_UNFINISHED = r"\[Command (?:timed out|interrupted)[^\n]*\]\s*\Z"
# Releases after 0.19.0 save what they cut. Reading that file follows their source, and has not been run.
_SAVED_NAME = r"out-\d+-\d+-[0-9a-f]+\.log"


class Hermes(Host):
    title = "Hermes Agent"
    program = "hermes"
    oldest_version = (0, 13, 0)
    has_project_scope = False
    shows = 50_000

    def observe(self, payload: Json, settings: Settings) -> Observation | None:
        # A call without an id comes from a script in `execute_code`.
        if payload.get("tool_name") != "terminal" or not payload.get("tool_call_id") or _is_remote():
            return None
        result = _result(payload)
        shown, exit_code = text_at(result, "output"), result.get("exit_code")
        if len(shown) < limits.MIN_LENGTH or not isinstance(exit_code, int) or result.get("error"):
            return None
        if re.search(_UNFINISHED, shown[-200:]):
            return None
        observation = Observation(
            shown,
            command=text_at(payload, "args", "command"),
            exit_code=exit_code,
            agent="hermes",
            session=text_at(payload, "session_id"),
            folder=text_at(payload, "args", "workdir") or os.environ.get("TERMINAL_CWD") or os.getcwd(),
        )
        if gap := re.search(_CUT, shown):
            # The line that was cut in two may be masked differently in the file.
            head, tail = shown[: gap.start()].rpartition("\n")[0], shown[gap.end() :].partition("\n")[2]
            folder = os.path.join(_home(), "cache", "terminal-output")
            saved = cut_output.saved_output(text_at(result, "full_output_path"), folder, _SAVED_NAME, head, tail)
            capped = saved is not None and not saved.rstrip().endswith(shown[-100:].rstrip())
            cut_output.widen(observation, None if capped else saved, len(shown))
        others = _bypassed(payload.get("plugins"), from_saved_file=observation.text != shown)
        observation.stand_back = other_hooks.why_stand_back(map(other_hooks.plugin, others), settings)
        return observation

    def reply(self, payload: Json, decision: Decision) -> Json | None:
        result = _result(payload) | {"output": _with_real_home(decision.text)}
        if decision.observation.whole:
            result.pop("truncation_note", None)
        return {"result": json.dumps(result, ensure_ascii=False)}

    def plan(self, setup: Setup) -> Plan:
        from fonn.hosts.shared.shims import shim
        from fonn.install.plan import OWN_FILE_MARK, Entries, InstallError, OwnFile, Plan

        if setup.project:
            raise InstallError("Hermes enables plugins for the user, not for a project: leave out --project")
        folder = _active_profile()
        plugin = folder / "plugins" / "fonn"
        manifest = f"# {OWN_FILE_MARK}\nname: fonn\ndescription: Shortens terminal output, after saving the original\n"
        return Plan(
            folder,
            [
                OwnFile(plugin / "plugin.yaml", manifest),
                OwnFile(plugin / "__init__.py", shim("hermes", "hermes_plugin.py")),
                Entries(
                    folder / "config.yaml",
                    ("plugins", "enabled"),
                    ["fonn"],
                    lambda name: name == "fonn",
                    users_write_these=True,
                ),
            ],
            notes=["The plugin hands long output of the terminal tool to fonn, and keeps the original on any trouble."],
            next_steps=["Restart Hermes, and its gateway if you run one."],
        )

    def sample(self, output: str, command: str, folder: str) -> Json:
        return {
            "tool_name": "terminal",
            "args": {"command": command, "workdir": folder},
            "result": json.dumps({"output": output, "exit_code": 0, "error": None}),
            "session_id": "sample",
            "tool_call_id": "sample",
            "plugins": {},
        }

    def delivered(self, reply: Json) -> str:
        return text_at(_result(reply), "output")

    def problems(self, setup: Setup) -> Iterator[Problem]:
        from fonn.install.documents import read_data
        from fonn.install.plan import Problem

        folder = _active_profile()
        config = read_data(folder / "config.yaml")
        if "fonn" in _names(config, "disabled"):
            yield Problem("fonn is listed in plugins.disabled", "run `hermes plugins enable fonn`")
        if (backend := text_at(config, "terminal", "backend")) not in ("", "local"):
            yield Problem(
                f"commands run on the {backend} backend, where `fonn show` cannot, so nothing is shortened",
                "set terminal.backend to local, or uninstall fonn from Hermes",
            )

    def other_hooks(self, setup: Setup) -> Iterator[OtherHook]:
        from fonn.hosts.shared import stood_back

        for name in _enabled_plugins():
            # Only a running Hermes knows which hooks a plugin uses.
            is_known = f"`plugin {name}`" in stood_back.last_reason("hermes")
            yield other_hooks.plugin(name, only_for="" if is_known else "every call, if it transforms tools' results")


def _bypassed(by_hook: object, from_saved_file: bool) -> list[str]:
    """Plugins on fonn's own hook all get the original, and the first answer wins. The other two hooks come before."""
    if not isinstance(by_hook, dict):
        return _enabled_plugins()
    hooks = ["transform_tool_result", *(("transform_terminal_output", "tool_execution") if from_saved_file else ())]
    return [str(name) for hook in hooks for name in other_hooks.listed(by_hook.get(hook))]


def _enabled_plugins() -> list[str]:
    from fonn.install.documents import read_data

    config = read_data(_active_profile() / "config.yaml")
    return [name for name in _names(config, "enabled") if name not in ("fonn", *_names(config, "disabled"))]


def _result(event: Json) -> Json:
    """Hermes passes a tool's result as a string of JSON."""
    result = parsed(text_at(event, "result"))
    return result if isinstance(result, dict) else {}


def _is_remote() -> bool:
    """In a container or on another machine, the footer's command would find nothing."""
    return os.environ.get("TERMINAL_ENV", "").strip().lower() not in ("", "local")


def _with_real_home(text: str) -> str:
    """If this folder exists, Hermes may make it each command's HOME, where `fonn show` would find no archive."""
    if WINDOWS or not os.path.isdir(os.path.join(_home(), "home")):
        return text
    before, command, after = text.rpartition(launcher.show_command())
    return f"{before}HOME={launcher.shell_words([os.path.expanduser('~')])} {command}{after}"


def _home() -> str:
    if home := os.environ.get("HERMES_HOME", "").strip():
        return home
    if WINDOWS:
        return os.path.join(os.environ.get("LOCALAPPDATA") or os.path.expanduser("~/AppData/Local"), "hermes")
    return os.path.expanduser("~/.hermes")


def _active_profile() -> Path:
    """Each profile has plugins and settings of its own. `hermes profile use` picks the one that starts."""
    from pathlib import Path

    from fonn.hosts.shared.agent_files import text_of

    home = Path(_home()).absolute()
    name = text_of(str(home / "active_profile")).strip()
    return home / "profiles" / name if name and (home / "profiles" / name).is_dir() else home


def _names(config: Json, key: str) -> list[str]:
    return [name for name in other_hooks.listed(at(config, "plugins", key)) if isinstance(name, str)]


HOST = Hermes
