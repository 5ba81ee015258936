"""Codex CLI."""

from __future__ import annotations

from fonn.hosts.base import Host

TYPE_CHECKING = False
if TYPE_CHECKING:
    from fonn.install.plan import Plan, Setup


class HOST(Host):
    title = "Codex"
    program = "codex"
    shows = 40_000

    def plan(self, setup: Setup) -> Plan:
        from fonn.hosts import codex_install

        return codex_install.plan(setup)
