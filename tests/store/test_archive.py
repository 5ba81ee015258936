import os
import random
import shutil
import sqlite3
import stat
import time
from contextlib import closing
from pathlib import Path

import pytest
from support import NOISY, footer_id, run_fonn, write_config

from fonn import errorlog, paths
from fonn.engine import archiving
from fonn.settings import Settings
from fonn.store import connection, schema
from fonn.store.archive import Archive, RemovedError
from fonn.store.compression import pack
from fonn.store.record import ArchiveError, Record, new_id, to_bytes
from fonn.store.retention import Retention

RELEASED = Path(__file__).parent / "released"


def saved(original="text", settings=None, **about):
    record = Record(**{"id": new_id(), "original": original, "proposed": "short"} | about)
    archiving.save(record, Settings(**settings or {}))
    return record


def archive():
    return Archive(paths.archive_file())


def noise(size, seed):
    return random.Random(seed).randbytes(size).hex()


def test_a_record_comes_back_whole():
    record = saved(agent="pi", session="s", folder="/p", command="make", exit_code=2, adapters=("a", "b"), whole=False)
    assert vars(archive().record(record.id)) == vars(record)


def test_the_version_counts_the_migrations():
    saved()
    with closing(sqlite3.connect(paths.archive_file())) as database:
        assert database.execute("SELECT count(*) FROM _sqlite_migrations").fetchone() == (connection.SCHEMA_VERSION,)


@pytest.mark.posix
def test_files_are_private_whatever_the_umask():
    previous = os.umask(0)
    try:
        saved()
        errorlog.record("test", "trouble")
    finally:
        os.umask(previous)
    modes = [
        stat.S_IMODE(os.stat(path).st_mode) for path in (paths.data_dir(), paths.archive_file(), paths.error_log())
    ]
    assert modes == [0o700, 0o600, 0o600]


def test_an_id_is_never_reused():
    first = saved()
    for _ in ("stored", "forgotten"):
        with pytest.raises(ArchiveError, match="taken"):
            saved("other", id=first.id)
        archive().forget([first.id])


def test_a_write_expires_old_outputs():
    old, recent = saved(created=time.time() - 31 * 86_400), saved(created=time.time() - 29 * 86_400)
    assert [entry.id for entry in archive().entries()] == [recent.id]
    with pytest.raises(RemovedError, match="retention_days"):
        archive().record(old.id)


def test_the_size_cap_removes_the_oldest_and_shrinks_the_file():
    records = [saved(noise(100_000, seed), {"max_archive_mb": 0.5}) for seed in range(10)]
    assert os.path.getsize(paths.archive_file()) <= 500_000
    kept = [entry.id for entry in archive().entries()]
    assert len(kept) >= 3 and kept == [record.id for record in reversed(records)][: len(kept)]
    with pytest.raises(RemovedError, match="max_archive_mb"):
        archive().record(records[0].id)


def test_the_last_output_outlives_a_cap_that_even_an_empty_archive_exceeds():
    write_config("max_archive_mb = 0.001")
    for _ in range(2):
        output_id = footer_id(run_fonn("filter", stdin=NOISY).stdout)
        assert run_fonn("show", output_id).stdout.decode() == NOISY
    assert archive().count() == 1


def test_after_the_clock_is_set_back_the_cap_still_removes_what_was_written_first():
    cap = {"max_archive_mb": 0.5}
    for seed in range(5):
        saved(noise(100_000, seed), cap, created=time.time() + 86_400)
    later = [saved(noise(100_000, seed), cap) for seed in range(3)]
    archive().expire(Retention(30, 0.4), 60)
    assert {entry.id for entry in archive().entries()} == {record.id for record in later}


def test_an_output_above_the_cap_evicts_nothing():
    saved()
    with pytest.raises(ArchiveError, match="larger than"):
        saved(noise(600_000, 1), {"max_archive_mb": 0.5})
    assert archive().count() == 1


@pytest.mark.parametrize("size", [100, 100_000])
def test_forgetting_leaves_no_trace_in_the_file(size):
    secret = saved(noise(size, 1), command="deploy --token hunter2")
    saved(noise(size, 2))
    trace = pack(secret.original)[-40:]
    assert trace in Path(paths.archive_file()).read_bytes()
    archive().forget([secret.id])
    left = b"".join(path.read_bytes() for path in Path(paths.data_dir()).iterdir())
    assert trace not in left and b"hunter2" not in left


def test_entries_page_through_equal_times():
    ids = {saved(created=4e9).id for _ in range(45)}
    assert sorted(entry.id for entry, _ in archive().originals()) == sorted(ids)


def test_the_error_log_is_bounded_and_keeps_the_newest():
    for number in range(400):
        errorlog.record("claude", f"trouble {number}\n" + "x" * 5_000)
    assert os.path.getsize(paths.error_log()) <= errorlog.MAX_BYTES
    assert errorlog.entries()[-1][2].startswith("trouble 399 ")


def install_released(name):
    Path(paths.data_dir()).mkdir(parents=True)
    shutil.copy(RELEASED / name, paths.archive_file())


def assert_first_release_is_whole():
    record = archive().record("k3f9qh2m")
    assert to_bytes(record.original) == b"caf\xc3\xa9 \xff\x00\r\n" + b"the same line\n" * 300
    assert (record.agent, record.command, record.exit_code, record.adapters) == ("claude", "make", 2, ("identical",))
    assert archive().entry("k3f9qh2m").fetches == 1
    with pytest.raises(RemovedError, match="forget"):
        archive().record("b7wd4xnp")


def test_an_archive_of_the_first_release_opens_whole():
    install_released("archive-1.db")
    assert_first_release_is_whole()


def test_a_later_migration_applies_once_and_keeps_the_rows(monkeypatch):
    later = schema.Migrations("fonn")
    later()(schema.m001_outputs)

    @later()
    def m999_note(db):
        db.table("removed").add_column("note", str)

    monkeypatch.setattr(schema, "migrations", later)
    monkeypatch.setattr(connection, "SCHEMA_VERSION", 2)
    install_released("archive-1.db")
    assert_first_release_is_whole()
    with closing(sqlite3.connect(paths.archive_file())) as database:
        assert database.execute("SELECT note FROM removed").fetchall() == [(None,)]
