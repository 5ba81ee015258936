"""Whether a rule exempts a command, before it has run."""

from __future__ import annotations

from fonn.settings import Settings
from fonn.settings.project import with_project


def is_exempt(command: str, folder: str, settings: Settings) -> bool:
    rules = with_project(settings, folder).rules
    if not any(rule.never for rule in rules):
        return False
    from fonn.engine.rules import exempts

    return exempts(rules, command)
