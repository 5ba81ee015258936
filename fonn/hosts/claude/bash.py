"""The result of a call of Claude Code's Bash or PowerShell tool, and how much of it Claude Code would show."""

from __future__ import annotations

import os

from fonn.engine.observation import Observation
from fonn.engine.render import OPENING, size
from fonn.hosts.claude import folders, trap
from fonn.nested import Json, at, text_at
from fonn.store.record import to_bytes

SHELLS = {"Bash": "posix", "PowerShell": "powershell"}
SHOWN = 30_000
_SHOWN_OF_FAILURE = 10_000
# The stub that stands for a saved output, with its first 2,000 characters.
_PREVIEW = 2_250
_REAL_END = 2_000
_CUT = " characters truncated] ..."
_SAVED_FIELDS = ("persistedOutputPath", "persistedOutputSize")
# With one of these, `stdout` is not the output or its plain start, or is not what the model reads.
_UNUSUAL_FIELDS = ("stdoutHoldsOutputEnd", "unsavedOutputNote", "structuredContent")


class BashResult:
    """What PostToolUse carries: a success, or a failure that the trap has passed off as one."""

    def __init__(self, payload: Json) -> None:
        self.payload = payload
        self.trapped = trap.trapped_exit_code(payload)
        self.heading = "" if self.trapped is None else f"Exit code {self.trapped}\n"
        self.saved_path = text_at(payload, "tool_response", "persistedOutputPath")
        stdout = text_at(payload, "tool_response", "stdout")
        self.start = self._unmarked(stdout)
        """All of the output, unless it was saved."""
        self.text: str | None = None if self.saved_path else self.start
        # Settings can lower the limit. A saved output's start is cut to it, in bytes, give or take some blanks.
        limit = len(to_bytes(stdout)) if self.saved_path else SHOWN
        self.room = SHOWN if limit > SHOWN - 100 else limit // 100 * 100

    def observation(self, failure_budget: int) -> Observation | None:
        if any(at(self.payload, "tool_response", field) for field in _UNUSUAL_FIELDS):
            return None
        if self.saved_path:
            self.text = self._read_saved()
        if self.text is None:
            return None
        observation = _observation(self.payload, self.text)
        notes = text_at(self.payload, "tool_response", "stderr")
        if self.trapped is not None:
            observation.exit_code = self.trapped
            observation.native_size = min(len(self.start), _SHOWN_OF_FAILURE)
            observation.budget = min(failure_budget, self.room) - size(self.heading + notes)
            return observation
        # Claude Code interprets status 1 from programs such as `grep` and `diff`.
        observation.exit_code = 1 if at(self.payload, "tool_response", "returnCodeInterpretation") else 0
        if self.saved_path:
            observation.native_size = min(len(self.text), _PREVIEW)
            observation.budget = self.room - size(notes)
            # What must be cut anyway should not cost many times the preview.
            observation.cut_to = min(failure_budget, self.room) - size(notes)
            saved_size = at(self.payload, "tool_response", "persistedOutputSize")
            observation.whole = not isinstance(saved_size, int) or saved_size <= trap.LONGEST_SAVED
        return observation

    def replaced(self, shorter: str | None) -> Json | None:
        """The response that the model should read. A trapped failure always has one."""
        response = self.payload["tool_response"]
        if not isinstance(response, dict) or (shorter is None and self.trapped is None):
            return None
        # With these fields, the replacement would be cut to a preview.
        kept = {name: value for name, value in response.items() if name not in _SAVED_FIELDS}
        stdout = self._unshortened() if shorter is None else self.heading + shorter
        kept.pop("stdoutHoldsOutputEnd", None)
        return {"stderr": "", "interrupted": False, **kept, "stdout": stdout}

    def _unshortened(self) -> str:
        """What Claude Code would have shown of this failure, then what it would have lost: the end, and the file."""
        shown = _cut_in_the_middle(self.heading + self.start.rstrip(), _SHOWN_OF_FAILURE)
        if not self.saved_path:
            return shown
        more = f"\n{OPENING}the output goes on. All of it is in {self.saved_path}]"
        if self.text is not None:
            end = self.text[len(self.start) :][-min(_REAL_END, self.room // 4) :]
            more = f"{more[:-1]}, and this is its end]\n{end.rstrip()}"
        return _cut_in_the_middle(shown, max(self.room - size(more) - 100, 200)) + more

    def _read_saved(self) -> str | None:
        from fonn.hosts.shared.saved_file import read_saved

        folder = os.path.join(text_at(self.payload, "transcript_path").removesuffix(".jsonl"), "tool-results")
        # With --no-session-persistence there is no transcript, and the session's folder has another id.
        saved_in = os.path.dirname(os.path.normpath(self.saved_path))
        session_folder, name = os.path.split(saved_in)
        if name == "tool-results" and os.path.dirname(os.path.dirname(session_folder)) == folders.sessions_folder():
            folder = saved_in
        # Older versions save by linking to the shell's own output file.
        text = read_saved(self.saved_path, folder, r"[\w-]+\.txt", links=2)
        return None if text is None else self._unmarked(text)

    def _unmarked(self, text: str) -> str:
        if self.trapped is None:
            return text
        marker = trap.marker(self.trapped)
        # Claude Code trims the marker's line breaks at either end, and a child process may print after it.
        before, found, after = f"\n{text}".rpartition(marker)
        return before[1:] + after.removeprefix("\n") if found else text


def native_failure(payload: Json) -> Observation | None:
    """What PostToolUseFailure lets a hook see. Nothing can replace it."""
    heading, _, text = text_at(payload, "error").partition("\n")
    code = heading.removeprefix("Exit code ")
    if not code.isdecimal() or payload.get("is_interrupt"):
        return None
    observation = _observation(payload, text)
    observation.exit_code = int(code)
    observation.whole = _CUT not in text
    return observation


def _observation(payload: Json, text: str) -> Observation:
    return Observation(
        text,
        command=text_at(payload, "tool_input", "command"),
        shell=SHELLS[text_at(payload, "tool_name")],
        agent="claude",
        session=text_at(payload, "session_id"),
        folder=text_at(payload, "cwd"),
    )


def _cut_in_the_middle(text: str, length: int) -> str:
    if len(text) <= length:
        return text
    half = length // 2
    return f"{text[:half]}\n\n... [{len(text) - 2 * half}{_CUT}\n\n{text[-half:]}"
