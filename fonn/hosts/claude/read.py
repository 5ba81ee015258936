"""A call of Claude Code's Read tool for the whole of a file, which is taken as a `cat` of it."""

from __future__ import annotations

import os
import shlex

from fonn import limits
from fonn.engine.observation import Observation
from fonn.engine.render import OPENING
from fonn.hosts.claude import bash, running
from fonn.hosts.logs import following
from fonn.nested import Json, at, text_at
from fonn.shell.log_names import is_named_like_a_log
from fonn.shell.sources import FileName
from fonn.store.record import to_text
from fonn.system import files

_ASKS_FOR_MORE = ("offset", "limit", "pages", "allow_large")
_TOO_LARGE = "File content ("
# Claude Code numbers whatever lines it is given.
_NUMBERS = "Markers give the file's own line numbers; those on the left are not"
_OF_ALL = f"{OPENING}a run's log, shortened. {_NUMBERS}]\n"
# No reply takes back the notice that Claude Code adds to a Read which it has cut.
_OF_CUT = f"{OPENING}a run's log, shortened from all of the file, not from Read's partial view. {_NUMBERS}]\n"


def observation(payload: Json, cut_to: int) -> Observation | None:
    path = text_at(payload, "tool_input", "file_path")
    session, folder = text_at(payload, "session_id"), text_at(payload, "cwd")
    if any(at(payload, "tool_input", name) for name in _ASKS_FOR_MORE):
        return None
    is_remembered = following.run_behind(FileName(path, path), session, folder) is not None
    if not is_remembered and not (is_cut(payload) and is_named_like_a_log(path)):
        return None
    shown = text_at(payload, "tool_response", "file", "content")
    text = _whole(os.path.join(folder, path)) if is_cut(payload) else shown
    # A start that differs was changed by another hook, or is another file's.
    if not text.removeprefix("\ufeff").replace("\r\n", "\n").startswith(shown.replace("\r\n", "\n").rstrip("\r")):
        return None
    found = Observation(text, command=f"cat {shlex.quote(path)}", agent="claude", session=session, folder=folder)
    if is_cut(payload):
        found.native_size = len(shown or text_at(payload, "error"))
        found.budget = (len(shown) or bash.SHOWN) - len(_OF_CUT)
        found.cut_to = None if shown else cut_to
    return found


def is_cut(payload: Json) -> bool:
    """Only the module can answer for a file that Read has refused as too large."""
    is_refused = running.is_from_module(payload) and text_at(payload, "error").startswith(_TOO_LARGE)
    return is_refused or at(payload, "tool_response", "file", "truncatedByTokenCap") is True


def replaced(payload: Json, shorter: str) -> Json:
    content = (_OF_CUT if is_cut(payload) else _OF_ALL) + shorter.removesuffix("\n")
    path, lines = text_at(payload, "tool_input", "file_path"), content.count("\n") + 1
    file = {"filePath": path, "content": content, "numLines": lines, "startLine": 1, "totalLines": lines}
    return {"type": "text", "file": file}


def _whole(path: str) -> str:
    """Empty if it cannot be read, or is past the limit."""
    try:
        with files.open_regular(path) as file:
            size = os.fstat(file.fileno()).st_size
            return to_text(file.read(size)) if size <= limits.MAX_INPUT else ""
    except (OSError, ValueError):
        return ""
