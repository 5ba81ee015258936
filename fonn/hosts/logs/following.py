"""Noting which files a call's runs wrote, and knowing them again when they are read.

A job's log may first be seen while it is empty. If something other than a redirect, `cp` or `mv` overwrites it before
it is read, the new text is taken for the job's.
"""

from __future__ import annotations

import os
import time

from fonn import errorlog
from fonn.hosts.logs.call import ShellCall
from fonn.hosts.logs.memory import AWAITED, FINISHED, GROWING, Log, Memory, seen
from fonn.shell.chain import Chain
from fonn.shell.lexer import ShellSyntaxError
from fonn.shell.log_names import is_named_like_a_log
from fonn.shell.sources import FileName
from fonn.shell.written_files import Writing

_LONGEST_COMMAND = 20_000
# The hook starts a little after the call has ended, and some file systems round their times.
_SLACK_SECONDS = 2


def note_files_of(call: ShellCall) -> None:
    if not _is_a_name(call.session) or len(call.command) > _LONGEST_COMMAND:
        return
    started = time.time() - call.seconds - _SLACK_SECONDS
    memory = Memory(call.session)
    try:
        chain = Chain(call.command, call.shell)
        for writing in chain.files.by_path.values():
            _note(writing, call, memory, started, goes_on=chain.leaves_a_job or call.goes_on)
        if call.background_file:
            output = Writing(FileName(call.background_file, call.background_file), appends=False)
            output.sources += chain.sources
            _note(output, call, memory, started, goes_on=True)
    except ShellSyntaxError:
        return
    except (OSError, ValueError) as error:
        errorlog.record("logs", error)


def run_behind(file: FileName, session: str, folder: str) -> str | None:
    """The command that wrote this file, if nothing else has changed it since."""
    if not _is_a_name(session):
        return None
    memory = Memory(session)
    commands = [_command_of(path, memory) for path in _places(file, folder) if os.path.exists(path)]
    return commands[0] if commands and all(commands) else None


def _note(writing: Writing, call: ShellCall, memory: Memory, started: float, goes_on: bool) -> None:
    places = _places(writing.name, call.folder)
    if writing.has_other_text or (writing.has_a_run and not writing.is_a_log(by_a_job=call.goes_on)):
        for path in filter(memory.has_name_of, places):
            memory.forget(path)
        return
    if not places:
        return
    files = ((path, seen(path, call.command, GROWING if goes_on else FINISHED)) for path in places)
    path, log = next(((path, log) for path, log in files if log and log.changed >= started * 1e9), (places[0], None))
    earlier = memory.get(path)
    if writing.appends and earlier:
        if not earlier.is_start_of(path):
            return
        if log and not writing.has_a_run:
            log.command, log.state = earlier.command, FINISHED if earlier.state == FINISHED else GROWING
    elif not writing.has_a_run or (writing.appends and not is_named_like_a_log(writing.name.path)):
        return
    if log is None and goes_on and writing.has_a_run:
        log = seen(path, call.command, AWAITED) or Log(call.command, AWAITED)
    if log:
        memory.put(path, log)


def _command_of(path: str, memory: Memory) -> str | None:
    log = memory.get(path)
    if log is None or not log.is_start_of(path) or not (now := seen(path, log.command, GROWING)):
        return None
    if log.state == FINISHED:
        return log.command if (now.changed, now.size) == (log.changed, log.size) else None
    try:
        # From now on it must start with all that it holds today.
        memory.put(path, now)
    except OSError as error:
        errorlog.record("logs", error)
    return log.command


def _places(file: FileName, folder: str) -> list[str]:
    """Claude Code names the folder in which a command ended, so its `cd` may be part of that already."""
    spellings = (os.path.expandvars(os.path.expanduser(name)) for name in (file.path, file.word))
    return [*dict.fromkeys(os.path.join(folder, name) for name in spellings if "$" not in name and "\0" not in name)]


def _is_a_name(session: str) -> bool:
    return session.replace("-", "").replace("_", "").isalnum()
