"""The table of agents. Each is a module whose `HOST` is a subclass of `base.Host`."""

from __future__ import annotations

from fonn.hosts.base import Host

_MODULES = {
    "claude": "fonn.hosts.claude.host",
    "codex": "fonn.hosts.codex.host",
    "hermes": "fonn.hosts.hermes",
    "gemini": "fonn.hosts.gemini.host",
    "opencode": "fonn.hosts.opencode",
    "copilot": "fonn.hosts.copilot.host",
    "pi": "fonn.hosts.pi",
}
NAMES = tuple(_MODULES)


def load(name: str) -> Host:
    if name not in NAMES:
        raise ValueError(f"{name!r} is not an agent that fonn knows")
    host: Host = __import__(_MODULES[name], fromlist=["HOST"]).HOST()
    return host
