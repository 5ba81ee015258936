"""Opening the archive: private files, the schema's version, and what to do when the file is damaged.

The journal is a rollback journal, because a reader in a read-only sandbox cannot open a WAL database.
"""

from __future__ import annotations

import os
import sqlite3
import time

from fonn.store.record import ArchiveError
from fonn.system import files

SCHEMA_VERSION = 1
LOCK_WAIT_SECONDS = 5.0
DAMAGED = ".damaged-"


class DamagedError(ArchiveError):
    """SQLite cannot make sense of the file."""


def open_for_writing(path: str, wait: float = LOCK_WAIT_SECONDS) -> sqlite3.Connection:
    """Open the archive, creating or migrating it if need be. Transactions are the caller's to begin."""
    if not os.path.exists(path):
        files.make_private_folder(os.path.dirname(path))
        os.close(os.open(path, os.O_WRONLY | os.O_CREAT, 0o600))
    connection = sqlite3.connect(path, timeout=wait, isolation_level=None)
    try:
        version = _version(connection)
        connection.execute("PRAGMA secure_delete = ON")
        if version < SCHEMA_VERSION:
            from fonn.store.schema import migrate

            migrate(connection, SCHEMA_VERSION)
    except BaseException:
        connection.close()
        raise
    return connection


def open_for_reading(path: str) -> sqlite3.Connection:
    """Open the archive without needing write access. If nothing has been stored yet, it is an empty one in memory."""
    if not os.path.exists(path):
        return _empty()
    try:
        connection, version = _connect(path, "mode=rw")
    except sqlite3.OperationalError:
        # A lock is never released, or a killed writer's journal cannot be rolled back. Checksums guard the texts.
        connection, version = _connect(path, "immutable=1")
    if version == SCHEMA_VERSION:
        return connection
    connection.close()
    return open_for_writing(path) if version else _empty()


def _empty() -> sqlite3.Connection:
    from fonn.store.schema import migrate

    connection = sqlite3.connect(":memory:", isolation_level=None)
    migrate(connection, SCHEMA_VERSION)
    return connection


def _connect(path: str, options: str) -> tuple[sqlite3.Connection, int]:
    escaped = "".join(f"%{byte:02x}" for byte in os.fsencode(path))
    connection = sqlite3.connect(f"file:{escaped}?{options}", uri=True, timeout=2, isolation_level=None)
    try:
        return connection, _version(connection)
    except BaseException:
        connection.close()
        raise


def _version(connection: sqlite3.Connection) -> int:
    version: int = connection.execute("PRAGMA user_version").fetchone()[0]
    if version > SCHEMA_VERSION:
        raise ArchiveError("the archive was written by a newer fonn and is left untouched; upgrade fonn")
    return version


def is_damage(error: Exception) -> bool:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def identity(path: str) -> int | None:
    """Tells one file from another that later has its name."""
    try:
        return os.stat(path).st_ino
    except OSError:
        return None


def set_aside(path: str, damaged: int | None) -> None:
    """Rename a damaged archive, unless another writer has already replaced it."""
    lock = files.lock_folder(os.path.dirname(path))
    try:
        if identity(path) == damaged:
            target = f"{path}{DAMAGED}{time.strftime('%Y%m%d-%H%M%S')}-{damaged}"
            if os.path.exists(f"{path}-journal"):
                os.rename(f"{path}-journal", f"{target}-journal")
            os.rename(path, target)
    finally:
        os.close(lock)


def damaged_copies(path: str) -> list[str]:
    """The archives that were set aside."""
    folder, name = os.path.split(path)
    copies = [other for other in files.names_in(folder) if other.startswith(name + DAMAGED)]
    return [os.path.join(folder, copy) for copy in copies if not copy.endswith("-journal")]


def explained(error: Exception, path: str) -> ArchiveError:
    if is_damage(error):
        return DamagedError(f"the archive {path} is damaged; the next output that is stored sets it aside")
    return ArchiveError(f"the archive {path} cannot be used: {getattr(error, 'strerror', None) or error}")
