"""The commands that start this very install of fonn, whatever is on the PATH of whoever runs them."""

from __future__ import annotations

import os
import sys

_SAFE = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789@%+=:,./-_"


def fonn_argv() -> list[str]:
    script = os.path.join(os.path.dirname(sys.executable), "fonn")
    # -P keeps a project's own `fonn/` folder from being imported in its place.
    return [script] if os.access(script, os.X_OK) else [sys.executable, "-P", "-m", "fonn"]


def show_command() -> str:
    """What a hook's footer prints, and what the installers allow."""
    return shell_words([*fonn_argv(), "show"])


def show_command_on_path() -> str:
    """For a footer that is read where it was made: plain `fonn show` if that is this install."""
    import shutil

    found = shutil.which("fonn")
    return "fonn show" if found and os.path.realpath(found) == os.path.realpath(fonn_argv()[0]) else show_command()


def hook_argv(host: str) -> list[str]:
    """The fastest way to run `fonn hook HOST`: isolated from the project's files, and without `site`."""
    package = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
    return [sys.executable, "-I", "-S", os.path.join(package, "hook_entry.py"), host]


def hook_command(host: str) -> str:
    """A shell command that is silent and succeeds even once fonn is gone.

    The second half serves after an upgrade of Python has moved the package.
    """
    slower = shell_words([*fonn_argv(), "hook", host])
    return f"{{ {shell_words(hook_argv(host))} || {slower}; }} 2>/dev/null || true"


def is_hook_command(command: object, host: str) -> bool:
    """Whether a command runs the hook of any install of fonn."""
    return isinstance(command, str) and "fonn" in command and f" hook {host}" in command


def shell_words(words: list[str]) -> str:
    """As `shlex.join`, which is slow to import."""
    return " ".join(word if word and not word.strip(_SAFE) else _quoted(word) for word in words)


def _quoted(word: str) -> str:
    return "'" + word.replace("'", "'\\''") + "'"
