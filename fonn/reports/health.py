"""What `fonn doctor` checks."""

from __future__ import annotations

import os
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from fonn import errorlog, hosts, limits, paths, settings
from fonn.reports import agent_health
from fonn.reports.finding import Finding
from fonn.settings import project
from fonn.settings.loading import load_settings
from fonn.store import connection
from fonn.store.archive import Archive
from fonn.store.record import ArchiveError
from fonn.system import files, launcher

_RECENT_SECONDS = 24 * 3_600
_MOST_ERRORS_SHOWN = 5


def findings() -> Iterator[Finding]:
    try:
        in_force = load_settings()
        effect = "" if in_force.mode == "filter" else "; nothing is shortened until `fonn mode filter`"
        yield Finding("settings", f"mode {in_force.mode}, level {in_force.level}{effect}", notes=_project_notes())
    except settings.SettingsError as error:
        in_force = settings.Settings()
        yield Finding("settings", str(error), "Correct it. Until then, hooks deliver every original.")
    yield from _archive(paths.archive_file())
    agents = [finding for name in hosts.NAMES for finding in agent_health.findings(name, in_force)]
    yield from agents or [Finding("agents", "no hook is installed for this user or this folder", "Run `fonn install`.")]
    yield from _recent_errors()


def _project_notes() -> tuple[str, ...]:
    try:
        found = project.find(paths.working_folder())
    except settings.SettingsError as error:
        return (f"{error}; it has no effect",)
    if found and (reason := found.why_ignored()):
        return (f"{reason}, so it has no effect; `fonn trust` shows it and asks",)
    return ()


def _archive(path: str) -> Iterator[Finding]:
    quoted = launcher.shell_words([path])
    for copy in connection.damaged_copies(path):
        advice = "Move or delete that file before it expires. `sqlite3 FILE .recover` may save some of it."
        yield Finding("archive", f"a damaged archive was set aside as {copy}", advice)
    folder = next(folder for folder in Path(path).parents if os.path.exists(folder))
    if not (folder.is_dir() and os.access(folder, os.W_OK)):
        yield Finding("archive", f"{folder} is not a folder that can be written", "Fix that, or set FONN_HOME to one.")
        return
    if not os.path.exists(path):
        yield Finding("archive", f"nothing is stored yet; it will be {path}")
        return
    if files.others_may_read(os.stat(path)):
        yield Finding("archive", "other users may read it", f"Run `chmod 600 {quoted}`.")
    archive = Archive(path)
    try:
        archive.check()
        yield Finding("archive", f"{path}, {os.path.getsize(path) / 1e6:.1f} MB; outputs: {archive.count():,}")
    except ArchiveError as error:
        advice = f"End any program that holds it, and check the disk. To start afresh, move {quoted} elsewhere."
        yield Finding("archive", str(error), advice)


def _recent_errors() -> Iterator[Finding]:
    """An output past a limit is no fault, and the settings are checked as they are now."""
    counts: Counter[str] = Counter()
    for when, place, message in reversed(errorlog.entries()):
        if when > time.time() - _RECENT_SECONDS and place != errorlog.SETTINGS:
            counts[f"{place}: {message}"] += 1
    advice = f"The agent got the original. Once the cause is fixed or reported, delete {paths.error_log()}."
    for message in sorted(counts, key=lambda message: limits.OVER_THE_LIMIT in message)[:_MOST_ERRORS_SHOWN]:
        text = f"{message} ({counts[message]} in the last day)"
        yield Finding("hook errors", text, "" if limits.OVER_THE_LIMIT in message else advice)
    if not counts:
        yield Finding("hook errors", "none in the last day")
