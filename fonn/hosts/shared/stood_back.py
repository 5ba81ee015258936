"""Why fonn last stood back in each agent, for `fonn doctor`. Some hooks and plugins show only in a running session."""

from __future__ import annotations

import os
import time
from contextlib import suppress

from fonn import paths
from fonn.hosts.shared import agent_files, scratch

_KEPT_SECONDS = 24 * 3600


def note(agent: str, reason: str) -> None:
    with suppress(OSError):
        scratch.write(_path(agent), reason, _KEPT_SECONDS)


def last_reason(agent: str) -> str:
    """The empty string if there is none from the last day, or if the settings have changed since."""
    if agent_files.changed_at(_path(agent)) < max(
        time.time() - _KEPT_SECONDS, agent_files.changed_at(paths.config_file())
    ):
        return ""
    return agent_files.text_of(_path(agent))


def _path(agent: str) -> str:
    return os.path.join(paths.data_dir(), "stood-back", agent)
