"""The archive where the user's settings put it."""

from __future__ import annotations

from fonn import paths
from fonn.settings import Settings, SettingsError
from fonn.settings.loading import load_settings
from fonn.store.record import ArchiveError, Record, tidy_id

TYPE_CHECKING = False
if TYPE_CHECKING:
    from fonn.store.archive import Archive
    from fonn.store.retention import Retention

_TIDY_SECONDS = 2.0


def save(record: Record, settings: Settings) -> None:
    """Commit a record, or raise `ArchiveError`."""
    from fonn.engine import leftovers
    from fonn.store import writing

    leftovers.expire(retention(settings).cutoff)
    writing.save(paths.archive_file(), record, retention(settings))


def retention(settings: Settings) -> Retention:
    from fonn.store.retention import Retention

    return Retention(settings.retention_days, settings.max_archive_mb)


def empty_spool(settings: Settings, seconds: float) -> None:
    """Move what sandboxed runs left into the archive, as far as it can be written."""
    from fonn.store import spool

    try:
        spool.move_in(paths.spool_dir(), paths.archive_file(), retention(settings), seconds)
    except (ArchiveError, OSError):
        return


def opened() -> Archive:
    """The archive for a command to read, with the spool moved in and retention applied."""
    from fonn.engine import leftovers
    from fonn.store.archive import Archive

    archive = Archive(paths.archive_file())
    try:
        settings = load_settings()
    except SettingsError:
        # Originals stay within reach, and nothing is removed by limits that the user may not have meant.
        return archive
    empty_spool(settings, _TIDY_SECONDS)
    leftovers.expire(retention(settings).cutoff)
    archive.expire(retention(settings), _TIDY_SECONDS)
    return archive


def find(archive: Archive, output_id: str) -> Record:
    """An output from the archive or the spool. Raises `ArchiveError`."""
    from fonn.store import spool

    output_id = tidy_id(output_id)
    try:
        return archive.record(output_id)
    except ArchiveError:
        # A hook may move it in between the first two looks.
        return spool.load(paths.spool_dir(), output_id) or archive.record(output_id)
