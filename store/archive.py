"""Reading and tending the archive, for the commands and the web page."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, Any

from fonn.store import connection, retention
from fonn.store.compression import unpack
from fonn.store.record import ArchiveError, Record

if TYPE_CHECKING:
    from sqlite_utils import Database

Row = dict[str, Any]
_BRIEF_WAIT_SECONDS = 0.5
_WHY_REMOVED = {
    retention.EXPIRED: "has expired: it was older than retention_days",
    retention.EVICTED: "has expired: it was removed to keep the archive under max_archive_mb",
    retention.FORGOTTEN: "was removed with `fonn forget`",
}


class UnknownIdError(ArchiveError):
    """No output ever had this id."""


class RemovedError(ArchiveError):
    """The output has expired or was forgotten."""


@dataclass(frozen=True)
class Entry:
    """All that is known about an archived output, but for its texts. Sizes are in characters."""

    id: str
    created: float
    agent: str
    session: str
    folder: str
    command: str
    exit_code: int | None
    mode: str
    level: str
    adapters: tuple[str, ...]
    budget: int | None
    whole: bool
    original_size: int
    native_size: int
    proposed_size: int
    fetches: int
    fetched_size: int


_STORED = [field.name for field in fields(Entry)][:-2]
_ABOUT = f"{', '.join(_STORED)}, coalesce(count, 0) AS fetches, coalesce(size, 0) AS fetched_size"
_JOINED = "outputs LEFT JOIN fetches USING (id)"


class Archive:
    """Every method raises `ArchiveError`. None holds the file between calls, so hooks never wait for a report."""

    def __init__(self, path: str) -> None:
        self.path = path

    def entry(self, output_id: str) -> Entry:
        return _entry(self._row(output_id, _ABOUT))

    def record(self, output_id: str) -> Record:
        row = self._row(output_id, "outputs.*")
        del row["original_size"], row["proposed_size"]
        row.update(original=unpack(row["original"]), proposed=unpack(row["proposed"]))
        return Record(**_decoded(row))

    def entries(self, since: float = 0) -> Iterator[Entry]:
        """Newest first."""
        return map(_entry, self._pages(_ABOUT, since, page=500))

    def originals(self, since: float = 0) -> Iterator[tuple[Entry, str]]:
        """Newest first, each with its original. Texts that are damaged are passed over."""
        for row in self._pages(f"{_ABOUT}, original", since, page=20):
            with suppress(ArchiveError):
                original = unpack(row.pop("original"))
                yield _entry(row), original

    def count(self) -> int:
        with self._reading() as archive:
            return _database(archive).table("outputs").count

    def check(self) -> None:
        """Raise unless the file passes SQLite's own check and a writer can take its lock."""
        with self._reading() as archive:
            (verdict,) = archive.execute("PRAGMA quick_check(1)").fetchone()
        if verdict != "ok":
            raise connection.DamagedError(f"the archive {self.path} is damaged: {verdict}")
        with self._transaction():
            pass

    def count_fetch(self, output_id: str, size: int) -> None:
        """Note that `show` gave this many characters back. Where the archive is read-only, it goes uncounted."""
        with suppress(ArchiveError), self._transaction(_BRIEF_WAIT_SECONDS) as archive:
            archive.execute(
                "INSERT INTO fetches SELECT id, 1, ?2 FROM outputs WHERE id = ?1 "
                "ON CONFLICT (id) DO UPDATE SET count = count + 1, size = size + ?2",
                (output_id, size),
            )

    def forget(self, ids: Sequence[str]) -> None:
        if ids:
            with self._transaction() as archive:
                retention.remove(archive, ids, retention.FORGOTTEN)

    def expire(self, limits: retention.Retention, seconds: float) -> None:
        """Apply retention for at most `seconds`, if the archive can be written."""
        with suppress(ArchiveError):
            with self._reading() as archive:
                is_due = limits.is_due(archive)
            if is_due:
                with self._transaction(_BRIEF_WAIT_SECONDS) as archive:
                    limits.apply(archive, seconds)

    def _row(self, output_id: str, columns: str) -> Row:
        key = [output_id.encode("utf-8", "replace").decode()]
        with self._reading() as archive:
            archive.row_factory = sqlite3.Row
            if row := archive.execute(f"SELECT {columns} FROM {_JOINED} WHERE id = ?", key).fetchone():
                return dict(row)
            if row := archive.execute("SELECT reason FROM removed WHERE id = ?", key).fetchone():
                raise RemovedError(f"the output {output_id} {_WHY_REMOVED.get(row['reason'], 'was removed')}")
        raise UnknownIdError(f"unknown id {output_id!r}; `fonn list` shows what is archived")

    def _pages(self, columns: str, since: float, page: int) -> Iterator[Row]:
        sql = f"SELECT {columns} FROM {_JOINED} WHERE created BETWEEN :since AND :created "
        sql += f"AND (created, id) < (:created, :id) ORDER BY created DESC, id DESC LIMIT {page}"
        last: Row = {"created": float("inf"), "id": ""}
        with self._reading() as archive:
            db = _database(archive)
            while rows := list(db.query(sql, last | {"since": since})):
                last = rows[-1]
                yield from rows

    @contextmanager
    def _reading(self) -> Iterator[sqlite3.Connection]:
        try:
            with closing(connection.open_for_reading(self.path)) as archive:
                yield archive
        except (sqlite3.Error, OSError) as error:
            raise connection.explained(error, self.path) from None

    @contextmanager
    def _transaction(self, wait: float = connection.LOCK_WAIT_SECONDS) -> Iterator[sqlite3.Connection]:
        try:
            with closing(connection.open_for_writing(self.path, wait)) as archive:
                archive.execute("BEGIN IMMEDIATE")
                yield archive
                archive.execute("COMMIT")
        except (sqlite3.Error, OSError) as error:
            raise connection.explained(error, self.path) from None


def _database(archive: sqlite3.Connection) -> Database:
    """Imported late, because an agent waits for `fonn show`, which only looks up one row."""
    from sqlite_utils import Database

    return Database(archive, execute_plugins=False)


def _entry(row: Row) -> Entry:
    return Entry(**_decoded(row))


def _decoded(row: Row) -> Row:
    return row | {"adapters": tuple(filter(None, row["adapters"].split(","))), "whole": bool(row["whole"])}
