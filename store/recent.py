"""The latest records, for a hook: plain queries, with none of the imports that the reports need."""

from __future__ import annotations

import os
import sqlite3
from collections.abc import Callable
from contextlib import closing

from fonn.store import connection
from fonn.store.compression import unpack
from fonn.store.record import Record

_LOOKED_AT = 300
_LATEST = (
    "SELECT id, folder, command, exit_code, adapters, whole, original_size FROM outputs "
    f"WHERE created < ? ORDER BY created DESC LIMIT {_LOOKED_AT}"
)


def latest(path: str, before: float, matches: Callable[[Record], bool], longest: int) -> Record | None:
    """The last record that matches, unless its original is too long. `matches` gets no texts. Raises `ArchiveError`."""
    if not os.path.exists(path):
        return None
    try:
        with closing(connection.open_for_reading(path)) as archive:
            rows = archive.execute(_LATEST, (before,)).fetchall()
            for output_id, folder, command, exit_code, adapters, whole, size in rows:
                record = Record(id=output_id, original="", proposed="", folder=folder, command=command)
                record.exit_code, record.adapters, record.whole = exit_code, adapters.split(","), bool(whole)
                if not matches(record):
                    continue
                row = size <= longest and archive.execute("SELECT original FROM outputs WHERE id = ?", (output_id,))
                if row and (packed := row.fetchone()):
                    record.original = unpack(packed[0])
                    return record
                break
    except (sqlite3.Error, OSError) as error:
        raise connection.explained(error, path) from None
    return None
