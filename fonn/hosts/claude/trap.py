"""Reaching Claude Code's failing commands, which it gives to no hook that can replace them.

A call is armed before it runs. If its command then fails, `assets/claude_trap.sh` records the status and exits 0, so
that fonn gets the output and can restate the status.

PreToolUse arms a call with a file named `SESSION.CALL`, which the call's shell claims. Its lines are:

    armed-2 SECONDS SHORTEST LONGEST pid=AGENT_PID OFFSET
    the folder for the claim and the record
    the subagent's id
    the command's start, as JSON text. The fallback hook of earlier installs takes it from this line
    the transcript, in which the call's result will stand after byte OFFSET
    the command as the shell's arguments hold it, to the end of the file

The module arms a call with an entry in the variable FONN_CLAUDE_ARMED, which no later shell can see. If the command
goes on in the background, it leaves `fonn-released.SESSION.CALL`. Entries end in U+001E, and their lines are:

    SECONDS SHORTEST LONGEST SESSION.CALL
    the folder for the record
    the start of the command as the shell's arguments hold it
"""

from __future__ import annotations

import os
import time

from fonn import limits, paths
from fonn.hosts.claude import folders
from fonn.nested import Json, at, text_at
from fonn.store.folders import make_private_folder
from fonn.system import WINDOWS, files, launcher

ASSETS = os.path.join(os.path.dirname(os.path.dirname(os.path.abspath(__file__))), "assets")
SCRIPT = os.path.join(ASSETS, "claude_trap.sh")
# Claude Code saves so much of an output, and the marker has to fit in that.
LONGEST_SAVED = 64 * 2**20
LONGEST_OUTPUT = LONGEST_SAVED - 100
# Claude Code takes status 1 from these for an answer, not a failure.
ANSWER_WITH_1 = ("grep", "egrep", "fgrep", "rg", "find", "diff", "test", "[")
_CLAIM = "fonn-started."
_RELEASE = "fonn-released."
_RECORD = "fonn-failed."
_STARTING = ".starting"
_NAME_CHARACTERS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-"
_LONGEST_LABEL = 200
_DEFAULT_TIMEOUT_MS = 120_000
_STALE_SECONDS = 3_600
# Longer than a command may stay in the foreground.
_RELEASE_SECONDS = 7 * 24 * 3_600
_STARTING_SECONDS = 5


def armed_folder() -> str:
    return os.path.join(paths.data_dir(), "armed")


def marker(exit_code: int) -> str:
    """What the trap prints."""
    return f"\n[fonn: this command FAILED with exit code {exit_code}]"


def start_session(payload: Json) -> None:
    """Have each of the session's shells read the trap, which does nothing until a command is armed."""
    environment_file, session = os.environ.get("CLAUDE_ENV_FILE"), text_at(payload, "session_id")
    if WINDOWS or not environment_file or not _is_name(session):
        return
    folder, script = (launcher.shell_words([path]) for path in (armed_folder(), SCRIPT))
    calls = f'{folder}/"${{CLAUDE_CODE_SESSION_ID:-{session}}}."'
    line = os.fsencode(f"\n__fonn_calls={calls}; [ ! -r {script} ] || . {script}\n")
    with open(environment_file, "ab+") as file:
        file.seek(0)
        if line not in file.read():
            file.write(line)
    remove_stale_files()


def remove_stale_files() -> None:
    for path in _entries(armed_folder(), ""):
        if _age(path) > _STALE_SECONDS:
            _remove_armed(path)
    for path in _entries(folders.temporary_folder(), (_CLAIM, _RECORD)):
        if _age(path) > _STALE_SECONDS:
            _remove(path)
    for path in _entries(folders.temporary_folder(), _RELEASE):
        if _age(path) > _RELEASE_SECONDS:
            _remove(path)


def make_record_folder() -> bool:
    """Whether it can be used. In a shared /tmp, another user may have made it first."""
    record_folder = folders.temporary_folder()
    make_private_folder(record_folder)
    return files.is_own(os.lstat(record_folder)) and "\n" not in record_folder


def prepare(payload: Json, may_arm: bool) -> None:
    """Arm the command that is about to run, if fonn could shorten its failure."""
    call, command = _call_name(payload), text_at(payload, "tool_input", "command")
    if not call:
        return
    agent = " ".join(text_at(payload, "agent_id").split())
    quoted = _as_in_the_shell(command)
    _clear_leftovers(text_at(payload, "session_id"), agent, quoted)
    # Some providers use the same call id again.
    _remove_armed(os.path.join(armed_folder(), call))
    for path in _records(call):
        _remove(path)
    if not (may_arm and _could_shorten(command) and make_record_folder()):
        return
    transcript = _transcript(payload, agent)
    heading = (
        f"armed-2 {_seconds_in_foreground(payload)} {limits.MIN_LENGTH} {LONGEST_OUTPUT} "
        f"pid={os.environ.get('CLAUDE_PID', '')} {_size(transcript) + 1}"
    )
    _write_armed(call, [heading, folders.temporary_folder(), agent, _label(command), transcript, quoted])


