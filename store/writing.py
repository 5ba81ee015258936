"""Storing one output. This is on the hook's path, so it writes through `sqlite3` alone."""

from __future__ import annotations

import sqlite3

from fonn.store import connection
from fonn.store.compression import pack
from fonn.store.record import ArchiveError, Record, to_bytes
from fonn.store.retention import Retention

_INSERT = f"INSERT INTO outputs VALUES ({', '.join('?' * 17)})"
_TAKEN = "SELECT 1 FROM outputs WHERE id = ?1 UNION ALL SELECT 1 FROM removed WHERE id = ?1"
_RETENTION_SECONDS = 0.05


class IdTakenError(ArchiveError):
    """The id belongs, or belonged, to another output."""


def save(path: str, record: Record, retention: Retention) -> None:
    """Commit a record, or raise `ArchiveError`."""
    texts = pack(record.proposed), pack(record.original)
    if sum(map(len, texts)) > retention.max_bytes:
        raise ArchiveError("the output is larger than max_archive_mb allows")
    file = connection.identity(path)
    try:
        try:
            _insert(path, record, texts, retention)
        except sqlite3.DatabaseError as error:
            if not connection.is_damage(error):
                raise
            connection.set_aside(path, file)
            _insert(path, record, texts, retention)
    except (sqlite3.Error, OSError, OverflowError) as error:
        raise connection.explained(error, path) from None


def _insert(path: str, record: Record, texts: tuple[bytes, bytes], retention: Retention) -> None:
    about = map(_storable, (record.agent, record.session, record.folder, record.command))
    how = (record.exit_code, record.mode, record.level, ",".join(record.adapters), record.budget, record.whole)
    sizes = (len(record.original), record.native_size, len(record.proposed))
    archive = connection.open_for_writing(path)
    try:
        archive.execute("BEGIN IMMEDIATE")
        if archive.execute(_TAKEN, (record.id,)).fetchone():
            raise IdTakenError(f"the id {record.id} is taken")
        archive.execute(_INSERT, (record.id, record.created, *about, *how, *sizes, *texts))
        retention.apply(archive, _RETENTION_SECONDS, spare=record.id)
        archive.execute("COMMIT")
    finally:
        archive.close()


def _storable(text: str) -> str:
    """SQLite takes only valid UTF-8 as text."""
    return text if text.isascii() else to_bytes(text).decode("utf-8", "replace")
