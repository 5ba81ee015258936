"""Claude Code: its hook events, and what fonn answers to each."""

from __future__ import annotations

import os
import time

from fonn import limits, paths, shortcut
from fonn.hosts.base import Host
from fonn.hosts.claude import copies, running, watching
from fonn.hosts.logs.call import ShellCall
from fonn.nested import Json, at, text_at
from fonn.system import WINDOWS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from fonn.engine.decision import Decision
    from fonn.engine.observation import Observation
    from fonn.hosts.claude.failure import Failure
    from fonn.hosts.shared.other_hooks import OtherHook
    from fonn.install.plan import Plan, Problem, Setup
    from fonn.settings import Settings
    from fonn.watch.copies import FailedRun

_SHELL_RESULTS = ("PostToolUse Bash", "PostToolUse PowerShell")
_READ_RESULTS = ("PostToolUse Read", "PostToolUseFailure Read")
_MODULE_START = "FonnModuleStart"
# How the id begins of a call that a script of the REPL tool makes. The script may parse the output.
_SCRIPT_CALL = "repl_"


class Claude(Host):
    title = "Claude Code"
    program = "claude"
    oldest_version = running.OLDEST_VERSION
    before_oldest = "it ignores a hook's replacement"
    shows = 30_000
    _failure: Failure | None = None
    _note = ""
    """What follows the result."""

    def observe(self, payload: Json, settings: Settings) -> Observation | None:
        event = _event(payload)
        if not event.startswith("PostToolUse") or running.may_ignore_replies(payload) or _is_for_another_route(payload):
            return None
        observation, has_more = None, False
        if event in _SHELL_RESULTS:
            from fonn.hosts.claude import bash

            observation, has_more = self._observe_success(payload, settings), bash.is_saved(payload)
        elif event == "PostToolUseFailure Bash" and not WINDOWS:
            observation = self._observe_failure(payload, settings)
            has_more = bool(self._failure and self._failure.has_more)
        elif event in _READ_RESULTS:
            from fonn.hosts.claude import read

            observation, has_more = read.observation(payload, settings.failure_budget), read.is_cut(payload)
        elif event.startswith("PostToolUse mcp__") and settings.mcp:
            from fonn.hosts.claude import mcp

            observation = mcp.observation(payload)
        copies.remove_stale()
        if not observation or len(observation.text) < limits.MIN_LENGTH:
            return None
        observation.stand_back = _why_stand_back(payload, settings, "Failure" in event, has_more)
        return observation

    def shell_call(self, payload: Json) -> ShellCall | None:
        event, _, tool = _event(payload).partition(" ")
        if not event.startswith("PostToolUse") or tool not in ("Bash", "PowerShell"):
            return None
        command, shell = text_at(payload, "tool_input", "command"), "posix" if tool == "Bash" else "powershell"
        call = ShellCall(command, text_at(payload, "session_id"), text_at(payload, "cwd"), shell)
        call.background_file = text_at(payload, "tool_response", "backgroundOutputPath")
        call.goes_on = bool(call.background_file)
        if isinstance(milliseconds := payload.get("duration_ms"), int | float):
            call.seconds = milliseconds / 1_000
        return call

    def _observe_success(self, payload: Json, settings: Settings) -> Observation | None:
        from fonn.hosts.claude import bash

        _remove_copies_of_an_answer(payload)
        observation, runs = bash.success(payload, settings.failure_budget), _failed_runs(payload)
        if observation and runs:
            room = None if bash.is_saved(payload) else bash.room_after(payload)
            self._note = _note_on_pipes(payload, settings, runs, observation.text, room, has_failed=False)
        return self._beside_the_note(observation, is_cut=bash.is_saved(payload))

    def _observe_failure(self, payload: Json, settings: Settings) -> Observation | None:
        from fonn.hosts.claude.failure import finished_failure

        self._failure = failure = finished_failure(payload)
        runs = _failed_runs(payload)
        if not failure or not settings.trap:
            return None
        can_replace = running.is_from_module(payload)
        if runs:
            room = failure.room_after() if can_replace and not failure.has_more else None
            self._note = _note_on_pipes(payload, settings, runs, failure.output, room, has_failed=True)
        if can_replace:
            return self._beside_the_note(failure.to_replace(settings.failure_budget), is_cut=failure.has_more)
        if failure.has_more and not _stands_back_from_a_note(payload, settings, has_failed=True):
            self._note = "\n".join(filter(None, (failure.to_add(settings), self._note)))
        return None

    def _beside_the_note(self, observation: Observation | None, is_cut: bool) -> Observation | None:
        if not observation or not self._note:
            return observation
        from fonn.engine.render import size
        from fonn.watch.notes import stays_exact

        if stays_exact(is_cut, lambda: self._note):
            return None
        # Any other note was made to fit after the whole text.
        if is_cut and observation.budget is not None:
            observation.budget -= size(self._note) + 1
        return observation

    def reply(self, payload: Json, decision: Decision) -> Json | None:
        from fonn.hosts.claude import bash, mcp

        shorter = decision.replacement
        if shorter is None:
            return None
        shorter += self._note
        if self._failure:
            return {"error": self._failure.replaced(shorter)}
        if _event(payload) in _SHELL_RESULTS:
            return _reply("PostToolUse", updatedToolOutput=bash.replaced(payload, shorter))
        if _event(payload) in _READ_RESULTS:
            from fonn.hosts.claude import read

            return _reply("PostToolUse", updatedToolOutput=read.replaced(payload, shorter))
        return _reply("PostToolUse", updatedToolOutput=mcp.replaced(payload, decision.observation.text, shorter))

    def _reply_with_note(self, payload: Json) -> Json | None:
        from fonn.hosts.claude import bash

        if not self._failure:
            return _reply("PostToolUse", updatedToolOutput=bash.followed_by(payload, self._note))
        if not running.is_from_module(payload):
            return _reply("PostToolUseFailure", additionalContext=self._note)
        # Claude Code would cut its own cut again.
        return None if self._failure.has_more else {"error": f"{self._failure.error}\n{self._note}"}

    def answer(self, payload: Json, settings: Settings) -> Json | None:
        if self._note:
            return self._reply_with_note(payload)
        event = _event(payload)
        if event == "PreToolUse Bash" and not WINDOWS:
            return _rewrite(payload, settings)
        if event == _MODULE_START:
            return _start_module(payload, settings)
        if event == "SessionStart":
            _start_session(payload, settings)
        return None

    def plan(self, setup: Setup) -> Plan:
        from fonn.hosts.claude.install import plan

        return plan(setup)

    def problems(self, setup: Setup) -> Iterator[Problem]:
        from fonn.hosts.claude.problems import problems

        return problems(setup)

    def other_hooks(self, setup: Setup) -> Iterator[OtherHook]:
        from fonn.hosts.claude.problems import other_hooks

        return other_hooks(setup)

    def notes(self, setup: Setup) -> Iterator[str]:
        from fonn.hosts.claude.problems import route_notes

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


