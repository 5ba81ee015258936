"""pi: an extension hands over the `tool_result` event, after pi has cut the output and added the exit status.

For a command that may pipe a run, it also asks in `tool_call` for the variables that have the run watched.
"""

from __future__ import annotations

import os
import re

from fonn import limits
from fonn.engine.observation import Observation
from fonn.hosts.base import Host
from fonn.hosts.logs.call import ShellCall
from fonn.hosts.shared import agent_files, cut_output, other_hooks
from fonn.nested import Json, at, text_at

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from fonn.engine.decision import Decision
    from fonn.hosts.shared.other_hooks import OtherHook
    from fonn.hosts.shared.watched_calls import FailedCall
    from fonn.install.plan import Plan, Setup
    from fonn.settings import Settings

_FAILED = r"Command exited with code (-?\d{1,10})"
_CUT = r"\[Showing (?:lines|last) .{1,80}?\. (?:Full output: (.+)|Could not save the full output: .*)\]"
_SAVED_NAME = r"pi-bash-[0-9a-f]{16}\.log"
_ONLY_FOR = "piped runs and outputs that pi has cut"


class Pi(Host):
    title = "pi"
    program = "pi"
    oldest_version = (0, 73, 1)
    before_oldest = "an older release may ignore the shorter text of a failure"
    shows = 50_000

    _shown = ""
    _status = ""
    _failed: FailedCall | None = None

    def observe(self, payload: Json, settings: Settings) -> Observation | None:
        failed_call = None
        if name := text_at(payload, "failedCall"):
            from fonn.hosts.shared.watched_calls import FailedCall

            failed_call = FailedCall(name, _watched_call(payload, settings), settings)
        # The result of a call that another tool made goes to that tool's script.
        if payload.get("toolName") != "bash" or payload.get("parentToolCallId"):
            return None
        shown, exit_code = _only_text(payload), 0
        if payload.get("isError"):
            # Before 0.67.67 pi ignored the reply to a failure. It left these out of the event too.
            if "details" not in payload and "structuredContent" not in payload:
                return None
            shown, _, last = shown.rpartition("\n\n")
            if not (failed := re.fullmatch(_FAILED, last)):
                return None
            self._status, exit_code = f"\n{last}", int(failed[1])
        elif not shown:
            return None
        self._shown, self._failed = shown, failed_call
        tail, _, last = shown.rpartition("\n\n")
        structured = text_at(payload, "structuredContent", "output")
        notice = None if structured == shown else re.fullmatch(_CUT, last)
        if not notice and len(shown) < limits.MIN_LENGTH:
            return None
        if failed_call and failed_call.keeps_exact(shown, is_cut=bool(notice)):
            return None
        observation = _call(payload, shown, exit_code)
        if notice:
            whole_text = cut_output.saved_output(notice[1] or "", cut_output.temporary_folder(), _SAVED_NAME, tail)
            if whole_text is None and at(payload, "structuredContent", "truncated") is False and tail in structured:
                whole_text = structured
            cut_output.widen(observation, whole_text, self.shows)
            if whole_text is not None:
                observation.stand_back = _why_stand_back(payload, settings)
        return observation

    def shell_call(self, payload: Json) -> ShellCall | None:
        if payload.get("toolName") != "bash" or "starting" in payload:
            return None
        call = _call(payload)
        return ShellCall(call.command, call.session, call.folder, call.shell)

    def reply(self, payload: Json, decision: Decision) -> Json | None:
        return self._noted(decision.text) or _result(decision.text + self._status)

    def answer(self, payload: Json, settings: Settings) -> Json | None:
        if "starting" not in payload:
            return self._noted(self._shown)
        from fonn.hosts.shared.watched_calls import prepared

        call = _watched_call(payload, settings)
        if prefix := _setting("shellCommandPrefix", call.folder):
            call.command = f"{prefix}\n{call.command}"
        return prepared(call, os.path.basename(_setting("shellPath", call.folder) or "bash"), os.environ, settings)

    def _noted(self, text: str) -> Json | None:
        noted = self._failed.with_note(text) if self._failed else text
        return None if noted == text else _result(noted + (self._status and f"\n{self._status}"))

    def plan(self, setup: Setup) -> Plan:
        from pathlib import Path

        from fonn.hosts.shared.shims import watching_shim
        from fonn.install.plan import OwnFile, Plan

        folder = Path(_user_folder())
        extensions = (setup.project / ".pi" if setup.project else folder) / "extensions"
        steps = ["Restart pi, or type /reload in it."]
        if setup.project:
            steps.append("pi loads a project's extensions only once you have told it to trust the project.")
        return Plan(
            folder,
            [OwnFile(extensions / "fonn.ts", watching_shim("pi", "pi_extension.js"))],
            notes=[
                "The extension hands long output of the bash tool to fonn, and keeps the original on any trouble.",
                "It also watches piped runs, and adds a note if one fails. `watch = false` turns that off.",
            ],
            next_steps=steps,
        )

    def sample(self, output: str, command: str, folder: str) -> Json:
        return {
            "type": "tool_result",
            "toolName": "bash",
            "input": {"command": command},
            "content": [{"type": "text", "text": output}],
            "isError": False,
            "context": {"cwd": folder, "sessionId": "sample"},
        }

    def delivered(self, reply: Json) -> str:
        return _only_text(reply)

    def other_hooks(self, setup: Setup) -> Iterator[OtherHook]:
        return iter(_earlier_extensions(str(setup.project or os.getcwd())))


