"""Telling the commands that an install of fonn wrote from a user's own, however alike they look.

Each pattern covers a whole command, in a form that some release has written. Never drop one.
"""

from __future__ import annotations

import re

from fonn.system import shells

UNLESS_MODULE = {
    shells.SH: 'case $FONN_CLAUDE_MODULE in "$CLAUDE_CODE_SESSION_ID "*) exec cat >/dev/null;; esac; ',
    shells.POWERSHELL: (
        "try { if ($env:FONN_CLAUDE_MODULE -like ($env:CLAUDE_CODE_SESSION_ID + ' *')) "
        "{ $null = [Console]::In.ReadToEnd(); exit 0 } } catch {}; "
    ),
}
"""How a hook for Claude Code may begin, so that it starts no Python in a session that fonn's module serves."""

# One word as fonn quotes it for each shell. The look-behinds say how a path ends.
_SH_WORD = r"(?:[\w@%+=:,./-]+|'[^']*'(?:\\''[^']*')*)"
_POWERSHELL_WORD = r"(?:'[^']*')+"
_IS_FONN = r"(?:(?<=/fonn)|(?<=/fonn')|(?<=/fonn\.exe)|(?<=/fonn\.exe')| -P -m fonn)"
_IS_ENTRY = r"(?:(?<=/hook_entry\.py)|(?<=/hook_entry\.py'))"

_FOR_SH = (
    rf"\{{ {_SH_WORD} -I -S {_SH_WORD}{_IS_ENTRY} HOST \|\| "
    rf"(?P<fonn>{_SH_WORD}{_IS_FONN}) hook HOST; \}} 2>/dev/null \|\| true"
)
_FOR_GEMINI = rf'exec 2>/dev/null; printf %s "\$\({_FOR_SH}\)"'
_FOR_POWERSHELL = (
    rf"try \{{ & {_POWERSHELL_WORD} -I -S {_POWERSHELL_WORD}{_IS_ENTRY} HOST 2>\$null \}} catch \{{\}}; "
    r"if \(\$LASTEXITCODE -ne 0\) \{ "
    rf"try \{{ & (?P<fonn>{_POWERSHELL_WORD}{_IS_FONN}) hook HOST 2>\$null \}} catch \{{\}} \}}; exit 0"
)


def is_hook(command: object, host: str) -> bool:
    """Whether this is the hook that some install of fonn wrote for this agent."""
    return bool(fonn_in_hook(command, host))


def fonn_in_hook(command: object, host: str) -> str:
    """How such a hook spells its install's `fonn`. For any other command, the empty string."""
    if not isinstance(command, str):
        return ""
    for beginning in UNLESS_MODULE.values():
        command = command.removeprefix(beginning)
    for form in (_FOR_SH, _FOR_GEMINI, _FOR_POWERSHELL):
        if found := re.fullmatch(form.replace("HOST", host), command):
            return found["fonn"]
    return ""
