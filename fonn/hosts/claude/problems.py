"""What keeps Claude Code from running fonn's hooks, or from using their answers."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from fonn.hosts.claude import folders, install, latest_session, running
from fonn.hosts.claude.redactors import Redactors
from fonn.hosts.shared.other_hooks import OtherHook, listed
from fonn.install.documents import read_data
from fonn.install.plan import InstallError, Problem, Setup
from fonn.nested import at, text_at
from fonn.system import WINDOWS, launcher


def problems(setup: Setup) -> Iterator[Problem]:
    ours = install.settings_file(setup)
    if reason := install.why_ignored(ours):
        yield Problem(f"{ours} {reason}", "Remove the comments and trailing commas from that file.")
    project = (setup.project or Path.cwd()) / ".claude"
    # From the lowest precedence to the highest.
    files = [Path(folders.user_folder(), "settings.json"), project / "settings.json"]
    in_force = {path: _loaded(path) for path in [*files, project / "settings.local.json"]}
    switches = [path for path, data in in_force.items() if at(data, "disableAllHooks") is not None]
    if switches and at(in_force[switches[-1]], "disableAllHooks"):
        yield Problem(f"{switches[-1]} sets disableAllHooks, so no hook runs", "Remove that setting.")
    for path, data in in_force.items():
        yield from _set_against_fonn(path, data)
    yield from latest_session.problems(setup)


def other_hooks(setup: Setup) -> Iterator[OtherHook]:
    under_module = install.uses_module(setup) and not latest_session.had_only_hooks(setup)
    project = str(setup.project) if setup.project else running.project_folder(".")
    yield from Redactors(project).of_any_call(under_module, setup.settings.mcp)
    if install.rewrites(setup):
        yield from Redactors(project, event="PreToolUse").of_rewrite()


def route_notes(setup: Setup) -> Iterator[str]:
    if install.uses_module(setup) and latest_session.had_only_hooks(setup):
        yield (
            "route: settings hooks, since Claude Code did not load the hook module in the latest session. "
            "They shorten successes, and can only add to a failure"
        )
    elif install.uses_module(setup):
        yield "route: the hook module"
    elif install.uses_module(replace(setup, hooks_only=False)):
        yield "route: settings hooks; `fonn install claude` would add the hook module, which shortens failures too"
    else:
        yield "route: settings hooks"
    if WINDOWS:
        yield "the trap and rewriting are off on Windows, so failures are not shortened"


def _set_against_fonn(path: Path, data: object) -> Iterator[Problem]:
    if text_at(data, "env", "FONN_MODE").lower() == "off":
        yield Problem(f"{path} sets FONN_MODE=off, so nothing is shortened", "Remove it from `env`.")
    footer = f"Bash({launcher.show_command()} k3f9qh2m)"
    for rule in listed(at(data, "permissions", "deny")):
        if isinstance(rule, str) and re.fullmatch(".*".join(map(re.escape, re.split(r":?\*", rule))), footer):
            yield Problem(f"{rule} in {path} denies the footer's command", "Narrow that rule, or remove it.")


def _loaded(path: Path) -> object:
    try:
        return {} if install.why_ignored(path) else read_data(path)
    except InstallError:
        return {}
