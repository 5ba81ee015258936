"""Removing outputs. An id stays behind with the reason, so that it is never reused and `show` can explain."""

from __future__ import annotations

import sqlite3
import time
from collections.abc import Sequence

EXPIRED, EVICTED, FORGOTTEN = "expired", "evicted", "forgotten"
_TOO_OLD = "SELECT id FROM outputs WHERE created < ? AND id != ? ORDER BY created LIMIT 50"
# The order of writing, unlike the clock, never goes back. The last output stays: its footer has just been delivered.
_FIRST_WRITTEN = "SELECT id FROM outputs WHERE rowid < (SELECT max(rowid) FROM outputs) ORDER BY rowid LIMIT 1"


class Retention:
    def __init__(self, days: float, megabytes: float) -> None:
        self.cutoff = time.time() - days * 86_400
        self.max_bytes = int(megabytes * 1_000_000)

    def is_due(self, connection: sqlite3.Connection) -> bool:
        return bool(self._too_old(connection, spare="") or self._too_much(connection))

    def apply(self, connection: sqlite3.Connection, seconds: float, spare: str = "") -> None:
        """Inside a transaction, remove what is too old or too much. What `seconds` leave undone waits for next time."""
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline:
            if ids := self._too_old(connection, spare):
                remove(connection, ids, EXPIRED)
            elif ids := self._too_much(connection):
                remove(connection, ids, EVICTED)
            else:
                return

    def _too_old(self, connection: sqlite3.Connection, spare: str) -> list[str]:
        return [row[0] for row in connection.execute(_TOO_OLD, (self.cutoff, spare))]

    def _too_much(self, connection: sqlite3.Connection) -> list[str]:
        if size(connection) <= self.max_bytes:
            return []
        return [row[0] for row in connection.execute(_FIRST_WRITTEN)]


def size(connection: sqlite3.Connection) -> int:
    """The bytes that the file will have once the transaction ends."""
    pages, free, page_size = (
        connection.execute(f"PRAGMA {name}").fetchone()[0] for name in ("page_count", "freelist_count", "page_size")
    )
    return int((pages - free) * page_size)


def remove(connection: sqlite3.Connection, ids: Sequence[str], reason: str) -> None:
    rows = [(output_id,) for output_id in ids]
    connection.executemany("DELETE FROM outputs WHERE id = ?", rows)
    connection.executemany("DELETE FROM fetches WHERE id = ?", rows)
    connection.executemany("INSERT OR IGNORE INTO removed VALUES (?, ?)", [(output_id, reason) for output_id in ids])
