"""What the newest transcript tells `fonn doctor` about the Claude Code that really runs."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from fonn.hosts import claude_plugin
from fonn.hosts.claude import folders, install, module_files, running, served
from fonn.hosts.shared.agent_files import changed_at
from fonn.install.plan import Problem, Setup
from fonn.nested import text_at
from fonn.system import files

_MOST_TRANSCRIPTS = 20
_READ_OF_A_TRANSCRIPT = 1_000_000


@dataclass(frozen=True)
class _Session:
    id: str
    started: float
    version: tuple[int, ...]
    folder: Path

    @property
    def agent(self) -> str:
        return f"Claude Code {'.'.join(map(str, self.version))}"


def problems(setup: Setup) -> Iterator[Problem]:
    session = _latest(setup)
    if session is None:
        return
    if session.version < running.OLDEST_VERSION:
        yield Problem(
            f"the latest session ran on {session.agent}, where fonn can shorten nothing",
            "Update that Claude Code. An editor's extension may bundle its own.",
        )
    elif not served.route_of(session.id):
        yield Problem(
            f"the latest session, in {session.folder}, ran none of fonn's hooks",
            "See whether /hooks lists them there. `--bare`, `--setting-sources` and an organisation's settings can "
            "keep them out, and a project's hooks may not reach a session that starts in a subfolder.",
        )


def had_only_hooks(setup: Setup) -> bool:
    session = _latest(setup)
    return session is not None and served.route_of(session.id) == served.HOOKS


def _latest(setup: Setup) -> _Session | None:
    """Only a session that began after the install counts."""
    uses_module = install.uses_module(setup)
    installed = install.module_folder(setup) / module_files.LAUNCH_FILE if uses_module else install.settings_file(setup)
    since = max(changed_at(installed), changed_at(claude_plugin.data_folder() / module_files.LAUNCH_FILE))
    sessions = [
        session
        for session in _recent_sessions()
        if session.started >= since and (setup.project is None or session.folder.is_relative_to(setup.project))
    ]
    return max(sessions, key=lambda session: session.started, default=None)


def _recent_sessions() -> Iterator[_Session]:
    transcripts = sorted(Path(folders.sessions_folder()).glob("*/*.jsonl"), key=changed_at, reverse=True)
    for path in transcripts[:_MOST_TRANSCRIPTS]:
        if session := _session_in(path):
            yield session


def _session_in(path: Path) -> _Session | None:
    try:
        with files.open_regular(str(path)) as file:
            lines = file.read(_READ_OF_A_TRANSCRIPT).splitlines()
        for row in map(json.loads, lines):
            if numbers := re.match(r"(\d+)\.(\d+)\.(\d+)", text_at(row, "version")):
                started = datetime.fromisoformat(text_at(row, "timestamp")).timestamp()
                return _Session(path.stem, started, tuple(map(int, numbers.groups())), Path(text_at(row, "cwd")))
    except (OSError, ValueError, RecursionError):
        return None
    return None
