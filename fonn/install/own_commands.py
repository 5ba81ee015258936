"""Telling the commands that an install of fonn wrote from a user's own, however alike they look.

Each pattern covers a whole command, in a form that some release has written. Never drop one.
"""

from __future__ import annotations

import re

from fonn.system import launcher

# One word as `launcher.shell_words` writes it.
_WORD = r"(?:[\w@%+=:,./-]+|'[^']*'(?:\\''[^']*')*)"
_FONN = rf"{_WORD}(?:(?<=/fonn)|(?<=/fonn')|(?<=/fonn\.exe)|(?<=/fonn\.exe')| -P -m fonn)"
_ENTRY = rf"{_WORD} -I -S {_WORD}(?:(?<=/hook_entry\.py)|(?<=/hook_entry\.py'))"
# Gemini CLI's hook stands inside this.
_WRAPPED = r'exec 2>/dev/null; printf %s "\$\((.*)\)"'


def is_hook(command: object, host: str) -> bool:
    """Whether this is the hook that some install of fonn wrote for this agent."""
    return command == launcher.hook_command(host) or bool(fonn_in_hook(command, host))


def fonn_in_hook(command: object, host: str) -> str:
    """How such a hook spells its install's `fonn`. For any other command, the empty string."""
    if not isinstance(command, str):
        return ""
    if wrapped := re.fullmatch(_WRAPPED, command, re.DOTALL):
        command = wrapped[1]
    found = re.fullmatch(rf"\{{ {_ENTRY} {host} \|\| ({_FONN}) hook {host}; \}} 2>/dev/null \|\| true", command)
    return found[1] if found else ""


def is_show(command: str) -> bool:
    """Whether this is the start of a footer's command, as some install of fonn prints it."""
    return bool(re.fullmatch(rf"(?='?(?:[A-Za-z]:)?/){_FONN} show", command))
