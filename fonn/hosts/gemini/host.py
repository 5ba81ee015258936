"""Gemini CLI: an `AfterTool` hook, which gets the whole output before Gemini cuts it.

Its reply can put text in the output's place in two ways. A denial reaches the model as an error, so it serves only
for a command that failed. The better way is to have `read_file` answer the call: see `handover`.
"""

from __future__ import annotations

import os
import re

from fonn import limits, paths
from fonn.engine import render
from fonn.engine.observation import Observation
from fonn.hosts.base import Host
from fonn.hosts.gemini import handover
from fonn.hosts.gemini import settings as gemini_settings
from fonn.hosts.logs.call import ShellCall
from fonn.hosts.shared import agent_files
from fonn.hosts.shared.other_hooks import why_stand_back
from fonn.nested import Json, at, text_at
from fonn.system import WINDOWS, launcher

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from fonn.engine.decision import Decision
    from fonn.hosts.shared.other_hooks import OtherHook
    from fonn.install.plan import Plan, Problem, Setup
    from fonn.settings import Settings

_OPENING = r'(?:<untrusted_context(?: source="[\w-]+")?>\n)?Output: '
_CLOSING = (
    r"(?:\nExit Code: (?P<code>-?\d{1,10}))?(?P<signal>\nSignal: \w+)?(?:\nBackground PIDs: [\d, ]+)?"
    r"(?:\nProcess Group PGID: \d+)?(?:\n</untrusted_context>)?\Z"
)
_MAX_CLOSING = 2_000
_HANDOVER = (
    "It hands the shorter text over in a file in Gemini's temporary folder, so Gemini shows you a ReadFile step."
)
_ON_WINDOWS = (
    "On Windows only failing commands are shortened. A passing one needs Gemini's read_file tool to hand the text "
    "over, which has not been tested there."
)


