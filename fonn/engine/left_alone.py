"""Counting the long outputs that were left alone, for `fonn stats`.

A hook appends one line to the day's file: the time, the check's code, the program and the size. Nothing in a line
comes from the command or its output, and no file is ever rewritten, so parallel hooks need no lock.
"""

from __future__ import annotations

import os
import re
import time
from collections.abc import Iterator

from fonn import limits, paths
from fonn.engine.decision import Code, Decision
from fonn.settings import Settings
from fonn.shell.programs import command_name
from fonn.shell.table import PROGRAMS
from fonn.shell.traits import word_set
from fonn.system import files

OTHER_PROGRAM = "(other)"
# About 30,000 outputs.
MAX_BYTES_A_DAY = 1_000_000
_DAY = 86_400
_NOT_COUNTED = (Code.MODE_OFF, Code.OPTED_OUT, Code.ALREADY_FILTERED, Code.TOO_SHORT)
# `show` prints an original on request. `run` and `filter` have judged the output already, and count it themselves.
_THROUGH_FONN = r"""\bfonn(?:\.exe)?['"]? +(?:show|run|filter)\b"""
_INTERPRETERS = word_set("python node ruby perl java bash sh zsh pwsh powershell tsx ts-node rscript")
_USUAL_ACTIONS = word_set("test build install ci lint check run add sync update up plan apply")
_LONGEST_COMMAND = 20_000
_LINE = r"(?m)^(\d{1,12})\t(\w+)\t([ -~]+)\t(\d{1,12})\n"


def folder() -> str:
    return os.path.join(paths.data_dir(), "left-alone")


def count(decision: Decision, settings: Settings, size: int | None = None) -> None:
    """Count the output if it was long and left alone. `size` is what the model reads of it. Never raises."""
    try:
        stop, observation = decision.stopped_by, decision.observation
        if stop is None or stop.code in _NOT_COUNTED or settings.mode == "off":
            return
        if len(observation.text) < limits.MIN_LENGTH or _is_through_fonn(observation.command):
            return
        now = int(time.time())
        read = observation.native_size if size is None else size
        _append(now, f"{now}\t{stop.code}\t{program_of(observation.command)}\t{read}\n", settings)
    except Exception:  # A count is never worth an error, as in a sandbox that may not write.
        return


def count_unseen(command: str, settings: Settings) -> None:
    """Count a command that was not rewritten for another hook's sake. fonn never learns its output's size."""
    now = int(time.time())
    try:
        _append(now, f"{now}\t{Code.OTHER_HOOK}\t{program_of(command)}\t0\n", settings)
    except OSError:
        return


def program_of(command: str) -> str:
    """A name from fonn's own lists. A user's script, task or argument may be a secret, so it is never named."""
    if command.startswith("mcp__"):
        return "(MCP tool)"
    program, _, rest = command_name(command[:_LONGEST_COMMAND]).partition(" ")
    action = rest.partition(" ")[0]
    if action in _USUAL_ACTIONS or f"{program} {action}" in PROGRAMS:
        named = f"{program} {action}"
        if program in PROGRAMS or named in PROGRAMS:
            return named
    if program in PROGRAMS:
        return program
    unversioned = program.rstrip("0123456789.")
    return unversioned if unversioned in _INTERPRETERS else OTHER_PROGRAM


def counted(since: float = 0) -> Iterator[tuple[int, str, str, int]]:
    """The time, code, program and size of each output. A line that a crash has damaged is passed over."""
    for day, path in day_files():
        if (day + 1) * _DAY <= since:
            continue
        try:
            with files.open_regular(path) as file:
                text = file.read(2 * MAX_BYTES_A_DAY).decode("ascii", "replace")
        except OSError:
            continue
        for moment, code, program, size in re.findall(_LINE, text):
            if int(moment) >= since:
                yield int(moment), code, program, int(size)


def oldest_kept(settings: Settings) -> float:
    return time.time() - settings.retention_days * _DAY


def expire(settings: Settings) -> None:
    """Remove the days that retention has passed, as far as that is allowed."""
    for day, path in day_files():
        if (day + 1) * _DAY <= oldest_kept(settings):
            files.discard(path)


def _is_through_fonn(command: str) -> bool:
    return "fonn" in command and re.search(_THROUGH_FONN, command) is not None


def _append(now: int, line: str, settings: Settings) -> None:
    files.make_private_folder(folder())
    descriptor = files.open_for_appending(os.path.join(folder(), f"{now // _DAY}.tsv"))
    try:
        size = os.fstat(descriptor).st_size
        if size < MAX_BYTES_A_DAY:
            os.write(descriptor, line.encode("ascii"))
    finally:
        os.close(descriptor)
    if size == 0:
        expire(settings)


def day_files() -> list[tuple[int, str]]:
    """Each is named by its day, counted from 1970 in UTC."""
    days = [name.removesuffix(".tsv") for name in files.names_in(folder()) if name.endswith(".tsv")]
    return sorted((int(day), os.path.join(folder(), f"{day}.tsv")) for day in days if day.isdecimal())
