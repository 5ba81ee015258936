"""Watching piped runs on Claude Code: how a shell arms itself, and how a result finds what its runs left.

No hook runs before a call. Its shell reads the session's script, and starts `watch_entry.py` if the command looks
worth it. A shell does not know its call's id, so the call is named after its session, its command and the file to which
the shell writes. Claude Code removes that file when the call ends, and keeps it for a background job.

So if two agents of one session end the very same command at once, a note can be missing or follow the other's result.
"""

from __future__ import annotations

import os
import re
import sys
from binascii import crc32

from fonn import paths, shortcut
from fonn.hosts.claude import folders
from fonn.system.files import names_in
from fonn.watch import copies
from fonn.watch.copies import FailedRun

_COMMAND = r""" eval '((?:[^']++|'"'"')*)'(?: < /dev/null)? && pwd -P >[^\n]*\Z"""
_OUTPUT_FILE = r".*/tasks/([\w-]+)\.output"
# The session's script opens the shell's own output as this descriptor.
_OUTPUT = 9


def folder(temporary_folder: str = "") -> str:
    return os.path.join(temporary_folder or folders.temporary_folder(), shortcut.WATCHED)


def session_script(session: str) -> str:
    from fonn.shell import piped_hint
    from fonn.system.shells import shell_words

    # The shell will not write its compiled code.
    __import__("fonn.watch.arming")
    values = {
        "python": sys.executable,
        "entry": os.path.join(os.path.dirname(os.path.abspath(paths.__file__)), "watch_entry.py"),
        "session": session,
        "hint": piped_hint.pattern(" eval '"),
    }
    with open(os.path.join(folders.ASSETS, "claude_watch.sh"), encoding="utf-8") as file:
        return "".join(f"__fonn_{name}={shell_words([value])}\n" for name, value in values.items()) + file.read()


def script_for_shell(temporary_folder: str, session: str, command_line: str) -> bytes:
    """Whatever this raises, the shell gets nothing and runs its command unwatched."""
    quoted, output = re.search(_COMMAND, command_line), re.fullmatch(_OUTPUT_FILE, _path_of(_OUTPUT))
    if not quoted or not output:
        return b""
    from fonn.settings.loading import load_settings_for_hook
    from fonn.watch import arming

    command = quoted[1].replace("'\"'\"'", "'")
    watch = arming.plan(command, paths.working_folder(), load_settings_for_hook())
    if watch.runs:
        # What an interrupted call has left must not be told as this one's.
        _take_ended(temporary_folder, _name_start(session, command), 0)
    return os.fsencode(arming.script(watch, folder(temporary_folder), _name_start(session, command) + output[1]))


def failed_runs(session: str, command: str, since: float) -> list[FailedRun]:
    """Those of a call that has just ended. What they left is removed."""
    ended = _take_ended(folders.temporary_folder(), _name_start(session, command), since)
    # Two agents of one session can end one command at once.
    return ended[0] if len(ended) == 1 else []


def _take_ended(temporary_folder: str, start: str, since: float) -> list[list[FailedRun]]:
    kept = folder(temporary_folder)
    calls = [call for call in copies.calls(kept, since) if call.startswith(start)]
    return [copies.take(kept, call) for call in calls if not _goes_on(temporary_folder, call.removeprefix(start))]


def _name_start(session: str, command: str) -> str:
    return f"{session}_{crc32(command.encode('utf-8', 'replace')):08x}_"


def _goes_on(temporary_folder: str, task: str) -> bool:
    """The session's folder need not be named by its id."""
    projects = (os.path.join(temporary_folder, name) for name in names_in(temporary_folder))
    sessions = (os.path.join(project, name) for project in projects for name in names_in(project))
    return any(os.path.exists(os.path.join(session, "tasks", f"{task}.output")) for session in sessions)


def _path_of(descriptor: int) -> str:
    if sys.platform == "darwin":
        import fcntl

        return os.fsdecode(fcntl.fcntl(descriptor, fcntl.F_GETPATH, bytes(1024)).partition(b"\0")[0])
    return os.readlink(f"/dev/fd/{descriptor}")
