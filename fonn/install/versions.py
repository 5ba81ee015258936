"""Asking an agent for its version."""

from __future__ import annotations

import re
import subprocess
import tempfile

from fonn.system import shells

Version = tuple[int, ...]
_SECONDS_TO_ANSWER = 20


def of_program(program: str) -> Version | None:
    """The version of the program on the PATH. None if there is no such program, or it does not say."""
    path = shells.find_program(program)
    if not path:
        return None
    try:
        # Files, because a pipe stays open for as long as any child of the program lives.
        with tempfile.TemporaryFile() as stdout, tempfile.TemporaryFile() as stderr:
            subprocess.run(
                [path, "--version"],
                stdin=subprocess.DEVNULL,
                stdout=stdout,
                stderr=stderr,
                timeout=_SECONDS_TO_ANSWER,
                check=True,
            )
            # Older releases of pi answer on stderr.
            answer = stdout if stdout.tell() else stderr
            answer.seek(0)
            return parse(answer.read(4096).decode(errors="replace"))
    except (OSError, subprocess.SubprocessError):
        return None


def parse(text: str) -> Version | None:
    """The first version in the text. 0.0.0 is what a build from source calls itself, and says nothing."""
    found = re.search(r"(?<![\d.])(\d{1,9})\.(\d{1,9})\.(\d{1,9})", text)
    version = tuple(map(int, found.groups())) if found else ()
    return version if any(version) else None
