"""A hook's own troubles, kept in a bounded file for `fonn doctor`. One line each: time, place, message."""

from __future__ import annotations

import os
import time

from fonn import paths
from fonn.system.files import make_private_folder

SETTINGS = "settings"
MAX_BYTES = 64_000
_MAX_MESSAGE = 600


def record(place: str, problem: BaseException | str) -> None:
    """Never raises: there is nowhere left to report to."""
    try:
        message = problem if isinstance(problem, str) else _described(problem)
        line = f"{time.time():.0f}\t{place}\t{' '.join(message[:_MAX_MESSAGE].split())}\n"
        path = paths.error_log()
        make_private_folder(os.path.dirname(path))
        with open(os.open(path, os.O_RDWR | os.O_CREAT | os.O_APPEND, 0o600), "ab+") as file:
            if file.tell() > MAX_BYTES - 4 * len(line):
                file.seek(max(file.tell() - MAX_BYTES // 2, 0))
                newer_half = file.read().partition(b"\n")[2]
                file.truncate(0)
                file.write(newer_half)
            file.write(line.encode("utf-8", "replace"))
    except (OSError, MemoryError):
        return


def entries() -> list[tuple[float, str, str]]:
    """Oldest first."""
    try:
        with open(paths.error_log(), encoding="utf-8", errors="replace") as file:
            rows = [line.rstrip("\n").split("\t", 2) for line in file]
    except OSError:
        return []
    return [(float(row[0]), row[1], row[2]) for row in rows if len(row) == 3 and row[0].isdecimal()]


def expire(cutoff: float) -> None:
    """Drop the lines from before `cutoff`, if the file can be written. A message may quote a command or an output."""
    logged = entries()
    if all(when >= cutoff for when, _, _ in logged):
        return
    try:
        with open(paths.error_log(), "w", encoding="utf-8", newline="") as file:
            file.writelines(f"{when:.0f}\t{place}\t{message}\n" for when, place, message in logged if when >= cutoff)
    except OSError:
        return


def _described(error: BaseException) -> str:
    trace, place = error.__traceback__, ""
    while trace:
        place = f" ({os.path.basename(trace.tb_frame.f_code.co_filename)}:{trace.tb_lineno})"
        trace = trace.tb_next
    return f"{type(error).__name__}: {str(error)[: _MAX_MESSAGE - 100]}{place}"
