"""Removing outputs. An id stays behind with the reason, so that it is never reused and `show` can explain."""

from __future__ import annotations

import sqlite3
import time
from collections.abc import Sequence

EXPIRED, EVICTED, FORGOTTEN = "expired", "evicted", "forgotten"
_OLDEST = "SELECT id FROM outputs WHERE created < ? AND id != ? ORDER BY created LIMIT ?"


class Retention:
    def __init__(self, days: float, megabytes: float) -> None:
        self.cutoff = time.time() - days * 86_400
        self.max_bytes = int(megabytes * 1_000_000)

    def is_due(self, connection: sqlite3.Connection) -> bool:
        return bool(_oldest(connection, self.cutoff, "", 1)) or size(connection) > self.max_bytes

    def apply(self, connection: sqlite3.Connection, seconds: float, spare: str = "") -> None:
        """Inside a transaction, remove what is too old or too much. What `seconds` leave undone waits for next time."""
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline:
            if ids := _oldest(connection, self.cutoff, spare, 50):
                remove(connection, ids, EXPIRED)
            elif size(connection) > self.max_bytes and (ids := _oldest(connection, float("inf"), spare, 1)):
                remove(connection, ids, EVICTED)
            else:
                return


def _oldest(connection: sqlite3.Connection, before: float, spare: str, count: int) -> list[str]:
    return [row[0] for row in connection.execute(_OLDEST, (before, spare, count))]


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
