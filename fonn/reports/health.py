"""What `fonn doctor` checks."""

from __future__ import annotations

import os
import time
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from fonn import hosts, limits, paths, settings
from fonn.hosts import trial
from fonn.hosts.base import Host
from fonn.install import changes, versions
from fonn.install.plan import InstallError, Setup
from fonn.settings.loading import load_settings
from fonn.store import connection
from fonn.store.archive import Archive
from fonn.store.record import ArchiveError
from fonn.system import errorlog, files, launcher

_RECENT_SECONDS = 24 * 3_600
_MOST_ERRORS_SHOWN = 5


@dataclass(frozen=True)
class Finding:
    subject: str
    text: str
    fix: str = ""
    """Only a problem has one."""
    notes: tuple[str, ...] = ()
    """What else is worth knowing about the subject, and is no fault."""


def findings() -> Iterator[Finding]:
    try:
        in_force = load_settings()
        effect = "" if in_force.mode == "filter" else "; nothing is shortened until `fonn mode filter`"
        yield Finding("settings", f"mode {in_force.mode}, level {in_force.level}{effect}")
    except settings.SettingsError as error:
        in_force = settings.Settings()
        yield Finding("settings", str(error), "Correct it. Until then, hooks deliver every original.")
    yield from _archive(paths.archive_file())
    agents = [finding for name in hosts.NAMES for finding in _agent(name, in_force)]
    yield from agents or [Finding("agents", "no hook is installed for this user or this folder", "Run `fonn install`.")]
    yield from _recent_errors()


def _archive(path: str) -> Iterator[Finding]:
    quoted = launcher.shell_words([path])
    for copy in connection.damaged_copies(path):
        advice = "Move or delete that file. `sqlite3 FILE .recover` may save some of it."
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


def _agent(name: str, in_force: settings.Settings) -> list[Finding]:
    """An agent either works or has problems: a trial that passed would only be a false comfort beside them."""
    host = hosts.load(name)
    found: list[Finding] = []
    notes: list[str] = []
    ask_version = cache(lambda: versions.of_program(host.program))
    for setup in _scopes(host, in_force):
        subject = f"{name} (project)" if setup.project else name
        try:
            if installed := changes.installed(host.plan(setup)):
                setup = host.as_installed(replace(setup, agent_version=ask_version()))
                found += _installation(name, subject, setup, installed)
                notes += host.notes(setup)
                if ask_version() is None:
                    notes.append(host.version_unknown())
        except InstallError as error:
            found.append(Finding(subject, str(error), "Correct the file."))
    found = [finding for finding in found if finding.fix] or found
    if found:
        found[-1] = replace(found[-1], notes=tuple(dict.fromkeys(notes)))
    return found


def _scopes(host: Host, in_force: settings.Settings) -> list[Setup]:
    user, project = Setup(in_force), Setup(in_force, Path.cwd())
    # In the home folder, an agent's project files are its user files.
    if host.has_project_scope and host.plan(user).edits[0].path != host.plan(project).edits[0].path:
        return [user, project]
    return [user]


def _installation(name: str, subject: str, setup: Setup, installed: list[object]) -> Iterator[Finding]:
    host = hosts.load(name)
    scope = " --project" if setup.project else ""
    if too_old := host.too_old(setup.agent_version):
        yield Finding(subject, too_old, f"Upgrade {host.title}, or run `fonn uninstall {name}{scope}`.")
        return
    reinstall = f"Run `fonn install {name}{scope}`."
    review = f"{reinstall} It shows the difference before it changes anything."
    for change in changes.to_install(host.plan(setup)).changes:
        yield Finding(subject, f"fonn's entries in {change.file.path} are edited or out of date", review)
    yield from (Finding(subject, problem.what, problem.fix) for problem in host.problems(setup))
    failures = {trial.failure_of(name, program) for program in trial.hook_commands(name, installed)} - {""}
    yield from (Finding(subject, f"an installed hook {failure}", reinstall) for failure in sorted(failures))
    if not failures:
        yield Finding(subject, "the hook shortened a sample, and its footer brought the original back")


def _recent_errors() -> Iterator[Finding]:
    """An output past a limit is no fault, and the settings are checked as they are now."""
    counts: dict[str, int] = {}
    for when, place, message in reversed(errorlog.entries()):
        if when > time.time() - _RECENT_SECONDS and place != errorlog.SETTINGS:
            counts[f"{place}: {message}"] = counts.get(f"{place}: {message}", 0) + 1
    advice = f"The agent got the original. Once the cause is fixed or reported, delete {paths.error_log()}."
    for message in sorted(counts, key=lambda message: limits.OVER_THE_LIMIT in message)[:_MOST_ERRORS_SHOWN]:
        text = f"{message} ({counts[message]} in the last day)"
        yield Finding("hook errors", text, "" if limits.OVER_THE_LIMIT in message else advice)
    if not counts:
        yield Finding("hook errors", "none in the last day")
