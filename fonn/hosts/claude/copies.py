"""Copies of what failing commands printed, which Claude Code cuts before any hook sees it.

All routes arm calls in one way: the SessionStart hook adds a line to what each of the session's shells reads first.
So nothing runs before a call but its own shell, which knows the command. Whoever gets the call's result takes the
copy, and a copy that nobody takes changes nothing.

A copy is `fonn-copy.RANDOM.STATUS` in Claude Code's temporary folder, the one place that a sandboxed shell can write.
It holds the shell's command line, a NUL, and the output.

No copy is made after `exec`, in a shell that is killed, in bash beside another EXIT trap, or under a
CLAUDE_CODE_SHELL_PREFIX that hides the command. Such a failure is still shortened if Claude Code has not cut it. The
bash 3.2 of macOS may not show a trap that an earlier SessionStart hook has set, which is then replaced.
"""

from __future__ import annotations

import os
import time

from fonn import limits, paths
from fonn.hosts.claude import folders, watching
from fonn.hosts.shared import scratch
from fonn.hosts.shared.agent_files import files_in
from fonn.system import WINDOWS, files, launcher
from fonn.watch import copies as of_pipes

_PREFIX = "fonn-copy."
_PLAIN_WORD = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./:=@+,"
_LONGEST_COMMAND_LINE = 1_000_000
# A copy is made as its call ends. One that is older than this is a background job's, or its hook has died.
_STALE_SECONDS = 120
# From the end of a call to the start of fonn's hook, on a busy machine.
_DELAY_SECONDS = 5
_SWITCH_SECONDS = 30 * 86_400


class Copy:
    def __init__(self, path: str, output: bytes) -> None:
        self.path = path
        self.output = output

    def remove(self) -> None:
        files.discard(self.path)


def arm_session(session: str, traps: bool, watches: bool) -> None:
    """Claude Code keeps the line for as long as the session can be resumed, so each part acts while a file is there."""
    environment_file = os.environ.get("CLAUDE_ENV_FILE")
    if WINDOWS or not environment_file or not session.replace("-", "").isalnum():
        return
    switch = os.path.join(_switches(), session)
    _set(switch, "" if traps else None)
    _set(f"{switch}.sh", watching.session_script(session) if watches else None)
    if not traps and not watches:
        return
    assets, copies, on = (launcher.shell_words([path]) for path in (folders.ASSETS, folders.temporary_folder(), switch))
    script = '"$__fonn_assets/claude_shell.sh"'
    reading = f"[ ! -e {on} ] || [ ! -r {script} ] || . {script}; [ ! -r {on}.sh ] || . {on}.sh"
    line = os.fsencode(f"\n__fonn_assets={assets} __fonn_copies={copies}; {reading}\n")
    with open(environment_file, "ab+") as file:
        file.seek(0)
        if line not in file.read():
            file.write(line)


def disarm_sessions() -> None:
    """Without fonn's hooks, nothing would remove the copies that they go on making."""
    for switch in files_in(_switches(), ""):
        files.discard(switch)
    remove_all()


def seconds_since_start(duration_ms: object) -> float:
    """Of a call that has just ended, at most."""
    return duration_ms / 1_000 + _DELAY_SECONDS if isinstance(duration_ms, int | float) else _STALE_SECONDS


def of_call(command: str, status: int, duration_ms: object) -> list[Copy]:
    """The copies that may be of a call that has just ended. Two agents can run one command at once."""
    since = time.time() - min(seconds_since_start(duration_ms), _STALE_SECONDS)
    quoted = _as_in_the_shell(command).encode("utf-8", "replace")
    found = []
    for path in _all():
        if path.endswith(f".{status}") and of_pipes.changed_at(path) > since:
            data = of_pipes.read_safely(path, limits.MAX_INPUT + _LONGEST_COMMAND_LINE)
            command_line, _, output = data.partition(b"\0")
            if quoted in command_line:
                found.append(Copy(path, output))
    return found


def remove_stale() -> None:
    of_pipes.sweep(_all(), _STALE_SECONDS)
    if not WINDOWS:
        of_pipes.remove_older(watching.folder())


def remove_all() -> None:
    of_pipes.sweep(_all(), 0)
    if not WINDOWS:
        of_pipes.remove_older(watching.folder(), 0)


def _set(switch: str, text: str | None) -> None:
    if text is None:
        files.discard(switch)
    else:
        scratch.write(switch, text, _SWITCH_SECONDS)


def _switches() -> str:
    return os.path.join(paths.data_dir(), "claude-copying")


def _as_in_the_shell(command: str) -> str:
    if not command.strip(_PLAIN_WORD):
        return f"eval {command} < /dev/null && "
    return "eval '" + command.replace("'", "'\"'\"'") + "' "


def _all() -> list[str]:
    if WINDOWS:
        return []
    folder = folders.temporary_folder()
    try:
        return [os.path.join(folder, name) for name in os.listdir(folder) if name.startswith(_PREFIX)]
    except OSError:
        return []
