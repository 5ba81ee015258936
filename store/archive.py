"""Reading and tending the archive, for the commands and the web page."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, fields
from typing import Any

from fonn.store import connection, retention
from fonn.store.compression import unpack
from fonn.store.record import ArchiveError, Record

_PAGE = 500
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


_NAMES = [field.name for field in fields(Entry)]
_SELECT = (
    f"SELECT {', '.join(_NAMES[:-2])}, coalesce(count, 0), coalesce(size, 0) FROM outputs LEFT JOIN fetches USING (id)"
)


class Archive:
    """Every method raises `ArchiveError`. None holds the file between calls, so hooks never wait for a report."""

    def __init__(self, path: str) -> None:
        self.path = path

    def entry(self, output_id: str) -> Entry:
        rows = self._query(f"{_SELECT} WHERE id = ?", output_id)
        if not rows:
            raise self._missing(output_id)
        return _entry(rows[0])

    def record(self, output_id: str) -> Record:
        about = vars(self.entry(output_id))
        texts = self._query("SELECT original, proposed FROM outputs WHERE id = ?", output_id)
        if not texts:
            raise self._missing(output_id)
        derived = ("original_size", "proposed_size", "fetches", "fetched_size")
        kept = {name: value for name, value in about.items() if name not in derived}
        return Record(original=unpack(texts[0][0]), proposed=unpack(texts[0][1]), **kept)

    def entries(self, since: float = 0) -> Iterator[Entry]:
        """Newest first."""
        for row in self._pages(_SELECT, since):
            yield _entry(row)

    def originals(self, since: float = 0) -> Iterator[tuple[Entry, str]]:
        """Newest first, each with its original. Texts that are damaged are passed over."""
        for row in self._pages(_SELECT.replace(" FROM", ", original FROM"), since, page=20):
            try:
                yield _entry(row), unpack(row[-1])
            except ArchiveError:
                continue

    def count(self) -> int:
        return sum(row[0] for row in self._query("SELECT count(*) FROM outputs"))

    def check(self) -> None:
        """Raise unless the file passes SQLite's own check and a writer can take its lock."""
        for (verdict,) in self._query("PRAGMA quick_check(1)"):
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
            with self._reading() as reader:
                is_due = reader is not None and limits.is_due(reader)
            if is_due:
                with self._transaction(_BRIEF_WAIT_SECONDS) as archive:
                    limits.apply(archive, seconds)

    def _missing(self, output_id: str) -> ArchiveError:
        for (reason,) in self._query("SELECT reason FROM removed WHERE id = ?", output_id):
            return RemovedError(f"the output {output_id} {_WHY_REMOVED.get(reason, 'was removed')}")
        return UnknownIdError(f"unknown id {output_id!r}; `fonn list` shows what is archived")

    def _pages(self, select: str, since: float, page: int = _PAGE) -> Iterator[tuple[Any, ...]]:
        sql = f"{select} WHERE created >= ? AND created <= ?2 AND (created, id) < (?2, ?3) "
        sql += f"ORDER BY created DESC, id DESC LIMIT {page}"
        last: tuple[float, str] = (float("inf"), "")
        with self._reading() as archive:
            while archive and (rows := archive.execute(sql, (since, *last)).fetchall()):
                yield from rows
                last = rows[-1][1], rows[-1][0]

    def _query(self, sql: str, *values: str) -> list[tuple[Any, ...]]:
        with self._reading() as archive:
            printable = [value.encode("utf-8", "replace").decode() for value in values]
            return archive.execute(sql, printable).fetchall() if archive else []

    @contextmanager
    def _reading(self) -> Iterator[sqlite3.Connection | None]:
        archive = None
        try:
            archive = connection.open_for_reading(self.path)
            yield archive
        except (sqlite3.Error, OSError) as error:
            raise connection.explained(error, self.path) from None
        finally:
            if archive:
                archive.close()

    @contextmanager
    def _transaction(self, wait: float = connection.LOCK_WAIT_SECONDS) -> Iterator[sqlite3.Connection]:
        try:
            with closing(connection.open_for_writing(self.path, wait)) as archive:
                archive.execute("BEGIN IMMEDIATE")
                yield archive
                archive.execute("COMMIT")
        except (sqlite3.Error, OSError) as error:
            raise connection.explained(error, self.path) from None


def _entry(row: Sequence[Any]) -> Entry:
    values = dict(zip(_NAMES, row, strict=False))
    values["adapters"] = tuple(filter(None, values["adapters"].split(",")))
    values["whole"] = bool(values["whole"])
    return Entry(**values)
