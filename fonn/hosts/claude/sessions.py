"""The shell calls in a Claude Code transcript."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from pathlib import Path

from fonn import limits
from fonn.engine.observation import Observation
from fonn.hosts.claude import bash
from fonn.hosts.shared.calls import ONLY_A_PART, Call, text_of
from fonn.hosts.shared.saved_file import read_saved
from fonn.nested import Json, at, text_at
from fonn.settings import Settings
from fonn.system import WINDOWS

_EXIT_LINE = re.compile(r"Exit code (-?\d{1,10})(?:\n|$)")
_CUT = re.compile(r"\n\.\.\. \[\d+ (?:characters|lines) truncated\] \.\.\.")
_PREVIEW = re.compile(r"<persisted-output>\n.* saved to: (.*)\n\nPreview.*\n")

_EDITING_TOOLS = ("Edit", "MultiEdit", "Write", "NotebookEdit", "Agent", "Task")


class ClaudeTranscript:
    def __init__(self, path: Path, settings: Settings) -> None:
        self._session_folder = path.parent.parent if path.parent.name == "subagents" else path.with_suffix("")
        self._settings = settings
        self._calls: dict[str, Json] = {}
        self._folder = ""
        self.changes = 0
        """How often files may have changed outside the shell: by an edit, a subagent or the user."""

    @staticmethod
    def knows(row: Json) -> bool:
        return row.get("type") in ("user", "assistant") or "sessionId" in row or "leafUuid" in row

    def calls_in(self, row: Json) -> Iterator[Call]:
        # The rows follow the agent's `cd`, as the folder that a hook is given does.
        self._folder = text_at(row, "cwd") or self._folder
        parts = at(row, "message", "content")
        if row.get("type") == "user" and text_of(parts) and not row.get("isMeta"):
            self.changes += 1
        for part in parts if isinstance(parts, list) else ():
            if text_at(part, "type") == "tool_use" and text_at(part, "name") in _EDITING_TOOLS:
                self.changes += 1
            if text_at(part, "type") == "tool_use" and text_at(part, "name") in bash.SHELLS:
                self._calls[text_at(part, "id")] = part
            elif text_at(part, "type") == "tool_result" and text_at(part, "tool_use_id") in self._calls:
                yield self._call(part, row.get("toolUseResult") or row.get("tool_use_result"))

    def unfinished(self) -> Iterator[Call]:
        """A call without a result gave the model nothing to read."""
        return iter(())

    def _call(self, result: Json, response: object) -> Call:
        key, read = text_at(result, "tool_use_id"), text_of(result.get("content"))
        use = self._calls.pop(key)
        command, shell = text_at(use, "input", "command"), bash.SHELLS[text_at(use, "name")]
        observation = Observation(read, command=command, shell=shell, agent="claude", folder=self._folder)
        call = Call(key, observation, len(read))
        if result.get("is_error"):
            self._as_failure(call)
        else:
            self._as_success(call, response)
        if not observation.whole:
            call.uncounted = ONLY_A_PART
        return call

    def _as_failure(self, call: Call) -> None:
        observation = call.observation
        if exit_line := _EXIT_LINE.match(observation.text):
            observation.exit_code = int(exit_line[1])
            observation.text = observation.text[exit_line.end() :]
            observation.native_size = len(observation.text)
        # The copy would have given fonn all of it, and the result could be as long as this cut.
        observation.whole = not _CUT.search(observation.text)
        if WINDOWS or observation.shell == "powershell":
            call.out_of_reach = "the command failed, and there is no trap on Windows or in PowerShell"
        elif not self._settings.trap:
            call.out_of_reach = "the command failed, and the trap is off"

    def _as_success(self, call: Call, response: object) -> None:
        observation, stdout = call.observation, text_at(response, "stdout")
        observation.exit_code = 0
        observation.not_plain = _why_not_plain(response)
        preview = _PREVIEW.match(observation.text)
        if saved := text_at(response, "persistedOutputPath") or (preview and not stdout and preview[1]):
            whole = self._saved_output(os.path.basename(saved))
            observation.text = whole or stdout or observation.text[preview.end() if preview else 0 :]
            observation.whole, observation.budget = bool(whole), bash.SHOWN
            observation.cut_to = self._settings.failure_budget
        elif stdout and observation.text.startswith(stdout):
            observation.text, observation.native_size = stdout, len(stdout)

    def _saved_output(self, name: str) -> str | None:
        """It is looked for beside the transcript, which may have been moved, and never where a row says."""
        folder = self._session_folder.absolute() / "tool-results"
        try:
            # `read_saved` logs a file that is too long, and an audit writes nothing.
            if (folder / name).stat().st_size > limits.MAX_INPUT:
                return None
        except (OSError, ValueError):
            return None
        return read_saved(str(folder / name), str(folder), r"[\w-]+\.txt")


def _why_not_plain(response: object) -> str:
    for field, reason in (("isImage", "an image"), ("interrupted", "interrupted"), ("backgroundTaskId", "unfinished")):
        if at(response, field):
            return reason
    return ""