def _is_for_another_route(payload: Json) -> bool:
    """The module comes first, then the settings hooks of an install, then those of the plugin."""
    if running.is_from_module(payload) or not running.is_from_plugin_hook():
        return running.is_left_to_module(payload)
    from fonn.hosts.claude.redactors import has_installed_hooks

    return running.is_left_to_module(payload) or has_installed_hooks(_project(payload), payload)


def _project(payload: Json) -> str:
    return running.project_folder(text_at(payload, "cwd"))


def _why_stand_back(payload: Json, settings: Settings, has_failed: bool, has_more: bool) -> str:
    from fonn.hosts.claude.redactors import Redactors
    from fonn.hosts.shared.other_hooks import why_stand_back

    redactors = Redactors(_project(payload), payload)
    return why_stand_back(redactors.of_call(payload, has_failed, has_more), settings)


def _stands_back_from_a_note(payload: Json, settings: Settings, has_failed: bool) -> bool:
    """No other hook has seen the text that a note is made from."""
    reason = _why_stand_back(payload, settings, has_failed, has_more=True)
    if reason and settings.mode != "off":
        from fonn.hosts.shared import stood_back

        stood_back.note("claude", reason)
    return bool(reason)


def _failed_runs(payload: Json) -> list[FailedRun]:
    command = text_at(payload, "tool_input", "command")
    if WINDOWS or "|" not in command or at(payload, "tool_response", "backgroundTaskId"):
        return []
    since = time.time() - copies.seconds_since_start(payload.get("duration_ms"))
    return watching.failed_runs(text_at(payload, "session_id"), command, since)


