"""Reaching Claude Code's failing commands, which it gives to no hook that can replace them.

PreToolUse leaves an armed file for a command. If that command fails, `assets/claude_trap.sh` records the status and
exits 0, so that PostToolUse runs and can restate it. `assets/claude_fallback.sh` checks that it did, and clears up.
"""

from __future__ import annotations

import os
import sys
import time

from fonn import limits, paths
from fonn.nested import Json, at, text_at
from fonn.store.folders import make_private_folder
from fonn.system import launcher

ASSETS = os.path.join(os.path.dirname(os.path.dirname(os.path.abspath(__file__))), "assets")
_RECORD = "fonn-failed."
_STARTING = ".starting"
_NAME_CHARACTERS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-"
# Claude Code saves so much of an output, and the marker has to fit in that.
LONGEST_SAVED = 64 * 2**20
_LONGEST_OUTPUT = LONGEST_SAVED - 100
_LONGEST_LABEL = 200
_DEFAULT_TIMEOUT_MS = 120_000
_STALE_SECONDS = 3_600
_STARTING_SECONDS = 5
# Claude Code takes status 1 from these for an answer, not a failure.
_ANSWER_WITH_1 = ("grep", "egrep", "fgrep", "rg", "find", "diff", "test", "[")


def armed_folder() -> str:
    return os.path.join(paths.data_dir(), "armed")


def marker(exit_code: int) -> str:
    """What the trap prints."""
    return f"\n[fonn: this command FAILED with exit code {exit_code}]"


def start_session(payload: Json) -> None:
    """Have each of the session's shells read the trap, which does nothing until a command is armed."""
    environment_file, session = os.environ.get("CLAUDE_ENV_FILE"), text_at(payload, "session_id")
    if not environment_file or not _is_name(session):
        return
    folder, script = (launcher.shell_words([path]) for path in (armed_folder(), f"{ASSETS}/claude_trap.sh"))
    line = os.fsencode(
        f'\n__fonn_calls={folder}/"${{CLAUDE_CODE_SESSION_ID:-{session}}}." __fonn_shortest={limits.MIN_LENGTH}'
        f" __fonn_longest={_LONGEST_OUTPUT}; [ ! -r {script} ] || . {script}\n"
    )
    with open(environment_file, "ab+") as file:
        file.seek(0)
        if line not in file.read():
            file.write(line)
    for path in _entries(_record_folder(), _RECORD):
        if _age(path) > _STALE_SECONDS:
            _remove(path)


def prepare(payload: Json, may_arm: bool) -> None:
    """Arm the command that is about to run, if fonn could shorten its failure."""
    call, command = _call_name(payload), text_at(payload, "tool_input", "command")
    if not call:
        return
    agent = " ".join(text_at(payload, "agent_id").split())
    quoted = _as_in_the_shell(command)
    _clear_leftovers(text_at(payload, "session_id"), agent, quoted)
    # Some providers use the same call id again.
    for path in _records(call):
        _remove(path)
    record = os.path.join(_record_folder(), f"{_RECORD}{call}.")
    if may_arm and "\n" not in record and _could_shorten(command):
        _write_armed(call, f"{_seconds_in_foreground(payload)}\n{record}\n{agent}\n{_label(command)}\n{quoted}")


def disarm(payload: Json) -> None:
    """For a command that goes on in the background."""
    if call := _call_name(payload):
        path = os.path.join(armed_folder(), call)
        if at(payload, "tool_input", "run_in_background") and os.path.exists(path):
            # Its shell may not have started yet, and must not take the file of a later call for its own.
            os.rename(path, path + _STARTING)
        else:
            _remove(path)


def trapped_exit_code(payload: Json) -> int | None:
    """The status that the trap recorded for this call. What the output says counts for nothing."""
    call = _call_name(payload)
    for path in _records(call) if call else ():
        if (code := path.rpartition(".")[2]).isdecimal():
            return int(code)
    return None


def temporary_folder_in_shell() -> str:
    """The parent of `_record_folder`, for the fallback hook."""
    return '"${CLAUDE_CODE_TMPDIR:-' + ("/tmp" if sys.platform == "darwin" else "${TMPDIR:-/tmp}") + '}"'


