"""Where Claude Code keeps its files."""

from __future__ import annotations

import os

from fonn.system import MACOS


def user_folder() -> str:
    """The folder of the user's settings, skills and sessions."""
    return os.path.abspath(os.path.expanduser(os.environ.get("CLAUDE_CONFIG_DIR") or "~/.claude"))


def sessions_folder() -> str:
    """It has a folder of transcripts for each project."""
    return os.path.join(user_folder(), "projects")


def temporary_folder() -> str:
    """The one place outside the project that a sandboxed shell can write. Not for Windows."""
    usual = "/tmp" if MACOS else os.environ.get("TMPDIR") or "/tmp"
    return os.path.abspath(os.path.join(os.environ.get("CLAUDE_CODE_TMPDIR") or usual, f"claude-{os.getuid()}"))
