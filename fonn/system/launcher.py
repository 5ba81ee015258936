"""The commands that start this very install of fonn, whatever is on the PATH of whoever runs them."""

from __future__ import annotations

import os
import sys

from fonn.system import WINDOWS, shells
from fonn.system.shells import shell_words as shell_words


def fonn_argv() -> list[str]:
    beside_python = os.path.dirname(sys.executable)
    for name in ("fonn.exe", "Scripts/fonn.exe") if WINDOWS else ("fonn",):
        script = os.path.join(beside_python, name)
        if os.access(script, os.X_OK):
            return [with_slashes(script)]
    # -P keeps a project's own `fonn/` folder from being imported in its place.
    return [with_slashes(sys.executable), "-P", "-m", "fonn"]


def show_command() -> str:
    """What a hook's footer prints, and what the installers allow. On Windows, Git Bash and PowerShell read it alike."""
    program, *arguments = [*fonn_argv(), "show"]
    if WINDOWS:
        return " ".join([shells.windows_program(program), *arguments])
    return shell_words([program, *arguments])


def show_command_on_path() -> str:
    """For a footer that is read where it was made: plain `fonn show` if that is this install."""
    found = shells.find_program("fonn")
    if found and os.path.realpath(found) == os.path.realpath(fonn_argv()[0]):
        return "fonn show"
    return show_command()


def hook_argv(host: str) -> list[str]:
    """The fastest way to run `fonn hook HOST`: isolated from the project's files, and without `site`."""
    package = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
    return [with_slashes(sys.executable), "-I", "-S", with_slashes(os.path.join(package, "hook_entry.py")), host]


def hook_shell(host: str) -> str:
    """The language that this agent reads a hook's command in: `shells.SH` or `shells.POWERSHELL`."""
    # With no PowerShell at all, Codex falls back on cmd, where the hook does not work.
    if not WINDOWS or (host == "claude" and shells.git_bash()):
        return shells.SH
    return shells.POWERSHELL


def hook_command(host: str) -> str:
    """A command for the agent's shell that is silent and succeeds even once fonn is gone.

    The second half serves after an upgrade of Python has moved the package.
    """
    faster, slower = hook_argv(host), [*fonn_argv(), "hook", host]
    if hook_shell(host) == shells.POWERSHELL:
        # Windows PowerShell 5.1 has no `||`, and double quotes do not survive every agent's way of passing them.
        first, second = (f"try {{ {shells.powershell_call(argv)} 2>$null }} catch {{}}" for argv in (faster, slower))
        return f"{first}; if ($LASTEXITCODE -ne 0) {{ {second} }}; exit 0"
    return f"{{ {shell_words(faster)} || {shell_words(slower)}; }} 2>/dev/null || true"


def with_slashes(path: str) -> str:
    """Windows takes either separator, and Git Bash would read a backslash as an escape."""
    return path.replace(os.sep, "/")
