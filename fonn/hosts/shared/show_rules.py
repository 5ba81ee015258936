"""Claude Code's allow rules for the footer's command."""

from __future__ import annotations

from pathlib import Path

from fonn.install import own_commands
from fonn.install.plan import Entries
from fonn.system import launcher


def entries(settings_file: Path) -> Entries:
    return Entries(settings_file, ("permissions", "allow"), [f"Bash({launcher.show_command()}:*)"], _is_ours)


def _is_ours(rule: object) -> bool:
    return isinstance(rule, str) and own_commands.is_show(rule.removeprefix("Bash(").removesuffix(":*)"))
