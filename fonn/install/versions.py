"""Asking an agent for its version."""

from __future__ import annotations

import re
import shutil
import subprocess
import tempfile

Version = tuple[int, ...]
_SECONDS_TO_ANSWER = 20


def of_program(program: str) -> Version | None:
    """The version of the program on the PATH. None if there is no such program, or it does not say."""
    path = shutil.which(program)
    if path is None:
        return None
    try:
        # A file, because a pipe stays open for as long as any child of the program lives.
        with tempfile.TemporaryFile() as answer:
            subprocess.run(
                [path, "--version"],
                stdin=subprocess.DEVNULL,
                stdout=answer,
                stderr=subprocess.DEVNULL,
                timeout=_SECONDS_TO_ANSWER,
                check=True,
            )
            answer.seek(0)
            return parse(answer.read(4096).decode(errors="replace"))
    except (OSError, subprocess.SubprocessError):
        return None


def parse(text: str) -> Version | None:
    """The first version in the text. 0.0.0 is what a build from source calls itself, and says nothing."""
    found = re.search(r"(?<![\d.])(\d{1,9})\.(\d{1,9})\.(\d{1,9})", text)
    version = tuple(map(int, found.groups())) if found else ()
    return version if any(version) else None


def dotted(version: Version) -> str:
    return ".".join(map(str, version))
