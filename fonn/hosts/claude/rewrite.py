"""The opt-in rewrite for Claude Code: a pipe, because deny rules still see the command in front of one."""

from __future__ import annotations

from fonn.hosts.claude.bash import SHOWN
from fonn.run import rewrite
from fonn.system import WINDOWS, launcher


def rewritten(command: str) -> str:
    """Raises `rewrite.Declined`."""
    if WINDOWS:
        raise rewrite.Declined("rewriting is off on Windows")
    fonn = rewrite.fonn_argv_in(command)

    def piped(runner: str) -> str:
        return f"{runner} 2>&1 | {launcher.shell_words([*fonn, 'filter', '--budget', str(SHOWN), '--command', runner])}"

    return f"set -o pipefail; {rewrite.rewritten(command, piped)}"
