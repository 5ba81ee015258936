"""GitHub Copilot CLI: a `postToolUse` hook, which runs after Copilot has compacted or cut the output."""

from __future__ import annotations

import json
import os
import re

from fonn import limits
from fonn.engine import render
from fonn.engine.observation import Observation
from fonn.hosts.base import Host
from fonn.hosts.copilot import other_hooks, shells
from fonn.hosts.shared import agent_files, cut_output
from fonn.hosts.shared.other_hooks import why_stand_back
from fonn.nested import Json, parsed, text_at
from fonn.system import launcher

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from fonn.engine.decision import Decision
    from fonn.hosts.shared.other_hooks import OtherHook
    from fonn.install.plan import Plan, Problem, Setup
    from fonn.settings import Settings

# Each shell's tool, with the language of its commands. `read_` before its name makes the tool that reads on.
_SHELL_TOOLS = {"bash": "posix", "powershell": "powershell"}
_COMPLETED = r"<(?:detached command with )?shellId: (.+) completed with exit code (-?\d{1,10})>"
_RUNNING = r"<command (?:started in [\w ]+ )?with shellId: (\S+?)(?: is still running.*|\. You will .*)?>"
_DROPPED = r"(?m)^<\w+ too long - dropped "
_TOO_LARGE = (
    r"Output too large to read at once \([^\n)]*\)\. Saved to: ([^\n]+)\n"
    r"[^\n]*\n\nPreview \(first \d+ chars\):\n((?s:.{0,600}))"
)
_TOO_LARGE_NAME = r"(?:\d+-)?copilot-tool-output-[0-9A-Za-z-]+\.txt"
_COMPACTED = r"Shell output was automatically compacted\. Compacted output below\. Original at ([^\n]+?); only use "
_COMPACTED_NAME = r"original-output-\d+-[0-9a-f]+\.txt"


class Copilot(Host):
    title = "GitHub Copilot CLI"
    program = "copilot"
    # In 1.0.62 a hook that hangs hangs Copilot.
    oldest_version = (1, 0, 69)
    before_oldest = "an older release can wait for ever on a hook that hangs"
    shows = 20_000

    _status = ""

    def observe(self, payload: Json, settings: Settings) -> Observation | None:
        tool, session = text_at(payload, "toolName"), text_at(payload, "sessionId")
        shell, reads_on = _SHELL_TOOLS.get(tool.removeprefix("read_")), tool.startswith("read_")
        if shell is None or text_at(payload, "toolResult", "resultType") != "success":
            return None
        shown, _, self._status = text_at(payload, "toolResult", "textResultForLlm").rpartition("\n")
        command = _command(payload)
        if not (completed := re.fullmatch(_COMPLETED, self._status)):
            if not reads_on and (running := re.fullmatch(_RUNNING, self._status)):
                # An earlier command's note must not be taken for this one's, whatever happens next.
                shells.take(session, running[1])
                if settings.mode != "off":
                    shells.remember(session, running[1], command)
            return None
        remembered = shells.take(session, completed[1])
        if reads_on:
            command = remembered
        # Without the command, there is no telling whether the output is a read.
        if not command:
            return None
        observation = Observation(
            shown,
            command=command,
            shell=shell,
            exit_code=int(completed[2]),
            agent="copilot",
            session=session,
            folder=text_at(payload, "cwd"),
        )
        if self._from_saved_file(observation) is None:
            return None
        others = other_hooks.bypassed(tool, observation.folder, from_saved_file=observation.text != shown)
        observation.stand_back = why_stand_back(others, settings)
        return observation

    def _from_saved_file(self, observation: Observation) -> Observation | None:
        folder = cut_output.temporary_folder()
        if notice := re.fullmatch(_TOO_LARGE, observation.text):
            # The preview may end inside a character.
            saved = cut_output.saved_output(notice[1], folder, _TOO_LARGE_NAME, notice[2].rstrip()[:-1])
            threshold = os.environ.get("COPILOT_LARGE_OUTPUT_THRESHOLD_BYTES", "")
            cut_output.widen(observation, saved, int(threshold) if threshold.isdecimal() else self.shows)
        elif notice := re.match(_COMPACTED, observation.text):
            last_line = observation.text.rstrip().rpartition("\n")[2]
            if (saved := cut_output.saved_output(notice[1], folder, _COMPACTED_NAME, last_line)) is None:
                return None
            observation.text, observation.ceiling = saved, render.size(observation.text)
        if re.search(_DROPPED, observation.text):
            observation.whole = False
        return observation if len(observation.text) >= limits.MIN_LENGTH else None

    def reply(self, payload: Json, decision: Decision) -> Json | None:
        return {"modifiedResult": {"resultType": "success", "textResultForLlm": decision.text + self._status}}

    def plan(self, setup: Setup) -> Plan:
        from pathlib import Path

        from fonn.install.plan import OWN_FILE_MARK, OwnFile, Plan

        folder = Path(other_hooks.user_folder())
        # Copilot has one shell on each platform, for its tool and for its hooks.
        shell = launcher.hook_shell("copilot")
        hook = {
            "type": "command",
            "matcher": f"{shell}|read_{shell}",
            shell: launcher.hook_command("copilot"),
            "timeoutSec": limits.HOOK_TIMEOUT_SECONDS,
        }
        text = json.dumps({"description": OWN_FILE_MARK, "version": 1, "hooks": {"postToolUse": [hook]}}, indent=2)
        steps = ["Restart Copilot CLI, which loads hooks when it starts."]
        if setup.project:
            steps.append("Copilot runs a project's hooks only once you have told it to trust the folder.")
        return Plan(
            folder,
            [OwnFile((setup.project / ".github" if setup.project else folder) / "hooks" / "fonn.json", text + "\n")],
            notes=["The hook runs after each shell command, and changes no command and no permission."],
            next_steps=steps,
        )

    def sample(self, output: str, command: str, folder: str) -> Json:
        text = output.removesuffix("\n") + "\n<shellId: 0 completed with exit code 0>"
        return {
            "sessionId": "sample",
            "cwd": folder,
            "toolName": "bash",
            "toolArgs": {"command": command},
            "toolResult": {"resultType": "success", "textResultForLlm": text},
        }

    def delivered(self, reply: Json) -> str:
        return text_at(reply, "modifiedResult", "textResultForLlm")

    def other_hooks(self, setup: Setup) -> Iterator[OtherHook]:
        shell = launcher.hook_shell("copilot")
        for tool in (shell, f"read_{shell}"):
            yield from other_hooks.bypassed(tool, str(setup.project or os.getcwd()), from_saved_file=True)

    def problems(self, setup: Setup) -> Iterator[Problem]:
        from fonn.install.plan import Problem

        for path in other_hooks.user_settings():
            if agent_files.settings_naming(path, "disableAllHooks").get("disableAllHooks") is True:
                yield Problem(f"disableAllHooks is set in {path}", "remove that setting")


def _command(payload: Json) -> str:
    """Older releases send the arguments as a string of JSON."""
    arguments = payload.get("toolArgs")
    return text_at(parsed(arguments) if isinstance(arguments, str) else arguments, "command")


HOST = Copilot
