"""Handing text to Gemini CLI in a file, which its `read_file` tool then gives as the shell command's result.

If that read fails, the model gets the error and no output. So every known cause is ruled out first.
"""

from __future__ import annotations

import os
import re

from fonn import errorlog
from fonn.engine import leftovers, render
from fonn.hosts.gemini import settings as gemini_settings
from fonn.hosts.shared import agent_files, scratch
from fonn.nested import Json
from fonn.system.files import make_private_folder

# `read_file` cuts longer lines.
_MAX_LINE = 2_000
# It refuses or decodes such paths, and takes a file that starts with control characters for a binary one.
_REFUSED_PATH = r'[\x00-\x1f"\\\ud800-\udfff]|\.\.\.|%[0-9A-Fa-f]{2}|/(?:FAIL|✓|×) '
_CONTROL = r"[\x00-\x06\x0f-\x1f\x7f]"
_KEPT_SECONDS = 3600


def folder_for(transcript: str, project: str, settings: list[Json]) -> str:
    """A folder that `read_file` will read from, or the empty string if there is none."""
    found = re.fullmatch(r"(/.*)/tmp/([^/]+)/chats/.+", transcript)
    if not found or os.path.basename(found[1]) != ".gemini" or not os.path.isdir(found[1]):
        return ""
    folder = os.path.join(found[1], "tmp", found[2], "fonn")
    real_folder = os.path.realpath(folder)
    if re.search(_REFUSED_PATH, folder + real_folder) or not _is_writable(folder):
        return ""
    if gemini_settings.obstacle_to_reading(settings, project, file_in(folder)):
        return ""
    return "" if _may_be_ignored((folder, real_folder), project, settings) else folder


def file_in(folder: str, output_id: str = "k3f9qh2m") -> str:
    """It is named by the output, so that `fonn forget` finds it."""
    return os.path.join(folder, leftovers.handover_name(output_id))


def has_long_line(text: str) -> bool:
    return max(map(render.size, text.split("\n"))) > _MAX_LINE


def tool_call(folder: str, output_id: str, text: str) -> Json | None:
    """The call that reads `text` back exactly, if one can."""
    too_large = len(text.encode("utf-8", "replace")) > gemini_settings.MAX_RESULT_BYTES
    if too_large or has_long_line(text) or re.search(_CONTROL, text[:1024]):
        return None
    path = file_in(folder, output_id)
    try:
        scratch.write(path, text, _KEPT_SECONDS)
    except OSError as error:
        errorlog.record("gemini", error)
        return None
    # Without a range, it stops at 2,000 lines.
    return {"name": "read_file", "args": {"file_path": path, "start_line": 1, "end_line": text.count("\n") + 1}}


def _is_writable(folder: str) -> bool:
    try:
        make_private_folder(folder)
    except OSError:
        return False
    return not os.path.islink(folder) and os.access(folder, os.W_OK)


def _may_be_ignored(spellings: tuple[str, ...], project: str, settings: list[Json]) -> bool:
    """Ignore files apply inside the project, which holds Gemini's own folder when it is started in HOME."""
    roots = {os.path.join(project, ""), os.path.join(os.path.realpath(project), "")}
    if not any(folder.startswith(root) for folder in spellings for root in roots):
        return False
    if gemini_settings.names(settings, "context", "fileFiltering", "customIgnoreFilePaths"):
        return True
    repositories = (os.path.join(top, ".git") for top in agent_files.folders_up_from(os.path.realpath(project)))
    return any(map(os.path.exists, (os.path.join(project, ".geminiignore"), *repositories)))
