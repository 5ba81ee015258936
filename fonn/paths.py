"""Where fonn keeps its files. Plain strings, because `pathlib` is slow to import."""

from __future__ import annotations

import os

from fonn.system import MACOS, WINDOWS


def data_dir() -> str:
    return _folder("XDG_DATA_HOME", ".local/share")


def config_file() -> str:
    return os.path.join(_folder("XDG_CONFIG_HOME", ".config"), "config.toml")


def archive_file() -> str:
    return os.path.join(data_dir(), "archive.db")


def error_log() -> str:
    return os.path.join(data_dir(), "errors.log")


def spool_dir() -> str:
    """Where a sandboxed `fonn run` leaves originals."""
    return os.path.join(data_dir(), "spool")


def logs_dir() -> str:
    """Where hooks note the files that runs wrote."""
    return os.path.join(data_dir(), "logs")


def log_note(session: str, file_name: str) -> str:
    return os.path.join(logs_dir(), f"{session}.{file_name}")


def gemini_folder() -> str:
    """Gemini CLI's own, the only place outside a project from which it reads a file of fonn's."""
    return os.path.join(os.environ.get("GEMINI_CLI_HOME") or os.path.expanduser("~"), ".gemini")


def working_folder() -> str:
    """The current folder, or the empty string if it has been removed."""
    try:
        return os.getcwd()
    except OSError:
        return ""


def has_spooled() -> bool:
    try:
        return bool(os.listdir(spool_dir()))
    except OSError:
        return False


def has_log_note(session: str, file_name: str) -> bool:
    return os.path.exists(log_note(session, file_name))


def _folder(xdg_variable: str, default: str) -> str:
    if home := os.environ.get("FONN_HOME"):
        return os.path.abspath(os.path.expanduser(home))
    base = os.environ.get(xdg_variable, "")
    if not os.path.isabs(base):
        base = _usual_base(default)
    if not os.path.isabs(base):
        # With no known home, `~` stays as it is, and files would land in the agent's project.
        base = os.path.abspath(os.devnull)
    return os.path.join(base, "fonn")


def _usual_base(on_linux: str) -> str:
    if WINDOWS:
        return os.environ.get("LOCALAPPDATA") or os.path.expanduser("~\\AppData\\Local")
    if MACOS:
        return os.path.expanduser("~/Library/Application Support")
    return os.path.expanduser(f"~/{on_linux}")
