"""Running a command for `fonn run`, and ending as it ends."""

from __future__ import annotations

import os
from typing import NoReturn

from fonn import errorlog, limits, settings
from fonn.run.held_output import HeldOutput
from fonn.run.pacing import Pacer
from fonn.settings.loading import load_settings
from fonn.shell.intent import read_intent
from fonn.system import WINDOWS, processes, streams

if WINDOWS:
    from fonn.run.on_windows import run_through
else:
    from fonn.run.on_posix import run_through

NESTED = "FONN_INSIDE_RUN"


def run(argv: list[str], command: str, **flags: object) -> NoReturn:
    """Run `argv`. `command` is how the user wrote it, and `flags` are settings."""
    try:
        held = _holder(command, flags)
    except Exception as error:  # Nothing may keep the command from running.
        problem = str(error) if isinstance(error, settings.SettingsError) else repr(error)
        errorlog.record("run", problem)
        streams.warn(f"left unchanged: {problem}")
        held = None
    # With a standard stream closed, a pipe would take its number.
    if held is None or streams.any_closed():
        processes.become(argv)
    os.environ[NESTED] = "1"
    status, write_failed = run_through(argv, Pacer(held))
    if write_failed and status == 0:
        status = 1
    processes.end_with(status)


def _holder(command: str, flags: dict[str, object]) -> HeldOutput | None:
    """What will shorten the output, or None if the command is best run as if fonn were not there."""
    in_force = load_settings(**flags)
    intent = read_intent(command)
    if in_force.mode == "off" or intent.read or intent.opts_out or os.environ.get(NESTED):
        return None
    session = os.environ.get("CODEX_THREAD_ID")
    if not session:
        return HeldOutput(command, in_force)
    # A hook is not told that the model asked for a terminal, so it rewrites such calls too.
    if os.isatty(streams.STDOUT):
        return None
    return HeldOutput(command, in_force, "codex", session, limits.CODEX_SHOWS)
