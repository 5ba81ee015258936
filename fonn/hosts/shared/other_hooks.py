"""Looking at other programs' hooks, for agents whose hook settings have Claude Code's shape."""

from __future__ import annotations

import os
import re
import shutil
from pathlib import Path

from fonn.shell import lexer

_READ_OF_A_SCRIPT = 1_000_000
# A compiled filter does not show what it replies.
_FILTERS = r"\b(?:rtk|tokf)\b"


def listed(value: object) -> list[object]:
    return value if isinstance(value, list) else []


def matches_bash(matcher: str) -> bool:
    try:
        return matcher == "*" or bool(re.search(matcher, "Bash"))
    except re.error:
        return False


def may_reply(pattern: str, command: str, project: Path) -> bool:
    """Whether a hook is a known filter, or it or a script that it names holds `pattern`. It is read, never run."""
    if re.search(f"{_FILTERS}|{pattern}", command):
        return True
    try:
        words = [word for part in lexer.parse(command) for word in part.words]
    except lexer.ShellSyntaxError:
        return False
    return any(re.search(pattern.encode(), _start_of(word, project)) for word in words)


def _start_of(word: str, project: Path) -> bytes:
    name = os.path.expanduser(os.path.expandvars(word))
    try:
        path = project / (shutil.which(name) or name)
        if not path.is_file():
            return b""
        with path.open("rb") as file:
            start = file.read(_READ_OF_A_SCRIPT)
    except (OSError, ValueError):
        return b""
    # An interpreter holds all sorts of words.
    return b"" if b"\0" in start else start
