"""The spool, which any sandboxed command can write to."""

import os

import pytest

from fonn.store import spool
from fonn.store.archive import Archive
from fonn.store.record import ArchiveError, Record
from fonn.store.retention import Retention
from fonn.system import files

ID = "bcdfghjk"


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "spool").mkdir()
    return tmp_path / "spool"


def moved_in(folder):
    archive = str(folder.parent / "archive.db")
    spool.move_in(str(folder), archive, Retention(30, 500), 60)
    return Archive(archive)


def test_an_original_is_private_and_reaches_the_archive_byte_for_byte(folder):
    spool.save(str(folder), Record(id=ID, original="a\udcff\r\n\0", proposed="b", command="make \udcff", exit_code=2))
    assert not files.others_may_read((folder / ID).stat())
    record = moved_in(folder).record(ID)
    assert (record.original, record.proposed, record.exit_code) == ("a\udcff\r\n\0", "b", 2)
    assert os.listdir(folder) == []


def test_a_spooled_file_cannot_replace_an_archived_original(folder):
    for text in ("first", "second"):
        spool.save(str(folder), Record(id=ID, original=text, proposed=""))
        assert moved_in(folder).record(ID).original == "first"


@pytest.mark.parametrize("link", [pytest.param(os.symlink, marks=pytest.mark.posix), os.link])
def test_a_link_to_another_file_is_not_read(folder, link):
    spool.save(str(folder.parent), Record(id=ID, original="elsewhere", proposed=""))
    link(folder.parent / ID, folder / ID)
    assert spool.load(str(folder), ID) is None


@pytest.mark.parametrize("content", [b"", b"\xff", b"[]\n", b"{}\n", b"[" * 100_000], ids=lambda data: repr(data[:4]))
@pytest.mark.posix
def test_a_file_that_is_no_record_does_not_hold_up_the_others(folder, content):
    (folder / "22222222").write_bytes(content)
    os.mkfifo(folder / "33333333")
    spool.save(str(folder), Record(id=ID, original="kept", proposed=""))
    assert moved_in(folder).record(ID).original == "kept"


def test_old_leftovers_go_and_the_sandboxes_own_files_stay(folder):
    for name in (f"{ID}.part", ".git"):
        (folder / name).touch()
        os.utime(folder / name, (0, 0))
    (folder / "22222222.part").touch()
    moved_in(folder)
    assert sorted(os.listdir(folder)) == [".git", "22222222.part"]


def test_a_missing_folder_is_an_archive_error(tmp_path):
    with pytest.raises(ArchiveError, match="cannot be written"):
        spool.save(str(tmp_path / "missing"), Record(id=ID, original="", proposed=""))
