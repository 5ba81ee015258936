"""The opt-in rewrite for Claude Code: a pipe, because deny rules still see the command in front of one."""

from __future__ import annotations

import os
import sys

from fonn import launcher, rewrite
from fonn.hosts.claude_bash import SHOWN


def rewritten(command: str) -> str:
    """Raises `rewrite.Declined`."""
    # PYTHONPATH and its kin are meant for the project's Python, and could break fonn's.
    steers_python = "PYTHON" in command or "PYTHONPATH" in os.environ or "PYTHONHOME" in os.environ
    fonn = [sys.executable, "-E", "-P", "-m", "fonn"] if steers_python else launcher.fonn_argv()

    def piped(runner: str) -> str:
        return f"{runner} 2>&1 | {launcher.shell_words([*fonn, 'filter', '--budget', str(SHOWN), '--command', runner])}"

    return f"set -o pipefail; {rewrite.rewritten(command, piped)}"
