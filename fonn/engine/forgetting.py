"""Removing outputs for good, from the archive and wherever else fonn keeps them. Each raises `ArchiveError`."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from fonn import paths
from fonn.engine import left_alone, leftovers
from fonn.store import connection, spool
from fonn.store.archive import Archive
from fonn.store.record import ArchiveError


def known_ids(archive: Archive) -> set[str]:
    return {*spool.ids(paths.spool_dir()), *(entry.id for entry in archive.entries())}


def forget(archive: Archive, ids: Iterable[str]) -> int:
    """Returns how many of them were still there."""
    present = known_ids(archive).intersection(ids)
    spooled = present.intersection(spool.ids(paths.spool_dir()))
    for output_id in spooled:
        spool.forget(paths.spool_dir(), output_id)
    # A hook may have moved a spooled one into the archive meanwhile.
    archive.forget([entry.id for entry in archive.entries() if entry.id in present])
    with _removing_files():
        leftovers.forget(present)
    return len(present)


def holdings(archive: Archive) -> str:
    """What `forget_all` would lose for the user, in words, or the empty string."""
    damaged = len(connection.damaged_copies(archive.path))
    try:
        outputs = len(known_ids(archive))
    except connection.DamagedError:
        outputs, damaged = len(spool.ids(paths.spool_dir())), damaged + 1
    counts = ((outputs, "output"), (damaged, "damaged archive"))
    return " and ".join(f"{count:,} {noun}{'s' * (count > 1)}" for count, noun in counts if count)


def forget_all(archive: Archive) -> None:
    """Nothing can be picked out of a damaged archive, so it goes whole."""
    file = connection.identity(archive.path)
    with _removing_files():
        try:
            forget(archive, known_ids(archive))
            if file is not None:
                archive.check()
        except connection.DamagedError:
            connection.set_aside(archive.path, file)
        leftovers.forget_all()
        leftovers.remove(path for _, path in left_alone.day_files())


def remove_archive(archive: Archive) -> None:
    """`forget_all`, and then the file, which still has the ids."""
    forget_all(archive)
    with _removing_files():
        if os.path.exists(archive.path):
            os.remove(archive.path)


def warnings(archive: Archive) -> list[str]:
    copies = connection.damaged_copies(archive.path)
    return [f"The damaged archive {copy} may still hold outputs; `fonn forget --all` removes it." for copy in copies]


@contextmanager
def _removing_files() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise ArchiveError(f"{error.filename} cannot be removed: {error.strerror}") from None
