"""What `fonn doctor` checks."""

from __future__ import annotations

import os
import time
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from fonn import hosts, limits, paths, settings
from fonn.hosts import trial
from fonn.install import changes, versions
from fonn.install.plan import InstallError, Plan, Setup
from fonn.settings.loading import load_settings
from fonn.store import connection
from fonn.store.archive import Archive
from fonn.store.record import ArchiveError
from fonn.system import errorlog, launcher

_RECENT_SECONDS = 24 * 3_600
_MOST_ERRORS_SHOWN = 5


@dataclass(frozen=True)
class Finding:
    subject: str
    text: str
    fix: str = ""
    """Only a problem has one."""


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
    if os.stat(path).st_mode & 0o077:
        yield Finding("archive", "other users may read it", f"Run `chmod 600 {quoted}`.")
    archive = Archive(path)
    try:
        archive.check()
        yield Finding("archive", f"{path}, {os.path.getsize(path) / 1e6:.1f} MB; outputs: {archive.count():,}")
    except ArchiveError as error:
        advice = f"End any program that holds it, and check the disk. To start afresh, move {quoted} elsewhere."
        yield Finding("archive", str(error), advice)


def _agent(name: str, in_force: settings.Settings) -> Iterator[Finding]:
    plans: list[Plan] = []
    for project in (None, Path.cwd()):
        try:
            setup = hosts.load(name).as_installed(Setup(in_force, project))
            plan = hosts.load(name).plan(setup)
        except InstallError:
            continue
        # In the home folder, an agent's project files are its user files.
        if not any(other.edits[0].path == plan.edits[0].path for other in plans):
            plans.append(plan)
            yield from _installation(name, setup, plan)


def _installation(name: str, setup: Setup, plan: Plan) -> Iterator[Finding]:
    subject = name + " (project)" * bool(setup.project)
    reinstall = f"Run `fonn install {name}{' --project' * bool(setup.project)}`."
    review = f"{reinstall} It shows the difference before it changes anything."
    try:
        installed = changes.installed(plan)
        if not installed:
            return
        host = hosts.load(name)
        setup = host.as_installed(replace(setup, agent_version=versions.of_program(host.program)))
        plan = host.plan(setup)
        yield from (Finding(subject, note) for note in host.notes(setup))
        for change in changes.to_install(plan).changes:
            yield Finding(subject, f"fonn's entries in {change.file.path} are edited or out of date", review)
        yield from (Finding(subject, problem.what, problem.fix) for problem in hosts.load(name).problems(setup))
    except InstallError as error:
        yield Finding(subject, str(error), "Correct the file.")
        return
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
