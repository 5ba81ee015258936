"""The shells that agents run commands in: finding them, and spelling a command for them."""

from __future__ import annotations

import os

from fonn.system import WINDOWS

# Claude Code's names for the two languages.
SH, POWERSHELL = "bash", "powershell"

_LETTERS_AND_DIGITS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
_PLAIN_IN_SH = _LETTERS_AND_DIGITS + "@%+=:,./-_"
_PLAIN_ON_WINDOWS = _LETTERS_AND_DIGITS + ":.-_"
# PowerShell takes typographic quotes for plain ones.
_POWERSHELL_SINGLE_QUOTES = "'‘’‚‛"
_SPECIAL_IN_DOUBLE_QUOTES = "$`“”„"


def shell_words(words: list[str]) -> str:
    """As `shlex.join`, which is slow to import."""
    return " ".join(map(_sh_word, words))


def _sh_word(word: str) -> str:
    if word and not word.strip(_PLAIN_IN_SH):
        return word
    return "'" + word.replace("'", "'\\''") + "'"


def powershell_call(words: list[str]) -> str:
    return " ".join(["&", *map(_powershell_word, words)])


def _powershell_word(word: str) -> str:
    if word and not word.strip(_LETTERS_AND_DIGITS + "-"):
        return word
    for quote in _POWERSHELL_SINGLE_QUOTES:
        word = word.replace(quote, quote * 2)
    return f"'{word}'"


def windows_program(path: str) -> str:
    """A path with slashes as the first word of a command, for Git Bash and PowerShell alike.

    PowerShell takes a word that starts with a quote for mere text, so only the folders that need quotes get them:
    `C:/Users/"Jo Li"/bin/fonn.exe`.
    """
    return "/".join(map(_windows_name, path.split("/")))


def _windows_name(name: str) -> str:
    if not name.strip(_PLAIN_ON_WINDOWS):
        return name
    for character in _SPECIAL_IN_DOUBLE_QUOTES:
        name = name.replace(character, f"\"'{character}'\"")
    return f'"{name}"'.replace('""', "")


def find_program(name: str) -> str:
    """A program's path, or the empty string. Unlike `shutil.which`, it never looks in the current folder."""
    extensions = [""]
    if WINDOWS:
        extensions = os.environ.get("PATHEXT", ".COM;.EXE;.BAT;.CMD").lower().split(os.pathsep)
    for folder in filter(os.path.isabs, os.get_exec_path()):
        for extension in extensions:
            path = os.path.join(folder, name + extension)
            if os.path.isfile(path) and os.access(path, os.X_OK):
                return path
    return ""


def git_bash() -> str:
    """Git for Windows' bash, or the empty string. The `bash` on the PATH is often WSL's."""
    places = [os.environ.get("CLAUDE_CODE_GIT_BASH_PATH", "")]
    if git := find_program("git"):
        # git is in Git's `cmd` folder, or, seen from Git Bash itself, in `mingw64/bin`.
        places += [os.path.normpath(f"{git}/{up}/bin/bash.exe") for up in ("../..", "../../..")]
    places.append(os.path.join(os.environ.get("PROGRAMFILES", "C:\\Program Files"), "Git", "bin", "bash.exe"))
    return next(filter(os.path.isfile, places), "")


def argv_to_run(command: str, language: str) -> list[str]:
    """Run a command as agents run their hooks."""
    if language == POWERSHELL:
        powershell = find_program("pwsh") or find_program("powershell") or "powershell.exe"
        return [powershell, "-NoProfile", "-NonInteractive", "-Command", command]
    if WINDOWS:
        return [git_bash() or "bash.exe", "-c", command]
    return ["/bin/sh", "-c", command]
