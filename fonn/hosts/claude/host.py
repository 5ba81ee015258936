"""Claude Code: its hook events, and what fonn answers to each."""

from __future__ import annotations

import os

from fonn import limits
from fonn.hosts.base import Host
from fonn.hosts.claude import trap as claude_trap
from fonn.nested import Json, at, text_at

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from fonn.engine.decision import Decision
    from fonn.engine.observation import Observation
    from fonn.hosts.claude.bash import BashResult
    from fonn.install.plan import Plan, Problem, Setup
    from fonn.settings import Settings


class Claude(Host):
    title = "Claude Code"
    program = "claude"
    shows = 30_000
    _result: BashResult | None = None

    def observe(self, payload: Json, settings: Settings) -> Observation | None:
        event, observation = _event(payload), None
        if event == "PostToolUse Bash":
            self._result = _finished_result(payload)
            observation = self._result.observation(settings.failure_budget) if self._result else None
        elif event == "PostToolUseFailure Bash" and settings.mode == "observe":
            from fonn.hosts.claude.bash import native_failure

            observation = native_failure(payload)
        elif event.startswith("PostToolUse mcp__") and settings.mcp:
            from fonn.hosts.claude import mcp as claude_mcp

            observation = claude_mcp.observation(payload)
        return observation if observation and len(observation.text) >= limits.MIN_LENGTH else None

    def reply(self, payload: Json, decision: Decision) -> Json | None:
        if self._result:
            return _replacing(self._result.replaced(decision.replacement))
        from fonn.hosts.claude import mcp as claude_mcp

        return _replacing(claude_mcp.replaced(payload, decision.observation.text, decision.replacement))

    def answer(self, payload: Json, settings: Settings) -> Json | None:
        event = _event(payload)
        if self._result:
            return _replacing(self._result.replaced(None))
        if event == "PreToolUse Bash":
            return _before_command(payload, settings)
        if event == "SessionStart":
            claude_trap.start_session(payload)
        elif event == "PostToolUse Bash" and at(payload, "tool_response", "backgroundTaskId"):
            claude_trap.disarm(payload)
        return None

    def last_resort(self, payload: Json) -> Json | None:
        result = _finished_result(payload) if _event(payload) == "PostToolUse Bash" else None
        return _replacing(result.replaced(None)) if result else None

    def plan(self, setup: Setup) -> Plan:
        from fonn.hosts.claude.install import plan

        return plan(setup)

    def problems(self, setup: Setup) -> Iterator[Problem]:
        from fonn.hosts.claude.problems import problems

        return problems(setup)

    def sample(self, output: str, command: str, folder: str) -> Json:
        data = output.encode()
        response: Json = {"stdout": data[: self.shows].decode(errors="replace"), "stderr": "", "interrupted": False}
        if len(data) > self.shows:
            path = os.path.join(folder, "sample", "tool-results", "sample.txt")
            os.makedirs(os.path.dirname(path), exist_ok=True)
            with open(path, "wb") as file:
                file.write(data)
            response |= {"persistedOutputPath": path, "persistedOutputSize": len(data)}
        return {
            "session_id": "sample",
            "transcript_path": os.path.join(folder, "sample.jsonl"),
            "cwd": folder,
            "hook_event_name": "PostToolUse",
            "tool_name": "Bash",
            "tool_input": {"command": command},
            "tool_response": response,
            "tool_use_id": "toolu_sample",
        }

    def delivered(self, reply: Json) -> str:
        return text_at(reply, "hookSpecificOutput", "updatedToolOutput", "stdout")


def _event(payload: Json) -> str:
    """The event and its tool. Other agents run Claude Code's hooks too, with look-alike payloads."""
    is_copilot = "timestamp" in payload and "tool_use_id" not in payload
    if is_copilot or "turn_id" in payload or "cursor_version" in payload:
        return ""
    return f"{text_at(payload, 'hook_event_name')} {text_at(payload, 'tool_name')}".rstrip()


def _finished_result(payload: Json) -> BashResult | None:
    response = payload.get("tool_response")
    if not isinstance(at(response, "stdout"), str) or at(response, "interrupted") or at(response, "backgroundTaskId"):
        return None
    from fonn.hosts.claude.bash import BashResult

    result = BashResult(payload)
    return None if at(response, "isImage") and result.trapped is None else result


def _before_command(payload: Json, settings: Settings) -> Json | None:
    tool_input, command = payload.get("tool_input"), text_at(payload, "tool_input", "command")
    if not command or not isinstance(tool_input, dict):
        return None
    filtering = settings.mode == "filter" and not _is_exempt(command, settings)
    if filtering and "claude" in settings.rewrite and (piped := _rewritten(tool_input)):
        # No permission decision: Claude Code matches the user's rules against the new command.
        return {"hookSpecificOutput": {"hookEventName": "PreToolUse", "updatedInput": {**tool_input, "command": piped}}}
    claude_trap.prepare(payload, may_arm=filtering and settings.trap)
    return None


def _is_exempt(command: str, settings: Settings) -> bool:
    if not any(rule.never for rule in settings.rules):
        return False
    from fonn.engine.rules import exempts

    return exempts(settings.rules, command)


def _rewritten(tool_input: Json) -> str:
    from fonn.hosts.claude.rewrite import rewritten
    from fonn.run.rewrite import Declined

    try:
        return "" if tool_input.get("run_in_background") else rewritten(text_at(tool_input, "command"))
    except Declined:
        return ""


def _replacing(response: object) -> Json | None:
    if response is None:
        return None
    return {"hookSpecificOutput": {"hookEventName": "PostToolUse", "updatedToolOutput": response}}


HOST = Claude
