"""A note of the route that served each session, for `fonn doctor`."""

from __future__ import annotations

import os

from fonn import errorlog, paths
from fonn.hosts.shared import scratch
from fonn.hosts.shared.agent_files import changed_at

MODULE = "module"
HOOKS = "hooks"
# The settings hooks of an install, and not only those of the plugin.
INSTALL = "install"
_KEPT_SECONDS = 30 * 86_400


def note(session: str, route: str) -> None:
    if not session.replace("-", "").isalnum():
        return
    try:
        scratch.write(_path(session, route), "", _KEPT_SECONDS)
    except OSError as error:
        errorlog.record("claude", error)


def route_of(session: str) -> str:
    """Empty if nothing of fonn ran. Settings hooks start beside the module too, and then stand back."""
    return next((route for route in (MODULE, HOOKS) if os.path.exists(_path(session, route))), "")


def without_install_at(session: str) -> float:
    """When the session started, if it did so with the plugin's hooks alone. Otherwise 0."""
    return 0 if os.path.exists(_path(session, INSTALL)) else changed_at(_path(session, HOOKS))


def _path(session: str, route: str) -> str:
    return os.path.join(paths.data_dir(), "claude-sessions", f"{session}.{route}")