def _call(payload: Json, shown: str = "", exit_code: int | None = None) -> Observation:
    return Observation(
        shown,
        command=text_at(payload, "input", "command"),
        exit_code=exit_code,
        agent="pi",
        session=text_at(payload, "context", "sessionId"),
        folder=text_at(payload, "context", "cwd"),
    )


def _watched_call(payload: Json, settings: Settings) -> Observation:
    """An earlier extension sees only the pipe's text."""
    call = _call(payload)
    call.stand_back = _why_stand_back(payload, settings)
    return call


def _why_stand_back(payload: Json, settings: Settings) -> str:
    given = map(str, other_hooks.listed(at(payload, "context", "earlier")))
    earlier = [*map(other_hooks.plugin_at, given), *_earlier_extensions(text_at(payload, "context", "cwd"))]
    return other_hooks.why_stand_back(earlier, settings)


def _setting(key: str, project: str) -> str:
    """The project's settings come before the user's."""
    paths = (os.path.join(folder, "settings.json") for folder in (os.path.join(project, ".pi"), _user_folder()))
    return next(filter(None, (text_at(agent_files.settings_naming(path, key), key) for path in paths)), "")


def _earlier_extensions(project: str) -> list[OtherHook]:
    """Extensions form a chain. One before fonn has seen only what pi kept, and one after it sees fonn's text.

    pi takes the project's and then the user's: those in the settings, then those in the folder. Packages come last.
    """
    found = []
    for folder in (os.path.join(project, ".pi"), _user_folder()):
        settings, extensions = os.path.join(folder, "settings.json"), os.path.join(folder, "extensions")
        for path in other_hooks.listed(agent_files.settings_naming(settings, "extensions").get("extensions")):
            # These signs turn an extension off.
            if isinstance(path, str) and not path.startswith(("!", "-")):
                found.append(other_hooks.plugin_at(path, settings, _ONLY_FOR))
        for path in agent_files.files_in(extensions):
            is_extension = path.endswith((".js", ".ts")) or os.path.isdir(path)
            if is_extension and not os.path.basename(path).startswith((".", "node_modules")):
                found.append(other_hooks.plugin_at(path, extensions, _ONLY_FOR))
    return other_hooks.before_fonn(found)


def _user_folder() -> str:
    return os.path.abspath(os.path.expanduser(os.environ.get("PI_CODING_AGENT_DIR") or "~/.pi/agent"))


def _result(text: str) -> Json:
    return {"content": [{"type": "text", "text": text}]}


def _only_text(result: Json) -> str:
    """Another extension may have added parts, which a replacement would drop."""
    content = result.get("content")
    return text_at(content[0], "text") if isinstance(content, list) and len(content) == 1 else ""


HOST = Pi
