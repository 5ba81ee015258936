"""The opt-in rewrite for Claude Code: a pipe, because deny rules still see the command in front of one."""

from __future__ import annotations

import re

from fonn.hosts.claude.bash import SHOWN
from fonn.run import rewrite
from fonn.system import WINDOWS, launcher

# A command in a pipe runs in a subshell, where an expansion that assigns or exits would no longer reach the rest.
_ACTIVE_EXPANSION = r"\$[(\[]|\$\{(?!\w+(?::?[-+][^${}]*)?\})|\$\w+\["
# What the pipe and its `pipefail` would change for the other commands of the chain, or they for it.
_SEES_THE_PIPE = r"(?i)pipe_?(?:fail|status)|\$\{?(?:_|SHELLOPTS)\b|\$-|\bexec\s"


def rewritten(command: str) -> str:
    """Raises `rewrite.Declined`."""
    if WINDOWS:
        raise rewrite.Declined("rewriting is off on Windows")
    if re.search(_SEES_THE_PIPE, command):
        raise rewrite.Declined("a pipe would change what it does")
    fonn = rewrite.fonn_argv_in(command)

    def piped(runner: str) -> str:
        if re.search(_ACTIVE_EXPANSION, runner):
            raise rewrite.Declined("it has an expansion that could act differently in a pipe")
        if runner.replace("\\\\", "").endswith("\\"):
            raise rewrite.Declined("it ends in a backslash")
        return f"{runner} 2>&1 | {launcher.shell_words([*fonn, 'filter', '--budget', str(SHOWN), '--command', runner])}"

    return f"set -o pipefail; {rewrite.rewritten(command, piped)}"
