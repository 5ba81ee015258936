"""The result of a call of Claude Code's Bash or PowerShell tool, and how much of it Claude Code would show."""

from __future__ import annotations

import os

from fonn.engine.observation import Observation
from fonn.engine.render import size
from fonn.hosts.claude import folders
from fonn.nested import Json, at, text_at
from fonn.store.record import to_bytes

SHELLS = {"Bash": "posix", "PowerShell": "powershell"}
SHOWN = 30_000
_LONGEST_SAVED = 64 * 2**20
# The stub that stands for a saved output, with its first 2,000 characters.
_PREVIEW = 2_250
_SAVED_FIELDS = ("persistedOutputPath", "persistedOutputSize")
# With one of these, `stdout` is not the finished output or its plain start, or is not what the model reads.
_UNUSUAL_FIELDS = (
    "interrupted",
    "backgroundTaskId",
    "isImage",
    "stdoutHoldsOutputEnd",
    "unsavedOutputNote",
    "structuredContent",
)


def success(payload: Json, cut_to: int) -> Observation | None:
    response = payload.get("tool_response")
    stdout = at(response, "stdout")
    if not isinstance(stdout, str) or any(at(response, field) for field in _UNUSUAL_FIELDS):
        return None
    text = _read_saved(payload) if is_saved(payload) else stdout
    if text is None:
        return None
    observation = observation_of(payload, text)
    # Claude Code interprets status 1 from programs such as `grep` and `diff`.
    observation.exit_code = 1 if at(response, "returnCodeInterpretation") else 0
    if is_saved(payload):
        # Settings can lower the limit. A saved output's start is cut to it, in bytes, give or take some blanks.
        limit = len(to_bytes(stdout))
        room = SHOWN if limit > SHOWN - 100 else limit // 100 * 100
        notes = size(text_at(response, "stderr"))
        observation.native_size = min(len(text), _PREVIEW)
        observation.budget = room - notes
        # What must be cut anyway should not cost many times the preview.
        observation.cut_to = min(cut_to, room) - notes
        saved_size = at(response, "persistedOutputSize")
        observation.whole = not isinstance(saved_size, int) or saved_size <= _LONGEST_SAVED
    return observation


def is_saved(payload: Json) -> bool:
    return bool(text_at(payload, "tool_response", "persistedOutputPath"))


def replaced(payload: Json, shorter: str) -> Json:
    response = payload["tool_response"]
    assert isinstance(response, dict)
    # With these fields, the replacement would be cut to a preview.
    kept = {name: value for name, value in response.items() if name not in _SAVED_FIELDS}
    return {"stderr": "", "interrupted": False, **kept, "stdout": shorter}


def room_after(payload: Json) -> int:
    """For a note. With a longer one, Claude Code would show only a preview of the output."""
    return SHOWN - sum(size(text_at(payload, "tool_response", name)) + 1 for name in ("stdout", "stderr"))


def followed_by(payload: Json, note: str) -> Json:
    from fonn.watch.notes import after

    response = payload["tool_response"]
    assert isinstance(response, dict)
    # Of a saved output Claude Code shows the start, and then `stderr`.
    field = "stderr" if is_saved(payload) else "stdout"
    return {"stderr": "", "interrupted": False, **response, field: after(text_at(response, field), note)}


def observation_of(payload: Json, text: str) -> Observation:
    return Observation(
        text,
        command=text_at(payload, "tool_input", "command"),
        shell=SHELLS[text_at(payload, "tool_name")],
        agent="claude",
        session=text_at(payload, "session_id"),
        folder=text_at(payload, "cwd"),
    )


def _read_saved(payload: Json) -> str | None:
    from fonn.hosts.shared.saved_file import read_saved

    path = text_at(payload, "tool_response", "persistedOutputPath")
    folder = os.path.join(text_at(payload, "transcript_path").removesuffix(".jsonl"), "tool-results")
    # With --no-session-persistence there is no transcript, and the session's folder has another id.
    saved_in = os.path.dirname(os.path.normpath(path))
    session_folder, name = os.path.split(saved_in)
    if name == "tool-results" and os.path.dirname(os.path.dirname(session_folder)) == folders.sessions_folder():
        folder = saved_in
    # Older versions save by linking to the shell's own output file.
    return read_saved(path, folder, r"[\w-]+\.txt", links=2)
