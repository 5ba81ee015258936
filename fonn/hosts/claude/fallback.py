"""The command of the PostToolBatch hook, which has to work when nothing else of fonn does."""

from __future__ import annotations

import re
from pathlib import Path

from fonn.hosts.claude import trap
from fonn.system import MACOS

# How the command of every release begins, what it reports, and how it ends.
_ANY_RELEASE = r"\{ fonn_(?:armed|data)=.*this Bash command FAILED.* done; \} 2>/dev/null \|\| true"


def command() -> str:
    """The script itself, not its path. Its folders are found as it runs, since the agent's variables may differ."""
    script = Path(trap.ASSETS, "claude_fallback.sh").read_text(encoding="utf-8")
    lines = " ".join(line.strip() for line in script.splitlines() if not line.startswith("#"))
    if MACOS:
        usual = 'fonn_data="$HOME/Library/Application Support"; fonn_temp=/tmp;'
    else:
        usual = 'fonn_data="$HOME/.local/share"; fonn_temp="${TMPDIR:-/tmp}";'
    return f"{{ {usual} {lines} }} 2>/dev/null || true"


def is_command(text: str) -> bool:
    return bool(re.fullmatch(_ANY_RELEASE, text, re.DOTALL))
