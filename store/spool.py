"""Originals that a sandboxed `fonn run` could not put in the archive: one file each, until a hook moves them in.

Any sandboxed command can write to the folder, so nothing in it is trusted.
"""

from __future__ import annotations

import json
import os
import time
from contextlib import suppress

from fonn.store import writing
from fonn.store.record import ArchiveError, Record, is_id, to_bytes, to_text
from fonn.store.retention import Retention
from fonn.system import files

_MAX_BYTES = 300_000_000
_ABANDONED_SECONDS = 3_600
_TEXTS = ("agent", "session", "folder", "command", "mode", "level", "proposed")


def save(folder: str, record: Record) -> None:
    """Write a line of JSON about the output, then its bytes."""
    about = {name: value for name, value in vars(record).items() if name != "original"}
    path = os.path.join(folder, record.id)
    try:
        with open(os.open(f"{path}.part", os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "wb") as file:
            file.write(json.dumps(about).encode() + b"\n")
            file.write(to_bytes(record.original))
        os.rename(f"{path}.part", path)
    except OSError as error:
        files.discard(f"{path}.part")
        raise ArchiveError(f"the spool folder {folder} cannot be written: {error.strerror}") from None


def ids(folder: str) -> list[str]:
    return [name for name in files.names_in(folder) if is_id(name)]


def load(folder: str, output_id: str) -> Record | None:
    if not is_id(output_id):
        return None
    try:
        with files.open_regular(os.path.join(folder, output_id), follow_links=False) as file:
            status = os.fstat(file.fileno())
            if status.st_nlink != 1 or status.st_size > _MAX_BYTES:
                return None
            about = json.loads(file.readline())
            return Record(
                id=output_id,
                original=to_text(file.read()),
                exit_code=_small(about["exit_code"]),
                adapters=[name for name in about["adapters"] if name.isidentifier()],
                native_size=_small(about["native_size"]),
                budget=_small(about["budget"]),
                whole=bool(about["whole"]),
                created=min(status.st_mtime, time.time()),
                **{name: str(about[name]) for name in _TEXTS},
            )
    except (OSError, ValueError, TypeError, KeyError, AttributeError, RecursionError):
        return None


def forget(folder: str, output_id: str) -> None:
    files.discard(os.path.join(folder, output_id))


def move_in(folder: str, archive: str, retention: Retention, seconds: float) -> None:
    """Move spooled originals into the archive for at most `seconds`. Raises `ArchiveError`."""
    deadline = time.monotonic() + seconds
    for name in os.listdir(folder):
        path = os.path.join(folder, name)
        if record := load(folder, name):
            with suppress(writing.IdTakenError):
                writing.save(archive, record, retention)
            files.discard(path)
        elif not name.startswith("."):  # Codex's sandbox keeps mount points such as `.git` in a writable folder.
            files.discard(path, changed_before=time.time() - _ABANDONED_SECONDS)
        if time.monotonic() > deadline:
            return


def _small(number: object) -> int | None:
    return number if isinstance(number, int) and abs(number) < 2**32 else None
