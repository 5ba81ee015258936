"""Claude Code: its hook events, and what fonn answers to each."""

from __future__ import annotations

import os

from fonn import limits
from fonn.hosts.base import Host, Json, at, text_at
from fonn.observation import Observation

TYPE_CHECKING = False
if TYPE_CHECKING:
    from fonn.decision import Decision
    from fonn.install.plan import Plan, Setup
    from fonn.settings import Settings

_PREVIEW = 2_300


class Claude(Host):
    title = "Claude Code"
    program = "claude"
    shows = 30_000

    def observe(self, payload: Json, settings: Settings) -> Observation | None:
        response = payload.get("tool_response")
        if (payload.get("hook_event_name"), payload.get("tool_name")) != ("PostToolUse", "Bash"):
            return None
        if at(response, "interrupted") is not False or at(response, "isImage") or at(response, "backgroundTaskId"):
            return None
        text: str | None = text_at(response, "stdout")
        if saved := text_at(response, "persistedOutputPath"):
            from fonn.hosts.saved_file import read_saved

            folder = os.path.join(text_at(payload, "transcript_path").removesuffix(".jsonl"), "tool-results")
            text = read_saved(saved, folder, r"[\w-]+\.txt")
        if text is None or len(text) < limits.MIN_LENGTH:
            return None
        return Observation(
            text,
            command=text_at(payload, "tool_input", "command"),
            exit_code=0,
            agent="claude",
            session=text_at(payload, "session_id"),
            folder=text_at(payload, "cwd"),
            native_size=_PREVIEW if saved else None,
            budget=self.shows if saved else None,
        )

    def reply(self, payload: Json, decision: Decision) -> Json | None:
        if decision.replacement is None:
            return None
        notes = text_at(payload, "tool_response", "stderr")
        output = {"stdout": decision.replacement, "stderr": notes, "interrupted": False}
        return {"hookSpecificOutput": {"hookEventName": "PostToolUse", "updatedToolOutput": output}}

    def plan(self, setup: Setup) -> Plan:
        from fonn.hosts.claude_install import plan

        return plan(setup)

    def sample(self, output: str, command: str, folder: str) -> Json:
        return {
            "session_id": "sample",
            "transcript_path": os.path.join(folder, "sample.jsonl"),
            "cwd": folder,
            "hook_event_name": "PostToolUse",
            "tool_name": "Bash",
            "tool_input": {"command": command},
            "tool_response": {"stdout": output, "stderr": "", "interrupted": False, "isImage": False},
            "tool_use_id": "toolu_sample",
        }

    def delivered(self, reply: Json) -> str:
        return text_at(reply, "hookSpecificOutput", "updatedToolOutput", "stdout")


HOST = Claude
