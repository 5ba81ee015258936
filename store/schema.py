"""The archive's tables. A released migration never changes: add another, and raise `connection.SCHEMA_VERSION`."""

from __future__ import annotations

import sqlite3

from sqlite_utils import Database, Migrations

migrations = Migrations("fonn")


@migrations()
def m001_outputs(db: Database) -> None:
    # The texts come last, so that a report reads a row's other columns without touching them.
    db.table("outputs").create(
        {
            "id": str,
            "created": float,
            "agent": str,
            "session": str,
            "folder": str,
            "command": str,
            "exit_code": int,
            "mode": str,
            "level": str,
            "adapters": str,
            "budget": int,
            "whole": int,
            "original_size": int,
            "native_size": int,
            "proposed_size": int,
            "proposed": bytes,
            "original": bytes,
        },
        pk="id",
    )
    db.table("outputs").create_index(["created"])
    db.table("fetches").create({"id": str, "count": int, "size": int}, pk="id")
    db.table("removed").create({"id": str, "reason": str}, pk="id")


def migrate(connection: sqlite3.Connection, version: int) -> None:
    """Bring an archive up to `version` in one transaction, which also keeps other writers waiting."""
    db = Database(connection, execute_plugins=False)
    # Only an empty file takes this. It makes the file shrink when outputs are removed.
    connection.execute("PRAGMA auto_vacuum = FULL")
    connection.execute("BEGIN IMMEDIATE")
    if connection.execute("PRAGMA user_version").fetchone()[0] < version:
        migrations.apply(db)
        connection.execute(f"PRAGMA user_version = {version:d}")
    connection.execute("COMMIT")
