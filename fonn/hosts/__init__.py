"""The table of agents. Each is a module whose `HOST` is a subclass of `base.Host`."""

from __future__ import annotations

from fonn.hosts.base import Host

NAMES = ("claude", "codex", "hermes", "gemini", "opencode", "copilot", "pi")


def load(name: str) -> Host:
    if name not in NAMES:
        raise ValueError(f"{name!r} is not an agent that fonn knows")
    host: Host = __import__(f"fonn.hosts.{name}", fromlist=["HOST"]).HOST()
    return host