class Gemini(Host):
    title = "Gemini CLI"
    program = "gemini"
    oldest_version = (0, 40, 1)
    before_oldest = "an older release may ignore the shorter text"
    shows = 40_000

    _opening = ""
    _closing = ""
    _handover_folder = ""

    def observe(self, payload: Json, settings: Settings) -> Observation | None:
        content = text_at(payload, "tool_response", "llmContent")
        if (call := self.shell_call(payload)) is None:
            return None
        if len(content) < limits.MIN_LENGTH or at(payload, "tool_response", "error"):
            return None
        # Releases that keep their transcript in this older format may ignore the reply.
        if text_at(payload, "transcript_path").endswith(".json"):
            return None
        # A cancelled command, one in the background and a summary all start differently.
        opening = re.match(_OPENING, content)
        closing = re.compile(_CLOSING).search(content, len(content) - _MAX_CLOSING)
        if not opening or not closing or closing["signal"]:
            return None
        self._opening, self._closing = opening[0], closing[0]
        project = text_at(payload, "cwd")
        observation = Observation(
            content[opening.end() : closing.start()],
            command=call.command,
            shell=call.shell,
            exit_code=int(closing["code"] or 0),
            agent="gemini",
            session=call.session,
            folder=call.folder,
            stand_back=why_stand_back(gemini_settings.hooks_beside_fonn(project), settings),
        )
        in_force = gemini_settings.load(project)
        limit = gemini_settings.output_limit(in_force, self.shows)
        if render.size(content) > limit:
            observation.budget = observation.native_size = limit - len(self._opening + self._closing)
        if not WINDOWS and not handover.has_long_line(content):
            self._handover_folder = handover.folder_for(text_at(payload, "transcript_path"), project, in_force)
        return observation if self._handover_folder or observation.exit_code else None

    def shell_call(self, payload: Json) -> ShellCall | None:
        if payload.get("hook_event_name") != "AfterTool" or payload.get("tool_name") != "run_shell_command":
            return None
        project, directory = text_at(payload, "cwd"), text_at(payload, "tool_input", "dir_path")
        folder, shell = os.path.join(project, directory) if directory else project, "powershell" if WINDOWS else "posix"
        call = ShellCall(text_at(payload, "tool_input", "command"), text_at(payload, "session_id"), folder, shell)
        call.goes_on = at(payload, "tool_input", "is_background") is True
        return call

    def reply(self, payload: Json, decision: Decision) -> Json | None:
        # The footer goes outside <untrusted_context>: Gemini distrusts a command whose path was inside it.
        body, footer = (text.removesuffix("\n") for text in (decision.body or "", decision.footer))
        text = f"{self._opening}{body}{self._closing}\n{footer}"
        if self._handover_folder and (call := handover.tool_call(self._handover_folder, decision.id or "", text)):
            return {"hookSpecificOutput": {"hookEventName": "AfterTool", "tailToolCallRequest": call}}
        return {"decision": "deny", "reason": text} if decision.observation.exit_code else None

    def plan(self, setup: Setup) -> Plan:
        from pathlib import Path

        from fonn.install import own_commands
        from fonn.install.plan import Entries, Plan

        folder = Path(paths.gemini_folder()).absolute()
        command = launcher.hook_command("gemini")
        if not WINDOWS:
            # At the timeout Gemini ends only the shell, then waits for its pipes to close: fonn must not hold them.
            command = f'exec 2>/dev/null; printf %s "$({command})"'
        hook = {"name": "fonn", "type": "command", "command": command, "timeout": limits.HOOK_TIMEOUT_SECONDS * 1000}
        entries = Entries(
            (setup.project / ".gemini" if setup.project else folder) / "settings.json",
            ("hooks", "AfterTool"),
            [{"matcher": "run_shell_command", "hooks": [hook]}],
            lambda hook: own_commands.is_hook(at(hook, "command"), "gemini"),
        )
        note = "The hook runs after each shell command, and changes no command and no permission."
        steps = ["Restart Gemini CLI. It runs hooks only in folders that you have told it to trust."]
        return Plan(folder, [entries], notes=[note, _ON_WINDOWS if WINDOWS else _HANDOVER], next_steps=steps)

    def sample(self, output: str, command: str, folder: str) -> Json:
        chats = os.path.join(folder, ".gemini", "tmp", "sample", "chats")
        os.makedirs(chats, exist_ok=True)
        content = f"<untrusted_context>\nOutput: {output.rstrip()}\nExit Code: 1\n</untrusted_context>"
        return {
            "session_id": "sample",
            "transcript_path": os.path.join(chats, "sample.jsonl"),
            "cwd": folder,
            "hook_event_name": "AfterTool",
            "tool_name": "run_shell_command",
            "tool_input": {"command": command},
            "tool_response": {"llmContent": content},
        }

    def delivered(self, reply: Json) -> str:
        path = text_at(reply, "hookSpecificOutput", "tailToolCallRequest", "args", "file_path")
        return agent_files.text_of(path) if path else text_at(reply, "reason")

    def problems(self, setup: Setup) -> Iterator[Problem]:
        from fonn.install.plan import Problem

        project = str(setup.project or os.getcwd())
        in_force = gemini_settings.load(project)
        if gemini_settings.value(in_force, "hooksConfig", "enabled") is False:
            yield Problem("hooksConfig.enabled is false in Gemini's settings", "remove that setting")
        if "fonn" in gemini_settings.names(in_force, "hooksConfig", "disabled"):
            yield Problem("the hook is listed in hooksConfig.disabled", "type /hooks enable fonn in Gemini CLI")
        file = handover.file_in(os.path.join(paths.gemini_folder(), "tmp", "project", "fonn"))
        if not WINDOWS and (obstacle := gemini_settings.obstacle_to_reading(in_force, project, file)):
            yield Problem(f"{obstacle}, so only failing commands are shortened", "allow the read_file tool there")

    def other_hooks(self, setup: Setup) -> Iterator[OtherHook]:
        return gemini_settings.hooks_beside_fonn(str(setup.project or os.getcwd()))

    def notes(self, setup: Setup) -> Iterator[str]:
        if WINDOWS:
            yield _ON_WINDOWS


HOST = Gemini
