"""Where Claude Code keeps its files, and fonn its scripts for it."""

from __future__ import annotations

import os

from fonn.system import MACOS, WINDOWS

ASSETS = os.path.join(os.path.dirname(os.path.dirname(os.path.abspath(__file__))), "assets")


def user_folder() -> str:
    """The folder of the user's settings, skills and sessions."""
    return os.path.abspath(os.path.expanduser(os.environ.get("CLAUDE_CONFIG_DIR") or "~/.claude"))


def sessions_folder() -> str:
    """It has a folder of transcripts for each project."""
    return os.path.join(user_folder(), "projects")


def plugins_folder() -> str:
    return os.environ.get("CLAUDE_CODE_PLUGIN_CACHE_DIR") or os.path.join(user_folder(), "plugins")


def managed_folder() -> str:
    """Where an organisation puts its settings."""
    if WINDOWS:
        return "C:\\Program Files\\ClaudeCode"
    return "/Library/Application Support/ClaudeCode" if MACOS else "/etc/claude-code"


def temporary_folder() -> str:
    """The one place outside the project that a sandboxed shell can write. Not for Windows."""
    usual = "/tmp" if MACOS else os.environ.get("TMPDIR") or "/tmp"
    return os.path.abspath(os.path.join(os.environ.get("CLAUDE_CODE_TMPDIR") or usual, f"claude-{os.getuid()}"))
