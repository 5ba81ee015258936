"""Codex CLI. A direct call's output is replaced afterwards; in code mode only a rewrite can reach it."""

from __future__ import annotations

import json
import os

from fonn import limits
from fonn.engine.observation import Observation
from fonn.hosts.base import Host
from fonn.hosts.logs.call import ShellCall
from fonn.nested import Json, at, text_at
from fonn.store.record import to_bytes
from fonn.system import WINDOWS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from fonn.engine.decision import Decision
    from fonn.hosts.shared.other_hooks import OtherHook
    from fonn.install.plan import Plan, Problem, Setup
    from fonn.settings import Settings

# Codex cuts a hook's text past 2,500 tokens, and takes a token to be four bytes.
MAX_REPLY_BYTES = 10_000
_CUT = "Warning: truncated output (original token count: "
_CUT_IN_TRANSCRIPT = "\n... command output truncated for persistence ...\n"


class Codex(Host):
    title = "Codex"
    program = "codex"
    # 0.141.0 has no row for the exit code in its transcript, so nothing is shortened there.
    oldest_version = (0, 150, 1)
    shows = limits.CODEX_SHOWS

    def observe(self, payload: Json, settings: Settings) -> Observation | None:
        shown, call = text_at(payload, "tool_response"), text_at(payload, "tool_use_id")
        command = text_at(payload, "tool_input", "command")
        # A call that a script made has an id of this kind. Its output goes to that script.
        if not _is_event(payload, "PostToolUse", settings) or call.startswith("exec-"):
            return None
        if len(shown) < limits.MIN_LENGTH or (settings.mode == "observe" and "fonn run -- " in command):
            return None
        from fonn.hosts.codex.transcript import finished_command

        finished = finished_command(text_at(payload, "transcript_path"), call)
        exit_code = at(finished, "exit_code")
        if type(exit_code) is not int:
            return None
        observation = observation_of(shown, text_at(finished, "aggregated_output"), command, exit_code)
        observation.session, observation.folder = text_at(payload, "session_id"), text_at(payload, "cwd")
        observation.stand_back = _why_stand_back("PostToolUse", payload, settings)
        return observation

    def shell_call(self, payload: Json) -> ShellCall | None:
        if payload.get("hook_event_name") != "PostToolUse" or payload.get("tool_name") != "Bash":
            return None
        command, shell = text_at(payload, "tool_input", "command"), "powershell" if WINDOWS else "posix"
        return ShellCall(command, text_at(payload, "session_id"), text_at(payload, "cwd"), shell)

    def reply(self, payload: Json, decision: Decision) -> Json | None:
        text = _header(decision.observation.exit_code) + decision.text
        return {"continue": False, "reason": text} if len(to_bytes(text)) <= MAX_REPLY_BYTES else None

    def answer(self, payload: Json, settings: Settings) -> Json | None:
        if "codex" not in settings.rewrite or not _is_event(payload, "PreToolUse", settings):
            return None
        from fonn.hosts.codex.rewrite import rewritten_call
        from fonn.run.rewrite import Declined

        try:
            command = rewritten_call(payload)
        except Declined:
            return None
        if _why_stand_back("PreToolUse", payload, settings):
            from fonn.engine import left_alone

            left_alone.count_unseen(text_at(payload, "tool_input", "command"), settings)
            return None
        # Codex ignores a rewrite without "allow". It approves nothing: rules, questions and the sandbox still apply.
        fields = {"hookEventName": "PreToolUse", "permissionDecision": "allow", "updatedInput": {"command": command}}
        return {"hookSpecificOutput": fields}

    def plan(self, setup: Setup) -> Plan:
        from fonn.hosts.codex.install import plan

        return plan(setup)

    def problems(self, setup: Setup) -> Iterator[Problem]:
        from fonn.hosts.codex.problems import problems

        return problems(setup)

    def other_hooks(self, setup: Setup) -> Iterator[OtherHook]:
        from fonn.hosts.codex import install, other_hooks

        folder, rewrites = str(setup.project or os.getcwd()), install.rewrites(setup)
        if rewrites:
            yield from other_hooks.on("PreToolUse", folder)
        for other in other_hooks.on("PostToolUse", folder):
            # It sees what `fonn run` and `fonn show` print, so the rewrite goes on.
            other.only_for = "direct calls that are not rewritten" if rewrites else ""
            yield other

    def missed_without_rewrite(self, setup: Setup) -> str:
        from fonn.hosts.codex import install

        return "" if install.rewrites(setup) else install.WITHOUT_REWRITE

    def sample(self, output: str, command: str, folder: str) -> Json:
        transcript = os.path.join(folder, "rollout-sample.jsonl")
        item = {"type": "CommandExecution", "id": "call_sample", "aggregated_output": output, "exit_code": 0}
        with open(transcript, "w", encoding="utf-8") as file:
            print(json.dumps({"type": "event_msg", "payload": {"type": "item_completed", "item": item}}), file=file)
        return {
            "session_id": "sample",
            "transcript_path": transcript,
            "cwd": folder,
            "hook_event_name": "PostToolUse",
            "tool_name": "Bash",
            "tool_input": {"command": command},
            "tool_response": output,
            "tool_use_id": "call_sample",
        }

    def delivered(self, reply: Json) -> str:
        return text_at(reply, "reason")