def _record_folder() -> str:
    """Claude Code's own temporary folder: the one place outside the project that a sandboxed shell can write."""
    usual = "/tmp" if sys.platform == "darwin" else os.environ.get("TMPDIR") or "/tmp"
    return os.path.abspath(os.path.join(os.environ.get("CLAUDE_CODE_TMPDIR") or usual, f"claude-{os.getuid()}"))


def _records(call: str) -> list[str]:
    return _entries(_record_folder(), f"{_RECORD}{call}.")


def _as_in_the_shell(command: str) -> str:
    """How Claude Code writes a command into the shell's arguments, which is all that the trap can know it by."""
    if not command.strip(f"{_NAME_CHARACTERS}./:=@+,"):
        return f"eval {command} < /dev/null && "
    return "eval '" + command.replace("'", "'\"'\"'") + "' "


def _could_shorten(command: str) -> bool:
    from fonn.shell import lexer, programs
    from fonn.shell.intent import read_intent

    intent = read_intent(command)
    if intent.read or intent.opts_out:
        return False
    if intent.words.isdisjoint(_ANSWER_WITH_1):
        return True
    last = programs.unwrap(lexer.parse(command)[-1].words)
    return not last or last[0] not in _ANSWER_WITH_1


def _seconds_in_foreground(payload: Json) -> int:
    """A second short of the timeout, at which Claude Code moves a command to the background or kills it."""
    if at(payload, "tool_input", "run_in_background"):
        return 0
    given = (str(at(payload, "tool_input", "timeout")), os.environ.get("BASH_DEFAULT_TIMEOUT_MS", ""))
    return next((int(text) for text in given if text.isdecimal() and int(text)), _DEFAULT_TIMEOUT_MS) // 1_000 - 1


def _label(command: str) -> str:
    """The command's start, ready to stand in the fallback hook's JSON."""
    import json

    return json.dumps(command[:_LONGEST_LABEL].encode("utf-8", "replace").decode())[1:-1]


def _write_armed(call: str, text: str) -> None:
    for folder in (armed_folder(), _record_folder()):
        make_private_folder(folder)
    # In a shared /tmp, another user may have made the folder first.
    if os.lstat(_record_folder()).st_uid != os.getuid():
        return
    draft = os.path.join(armed_folder(), f".{call}")
    with open(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "wb") as file:
        file.write(text.encode("utf-8", "replace"))
    os.rename(draft, os.path.join(armed_folder(), call))


def _clear_leftovers(session: str, agent: str, quoted: str) -> None:
    """An interrupted call leaves its file behind. One agent never runs the same command twice at once."""
    same_call = [text.encode("utf-8", "replace") for text in (agent, quoted)]
    for path in _entries(armed_folder(), ""):
        starting = path.endswith(_STARTING)
        repeated = os.path.basename(path).startswith(f"{session}.") and _agent_and_text(path) == same_call
        if _age(path) > (_STARTING_SECONDS if starting else _STALE_SECONDS) or (repeated and not starting):
            _remove(path)


def _agent_and_text(path: str) -> list[bytes]:
    try:
        with open(path, "rb") as file:
            return file.read().split(b"\n", 4)[2::2]
    except OSError:
        return []


def _call_name(payload: Json) -> str:
    session, call = text_at(payload, "session_id"), text_at(payload, "tool_use_id")
    return f"{session}.{call}" if _is_name(session) and _is_name(call) else ""


def _is_name(text: str) -> bool:
    return 0 < len(text) <= 100 and not text.strip(_NAME_CHARACTERS)


def _entries(folder: str, prefix: str) -> list[str]:
    try:
        return [os.path.join(folder, name) for name in os.listdir(folder) if name.startswith(prefix)]
    except OSError:
        return []


def _age(path: str) -> float:
    try:
        status = os.lstat(path)
    except OSError:
        return 0
    # Only the change time tells when a file was renamed.
    return time.time() - (status.st_ctime if path.endswith(_STARTING) else status.st_mtime)


def _remove(path: str) -> None:
    try:
        (os.rmdir if os.path.isdir(path) else os.unlink)(path)
    except OSError:
        # Another hook was quicker.
        return