def disarm(payload: Json) -> None:
    """For a command that goes on in the background."""
    if call := _call_name(payload):
        path = os.path.join(armed_folder(), call)
        if at(payload, "tool_input", "run_in_background") and os.path.exists(path):
            # Its shell may not have started yet, and must not take the file of a later call for its own.
            os.rename(path, path + _STARTING)
        else:
            _remove_armed(path)


def trapped_exit_code(payload: Json) -> int | None:
    """The status that the trap recorded for this call. What the output says counts for nothing."""
    call = _call_name(payload)
    for path in _records(call) if call else ():
        if (code := path.rpartition(".")[2]).isdecimal():
            return int(code)
    return None


def default_timeout_ms() -> int:
    return _positive(os.environ.get("BASH_DEFAULT_TIMEOUT_MS", "")) or _DEFAULT_TIMEOUT_MS


def _remove_armed(path: str) -> None:
    """The claim goes second: without it, the file could be claimed again."""
    _remove(path)
    _remove(os.path.join(folders.temporary_folder(), _CLAIM + os.path.basename(path).removesuffix(_STARTING)))


def _records(call: str) -> list[str]:
    return _entries(folders.temporary_folder(), f"{_RECORD}{call}.")


def _transcript(payload: Json, agent: str) -> str:
    path = text_at(payload, "transcript_path").replace("\n", "")
    if agent:
        return os.path.join(path.removesuffix(".jsonl"), "subagents", f"agent-{agent}.jsonl")
    return path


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
    if intent.words.isdisjoint(ANSWER_WITH_1):
        return True
    last = programs.unwrap(lexer.parse(command)[-1].words)
    return not last or last[0] not in ANSWER_WITH_1


def _seconds_in_foreground(payload: Json) -> int:
    """A second short of the timeout, at which Claude Code moves a command to the background or kills it."""
    if at(payload, "tool_input", "run_in_background"):
        return 0
    timeout_ms = _positive(str(at(payload, "tool_input", "timeout"))) or default_timeout_ms()
    return timeout_ms // 1_000 - 1


def _positive(text: str) -> int | None:
    return int(text) if text.isdecimal() and int(text) > 0 else None


def _label(command: str) -> str:
    """The command's start, ready to stand in the fallback hook's JSON."""
    import json

    return json.dumps(command[:_LONGEST_LABEL].encode("utf-8", "replace").decode())[1:-1]


def _write_armed(call: str, lines: list[str]) -> None:
    make_private_folder(armed_folder())
    draft = os.path.join(armed_folder(), f".{call}")
    with files.create_private(draft) as file:
        file.write("\n".join(lines).encode("utf-8", "replace"))
    os.rename(draft, os.path.join(armed_folder(), call))


def _clear_leftovers(session: str, agent: str, quoted: str) -> None:
    """An interrupted call leaves its file behind. One agent never runs the same command twice at once."""
    same_call = [text.encode("utf-8", "replace") for text in (agent, quoted)]
    for path in _entries(armed_folder(), ""):
        starting = path.endswith(_STARTING)
        repeated = os.path.basename(path).startswith(f"{session}.") and _agent_and_text(path) == same_call
        lifetime = _STARTING_SECONDS if starting else _STALE_SECONDS
        if _age(path) > lifetime or (repeated and not starting):
            _remove_armed(path)


def _agent_and_text(path: str) -> list[bytes]:
    try:
        with open(path, "rb") as file:
            _, _, agent, _, _, quoted = file.read().split(b"\n", 5)
    except (OSError, ValueError):
        return []
    return [agent, quoted]


def _call_name(payload: Json) -> str:
    """Empty for a call that cannot be trapped."""
    session, call = text_at(payload, "session_id"), text_at(payload, "tool_use_id")
    return f"{session}.{call}" if _is_name(session) and _is_name(call) and not WINDOWS else ""


def _is_name(text: str) -> bool:
    return 0 < len(text) <= 100 and not text.strip(_NAME_CHARACTERS)


def _entries(folder: str, prefix: str | tuple[str, ...]) -> list[str]:
    try:
        return [os.path.join(folder, name) for name in os.listdir(folder) if name.startswith(prefix)]
    except OSError:
        return []


def _size(path: str) -> int:
    try:
        return os.path.getsize(path)
    except (OSError, ValueError):
        return 0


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
