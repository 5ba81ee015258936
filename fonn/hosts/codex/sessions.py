"""The shell calls in a Codex transcript: direct ones, and those that a script made in code mode."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator

from fonn import limits
from fonn.engine.observation import Observation
from fonn.hosts.codex.host import observation_of
from fonn.hosts.shared.calls import NEEDS_REWRITE, Call, text_of
from fonn.nested import Json, at, parsed, text_at
from fonn.run import rewrite
from fonn.settings import Settings
from fonn.shell import programs
from fonn.system import launcher

_SHOWS = limits.CODEX_SHOWS
_SHELL_TOOLS = ("exec_command", "shell", "shell_command", "container.exec")
_HEADER = re.compile(
    r"(?:(?:Chunk ID|Wall time|Process|Exit code|Original token count|Total output).*\n){1,6}Output:\n"
)
_EXITED = re.compile(r"(?:Process exited with code|Exit code:) (-?\d{1,10}).*\n")
_RUNNING = re.compile(r"Process running with session ID (\d+)")
_CUT = re.compile(r"…\d+ (?:tokens|chars) truncated…")
_RECOGNISABLE_HEAD = 200


class CodexTranscript:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._project = ""
        self._commands: dict[str, str] = {}
        """Direct calls that wait for their result."""
        self._running: dict[str, str] = {}
        """The command behind each session that the model may poll."""
        self._answered: set[str] = set()
        self._executions: dict[str, Json] = {}
        """Finished commands of which the model has read nothing yet."""
        self.changes = 0
        """How often files may have changed outside the shell: by a patch or the user."""

    @staticmethod
    def knows(row: Json) -> bool:
        return isinstance(row.get("payload"), dict) and "type" in row

    def calls_in(self, row: Json) -> Iterator[Call]:
        payload = row["payload"]
        kind, key, item = text_at(payload, "type"), text_at(payload, "call_id"), at(payload, "item")
        self._project = self._project or text_at(payload, "cwd")
        is_patch = text_at(payload, "name") == "apply_patch" or text_at(item, "type") == "FileChange"
        if is_patch or text_at(payload, "role") == "user":
            self.changes += 1
        if kind == "item_completed" and isinstance(item, dict) and item.get("type") == "CommandExecution":
            if text_at(item, "id") not in self._answered:
                self._executions[text_at(item, "id")] = item
        elif kind == "function_call":
            self._remember(key, text_at(payload, "name"), parsed(text_at(payload, "arguments")))
        elif kind == "function_call_output" and (key in self._commands or key in self._executions):
            yield self._direct_call(key, text_of(at(payload, "output")))
        elif kind == "custom_tool_call_output" or (kind == "function_call_output" and self._nested()):
            yield from self._nested_calls(text_of(at(payload, "output")))
        elif kind in ("task_complete", "turn_aborted"):
            yield from self.unfinished()

    def unfinished(self) -> Iterator[Call]:
        """Where no row says what the model read, it is taken to be what Codex shows of a command."""
        for key in list(self._executions):
            output = text_at(self._executions[key], "aggregated_output")
            if len(output) > _SHOWS:
                left_out = f"…{(len(output) - _SHOWS) // 4} tokens truncated…"
                output = output[: _SHOWS // 2] + left_out + output[-_SHOWS // 2 :]
            yield (
                self._nested_call(key, len(output), True) if key.startswith("exec-") else self._direct_call(key, output)
            )

    def _remember(self, key: str, tool: str, arguments: object) -> None:
        if tool in _SHELL_TOOLS:
            self._commands[key] = _command_line(at(arguments, "cmd") or at(arguments, "command"))
        elif tool == "write_stdin":
            self._commands[key] = self._running.get(str(at(arguments, "session_id")), "")

    def _direct_call(self, key: str, read: str) -> Call:
        """The header is in neither the original nor the saving: a reply has one of its own."""
        execution = self._executions.pop(key, None)
        self._answered.add(key)
        command = self._commands.pop(key, "") or _command_line(at(execution, "command"))
        header = found[0] if (found := _HEADER.match(read)) else ""
        text, exit_code = read[len(header) :], at(execution, "exit_code")
        if exited := _EXITED.search(header):
            exit_code = int(exited[1])
        elif text.startswith('{"output":') and at(wrapped := parsed(text), "metadata"):
            text, exit_code = text_at(wrapped, "output"), at(wrapped, "metadata", "exit_code")
        call = Call(key, self._observation(text, command, exit_code), len(read))
        if running := _RUNNING.search(header):
            self._running[running[1]] = command
            call.observation.not_plain = "unfinished"
        elif len(text) >= limits.MIN_LENGTH:
            recorded = text_at(execution, "aggregated_output")
            call.observation = observation_of(text, recorded, command, call.observation.exit_code)
            call.observation.folder = self._project
        return call

    def _nested(self) -> list[str]:
        return [key for key in self._executions if key.startswith("exec-")]

    def _nested_calls(self, printed: str) -> Iterator[Call]:
        """The model read what the script printed. Each command is charged its own part of that."""
        left, unmatched = len(printed), {}
        for key in self._nested():
            output = text_at(self._executions[key], "aggregated_output")
            size = next((len(form) for form in _printed_forms(output) if form in printed and len(form) <= left), None)
            if size is None:
                unmatched[key] = output
            else:
                left -= size
                yield self._nested_call(key, size, True)
        for key, output in unmatched.items():
            is_cut = _CUT.search(printed) and any(
                form in printed for form in _printed_forms(output[:_RECOGNISABLE_HEAD])
            )
            yield self._nested_call(key, min(len(output), left // len(unmatched)), bool(is_cut))

    def _nested_call(self, key: str, read: int, printed: bool) -> Call:
        execution = self._executions.pop(key)
        command, output = _command_line(execution.get("command")), text_at(execution, "aggregated_output")
        observation = self._observation(output, command, execution.get("exit_code"))
        observation.native_size = observation.ceiling = min(read, len(output))
        call = Call(key, observation, read, uncounted="" if "codex" in self._settings.rewrite else NEEDS_REWRITE)
        if rewrite.is_wrapped(command):
            return call
        try:
            rewrite.through_run(command)
        except rewrite.Declined:
            call.out_of_reach = "Codex ran it from a script, and fonn would not rewrite it"
        if not printed:
            call.out_of_reach = "Codex ran it from a script that did not print it whole"
        return call

    def _observation(self, text: str, command: str, exit_code: object) -> Observation:
        code = exit_code if isinstance(exit_code, int) else None
        return Observation(text, command=command, exit_code=code, agent="codex", folder=self._project)


def _printed_forms(output: str) -> tuple[str, str]:
    """A script prints an output as it is, or inside the JSON of its result."""
    return output, json.dumps(output, ensure_ascii=False)[1:-1]


def _command_line(command: object) -> str:
    """`["/bin/bash", "-lc", "pytest -v"]` as `pytest -v`."""
    if not isinstance(command, list):
        return command if isinstance(command, str) else ""
    words = [word for word in command if isinstance(word, str)]
    if len(words) == 3 and programs.program_name(words[0]) in programs.SHELLS and words[1] in ("-c", "-lc"):
        return words[2]
    return launcher.shell_words(words)
