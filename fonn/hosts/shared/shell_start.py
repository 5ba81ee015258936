"""Having `bash -c COMMAND` or `zsh -c COMMAND` run a script first, by variables that the command never sees."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping
from shlex import quote

_FIRST_FILE = os.path.join(os.path.dirname(os.path.dirname(os.path.abspath(__file__))), "assets", ".zshenv")
_CODE = "FONN_SHELL_START"
_SYSTEM_ZSH_FILES = ("/etc/zshenv", "/etc/zsh/zshenv")
_EXPANDS = r'[$`\\"]'
# Linux starts no program that has a variable of more than 128 KiB.
_MOST_BYTES = 60_000


def variables(shell: str, command: str, script: str, inherited: Mapping[str, str]) -> dict[str, str]:
    """What to add to the environment, or nothing if the shell would not start as it does without it.

    Only the shell of `command` runs the script. So calls that start together can share one environment, to which
    each adds in turn.
    """
    if shell == "bash" and not re.search(_EXPANDS, inherited.get("BASH_ENV", "") + _FIRST_FILE):
        name, value = "BASH_ENV", _FIRST_FILE
        own_file = '"${BASH_ENV-}"'
    elif shell == "zsh" and not any(map(_reads_zdotdir, _SYSTEM_ZSH_FILES)):
        name, value = "ZDOTDIR", os.path.dirname(_FIRST_FILE)
        own_file = '"${ZDOTDIR-$HOME}/.zshenv"'
    else:
        return {}
    put_back = f"{name}={quote(inherited[name])}" if name in inherited else f"unset {name}"
    start = inherited.get(_CODE) or f"unset {_CODE}; {put_back}; if [ -r {own_file} ]; then . {own_file}; fi"
    is_the_call = f'[ "${{{shell.upper()}_EXECUTION_STRING-}}" = {quote(command)} ]'
    code = f"{start}\nif {is_the_call}; then {script}; fi"
    if len(code.encode(errors="surrogatepass")) > _MOST_BYTES or "\0" in code:
        return {}
    return {name: value, _CODE: code}


def _reads_zdotdir(path: str) -> bool:
    """zsh reads the system's file before any other, so that one would see fonn's ZDOTDIR."""
    try:
        with open(path, "rb") as file:
            return any(b"ZDOTDIR" in line and not line.lstrip().startswith(b"#") for line in file)
    except FileNotFoundError:
        return False
