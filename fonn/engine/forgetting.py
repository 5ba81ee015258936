"""Removing outputs for good, from the archive and the spool, for `fonn forget` and the page."""

from __future__ import annotations

from collections.abc import Iterable

from fonn import paths
from fonn.store import connection, spool
from fonn.store.archive import Archive


def known_ids(archive: Archive) -> set[str]:
    return {*spool.ids(paths.spool_dir()), *(entry.id for entry in archive.entries())}


def forget(archive: Archive, ids: Iterable[str]) -> int:
    """Returns how many of them were still there. Raises `ArchiveError`."""
    present = known_ids(archive).intersection(ids)
    spooled = present.intersection(spool.ids(paths.spool_dir()))
    for output_id in spooled:
        spool.forget(paths.spool_dir(), output_id)
    # A hook may have moved a spooled one into the archive meanwhile.
    archive.forget([entry.id for entry in archive.entries() if entry.id in present])
    return len(present)


def warnings(archive: Archive) -> list[str]:
    copies = connection.damaged_copies(archive.path)
    return [f"The damaged archive {copy} may still hold outputs; delete it yourself." for copy in copies]