def _note_on_pipes(
    payload: Json, settings: Settings, runs: list[FailedRun], seen: str, room: int | None, has_failed: bool
) -> str:
    if _stands_back_from_a_note(payload, settings, has_failed):
        return ""
    from fonn.engine.note import LONGEST
    from fonn.hosts.claude import bash
    from fonn.watch.notes import note_for

    return note_for(runs, bash.observation_of(payload, seen), settings, LONGEST if room is None else room)


def _remove_copies_of_an_answer(payload: Json) -> None:
    """Claude Code takes status 1 from programs such as `diff` for a success, but their shell has left a copy."""
    if at(payload, "tool_response", "returnCodeInterpretation"):
        for copy in copies.of_call(text_at(payload, "tool_input", "command"), 1, payload.get("duration_ms")):
            copy.remove()


def _start_session(payload: Json, settings: Settings) -> None:
    from fonn.hosts.claude import served

    # After /clear the module goes on without a new start.
    goes_on = running.MODULE_VARIABLE in os.environ and payload.get("source") == "clear"
    served.note(text_at(payload, "session_id"), served.MODULE if goes_on else served.HOOKS)
    if not running.is_from_plugin_hook():
        served.note(text_at(payload, "session_id"), served.INSTALL)
    copies.remove_stale()
    copies.arm_session(text_at(payload, "session_id"), settings.trap, settings.watch)


def _start_module(payload: Json, settings: Settings) -> Json:
    """All that the module needs to decide whether to ask."""
    from fonn.hosts.claude import served

    served.note(text_at(payload, "session_id"), served.MODULE)
    orders: Json = {"mcp": settings.mcp, "shortest": limits.MIN_LENGTH, "replySeconds": limits.HOOK_TIMEOUT_SECONDS}
    orders |= {"writes": shortcut.MAY_WRITE_A_FILE, "logs": paths.logs_dir()}
    return orders if WINDOWS else orders | {"watched": watching.folder()}


def _rewrite(payload: Json, settings: Settings) -> Json | None:
    tool_input, command = payload.get("tool_input"), text_at(payload, "tool_input", "command")
    if not command or not isinstance(tool_input, dict) or settings.mode != "filter" or "claude" not in settings.rewrite:
        return None
    from fonn.engine.exemption import is_exempt

    if is_exempt(command, text_at(payload, "cwd"), settings) or not (piped := _rewritten(tool_input)):
        return None
    # The pipe reads all of an output that may be a failure's, before any other hook.
    if _why_stand_back(payload | {"fonn_beneath": []}, settings, has_failed=True, has_more=True):
        return None
    if _may_be_rewritten_by_another(payload, command, settings):
        return None
    # No permission decision: Claude Code matches the user's rules against the new command.
    return _reply("PreToolUse", updatedInput={**tool_input, "command": piped})


def _may_be_rewritten_by_another(payload: Json, command: str, settings: Settings) -> bool:
    from fonn.hosts.claude.redactors import Redactors
    from fonn.hosts.shared.other_hooks import not_harmless

    return bool(not_harmless(Redactors(_project(payload), payload, "PreToolUse").of_rewrite(command), settings))


def _rewritten(tool_input: Json) -> str:
    from fonn.hosts.claude.rewrite import rewritten
    from fonn.run.rewrite import Declined

    try:
        return "" if tool_input.get("run_in_background") else rewritten(text_at(tool_input, "command"))
    except Declined:
        return ""


def _reply(event: str, **fields: object) -> Json:
    return {"hookSpecificOutput": {"hookEventName": event, **fields}}


HOST = Claude
