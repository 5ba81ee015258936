"""Claude Code: its hook events, and what fonn answers to each."""

from __future__ import annotations

import os

from fonn import limits
from fonn.hosts.base import Host
from fonn.hosts.claude import running, trap
from fonn.nested import Json, at, text_at
from fonn.system import WINDOWS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from fonn.engine.decision import Decision
    from fonn.engine.observation import Observation
    from fonn.hosts.claude.bash import BashResult
    from fonn.install.plan import Plan, Problem, Setup
    from fonn.settings import Settings

_SHELL_RESULTS = ("PostToolUse Bash", "PostToolUse PowerShell")
_SHELL_FAILURES = ("PostToolUseFailure Bash", "PostToolUseFailure PowerShell")
# How the id begins of a call that a script of the REPL tool makes. The script may parse the output.
_SCRIPT_CALL = "repl_"


class Claude(Host):
    title = "Claude Code"
    program = "claude"
    oldest_version = running.OLDEST_VERSION
    before_oldest = "it ignores a hook's replacement, and before 2.1.101 the whole settings file, deny rules included"
    shows = 30_000
    _result: BashResult | None = None

    def observe(self, payload: Json, settings: Settings) -> Observation | None:
        if running.may_ignore_replies(payload) or running.is_left_to_module(payload):
            return None
        event, observation = _event(payload), None
        if event in _SHELL_RESULTS:
            self._result = _finished_result(payload)
            observation = self._result.observation(settings.failure_budget) if self._result else None
        elif event in _SHELL_FAILURES and settings.mode == "observe":
            from fonn.hosts.claude.bash import native_failure

            observation = native_failure(payload)
        elif event.startswith("PostToolUse mcp__") and settings.mcp:
            from fonn.hosts.claude import mcp

            observation = mcp.observation(payload)
        return observation if observation and len(observation.text) >= limits.MIN_LENGTH else None

    def reply(self, payload: Json, decision: Decision) -> Json | None:
        if not self._result:
            from fonn.hosts.claude import mcp

            return _replacing(mcp.replaced(payload, decision.observation.text, decision.replacement))
        # The module arms every command. It restores a failure itself, as it would have been without fonn.
        if running.is_from_module(payload) and _is_to_stay_exact(decision):
            return None
        return _replacing(self._result.replaced(decision.replacement))

    def answer(self, payload: Json, settings: Settings) -> Json | None:
        event = _event(payload)
        if self._result:
            return _replacing(self._result.replaced(None))
        if event == "PreToolUse Bash" and not WINDOWS:
            return _before_command(payload, settings)
        if running.is_from_module(payload):
            from fonn.hosts.claude import module

            return module.orders(settings) if event == module.START_EVENT else None
        if event == "SessionStart":
            trap.start_session(payload)
        elif event == "PostToolUse Bash" and at(payload, "tool_response", "backgroundTaskId"):
            trap.disarm(payload)
        return None

    def last_resort(self, payload: Json) -> Json | None:
        result = _finished_result(payload) if _event(payload) in _SHELL_RESULTS else None
        return _replacing(result.replaced(None)) if result else None

    def plan(self, setup: Setup) -> Plan:
        from fonn.hosts.claude.install import plan

        return plan(setup)

    def problems(self, setup: Setup) -> Iterator[Problem]:
        from fonn.hosts.claude.problems import problems

        return problems(setup)

    def notes(self, setup: Setup) -> Iterator[str]:
        from fonn.hosts.claude.install import route_notes

        return route_notes(setup)

    def as_installed(self, setup: Setup) -> Setup:
        from fonn.hosts.claude.install import as_installed

        return as_installed(setup)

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
            "prompt_id": "sample",
        }

    def delivered(self, reply: Json) -> str:
        return text_at(reply, "hookSpecificOutput", "updatedToolOutput", "stdout")


def _event(payload: Json) -> str:
    """The event and its tool, if it is one for fonn. Other agents run these hooks too, with look-alike payloads."""
    is_copilot = "timestamp" in payload and "tool_use_id" not in payload
    if is_copilot or "turn_id" in payload or "cursor_version" in payload:
        return ""
    if text_at(payload, "tool_use_id").startswith(_SCRIPT_CALL):
        return ""
    return f"{text_at(payload, 'hook_event_name')} {text_at(payload, 'tool_name')}".rstrip()


def _finished_result(payload: Json) -> BashResult | None:
    response = payload.get("tool_response")
    if not isinstance(at(response, "stdout"), str) or at(response, "interrupted") or at(response, "backgroundTaskId"):
        return None
    from fonn.hosts.claude.bash import BashResult

    result = BashResult(payload)
    return None if at(response, "isImage") and result.trapped is None else result


def _is_to_stay_exact(decision: Decision) -> bool:
    from fonn.engine.decision import Code

    stop = decision.stopped_by
    return stop is not None and stop.code in (Code.READ, Code.OPTED_OUT, Code.EXEMPT)


def _before_command(payload: Json, settings: Settings) -> Json | None:
    tool_input, command = payload.get("tool_input"), text_at(payload, "tool_input", "command")
    if not command or not isinstance(tool_input, dict):
        return None
    filtering = settings.mode == "filter" and not _is_exempt(command, text_at(payload, "cwd"), settings)
    if filtering and "claude" in settings.rewrite and (piped := _rewritten(tool_input)):
        # No permission decision: Claude Code matches the user's rules against the new command.
        return {"hookSpecificOutput": {"hookEventName": "PreToolUse", "updatedInput": {**tool_input, "command": piped}}}
    if not running.is_left_to_module(payload):
        trap.prepare(payload, may_arm=filtering and settings.trap and running.honours_replies(payload))
    return None


def _is_exempt(command: str, folder: str, settings: Settings) -> bool:
    from fonn.settings.project import with_project

    rules = with_project(settings, folder).rules
    if not any(rule.never for rule in rules):
        return False
    from fonn.engine.rules import exempts

    return exempts(rules, command)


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