def observation_of(shown: str, recorded: str, command: str, exit_code: int | None) -> Observation:
    """A direct call, from what the model would read and what the transcript holds. It reads and writes no file."""
    from_transcript = _is_cut_from(shown, recorded)
    text = recorded if from_transcript else shown
    shown_bytes = len(to_bytes(shown))
    ceiling = min(MAX_REPLY_BYTES - len(_header(exit_code)), shown_bytes - limits.MIN_SAVING)
    return Observation(
        text,
        command=command,
        shell="powershell" if WINDOWS else "posix",
        exit_code=exit_code,
        agent="codex",
        # After a long run the hook gets only the last chunk.
        whole=len(text) >= len(recorded) and not text.startswith(_CUT) and _CUT_IN_TRANSCRIPT not in text,
        native_size=len(shown),
        # fonn does the cutting only where the model asked for no more than a replacement can hold.
        budget=ceiling if from_transcript and shown_bytes < MAX_REPLY_BYTES + limits.MIN_SAVING else None,
        ceiling=ceiling,
        counts_bytes=True,
    )


def _is_event(payload: Json, name: str, settings: Settings) -> bool:
    # Claude Code's events have the same names and fields, but for `prompt_id`, and there "allow" does approve.
    is_ours = payload.get("tool_name") == "Bash" and "prompt_id" not in payload
    return is_ours and payload.get("hook_event_name") == name and settings.mode != "off"


def _why_stand_back(event: str, payload: Json, settings: Settings) -> str:
    """Codex joins the texts of two hooks that replace an output. Of two that rewrite a command, the slower wins."""
    from fonn.hosts.codex import other_hooks, transcript
    from fonn.hosts.shared.other_hooks import why_stand_back

    # The event names the call's folder, and the hooks are those of the session's.
    session_folder = text_at(transcript.turn_context(text_at(payload, "transcript_path")), "cwd")
    return why_stand_back(other_hooks.on(event, session_folder or text_at(payload, "cwd")), settings)


def _header(exit_code: int | None) -> str:
    """A replacement drops Codex's own header, so the status is said again, in Codex's words."""
    return f"Process exited with code {exit_code}\nOutput:\n"


def _is_cut_from(shown: str, recorded: str) -> bool:
    """Whether Codex made `shown` by cutting the middle out of the text that its transcript holds."""
    if not shown.startswith(_CUT) or len(recorded) <= len(shown):
        return False
    kept = shown.partition("\n\n")[2]
    end = len(kept) // 3
    return end > 0 and recorded.startswith(kept[:end]) and recorded.endswith(kept[-end:])


HOST = Codex
