"""A note of the route that served each session, for `fonn doctor`."""

from __future__ import annotations

import os

from fonn import errorlog, paths
from fonn.hosts.shared import scratch

MODULE = "module"
HOOKS = "hooks"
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


def _path(session: str, route: str) -> str:
    return os.path.join(paths.data_dir(), "claude-sessions", f"{session}.{route}")
