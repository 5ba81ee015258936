"""What is forgotten or has expired is in no file of fonn's."""

import os
import time
from pathlib import Path

import pytest
from hosts.events import event, model_reads, recorded, reply_to
from support import NOISY, footer_id, run_fonn

from fonn import errorlog, paths
from fonn.store import connection

SECRET = "made-up-secret-4711"
LONG_AGO = time.time() - 31 * 86_400


def files_with_the_secret(home):
    return sorted(path for path in home.rglob("*") if path.is_file() and SECRET.encode() in path.read_bytes())


def archive_one():
    return footer_id(run_fonn("filter", "--command", f"./job {SECRET}", stdin=NOISY).stdout)


def damage_the_archive():
    path = Path(paths.archive_file())
    path.write_bytes(b"x" * 100 + path.read_bytes()[100:])


@pytest.fixture
def leftovers(home):
    archive_one()
    damage_the_archive()
    run_fonn("filter", stdin=NOISY)
    (copy,) = connection.damaged_copies(paths.archive_file())
    Path(f"{copy}-journal").write_text(SECRET)
    running = recorded("copilot", "still_running")
    running["toolArgs"]["command"] = f"./job {SECRET}"
    reply_to("copilot", running)
    errorlog.record("pi", ValueError(SECRET))
    handed_over = home / ".gemini/tmp/project/fonn/output-bcdfghjk.txt"
    for path in (handed_over, Path(paths.spool_dir(), "bcdfghjk.part")):
        path.parent.mkdir(parents=True)
        path.write_text(SECRET)
    found = files_with_the_secret(home)
    assert len(found) == 6
    return found


def test_forget_all_asks_and_leaves_nothing(home, leftovers):
    assert b"1 output and 1 damaged archive" in run_fonn("forget", "--all", stdin="n\n").stdout
    assert files_with_the_secret(home) == leftovers
    assert run_fonn("forget", "--all", stdin="y\n").returncode == 0
    assert files_with_the_secret(home) == []


@pytest.mark.parametrize("arguments", [["list"], ["hook", "pi"]])
def test_retention_leaves_nothing(home, leftovers, arguments):
    def use_fonn():
        return run_fonn(*arguments) if arguments == ["list"] else reply_to("pi", event("pi", NOISY))

    use_fonn()
    assert files_with_the_secret(home) == leftovers
    for path in leftovers:
        os.utime(path, (LONG_AGO, LONG_AGO))
    Path(paths.error_log()).write_text(f"{LONG_AGO:.0f}\tpi\t{SECRET}\n")
    errorlog.record("pi", "a later error")
    use_fonn()
    assert files_with_the_secret(home) == []
    assert [message for _, _, message in errorlog.entries()] == ["a later error"]


def test_forget_all_removes_an_archive_that_is_damaged_and_not_yet_set_aside(home):
    archive_one()
    damage_the_archive()
    assert b"1 damaged archive" in run_fonn("forget", "--all", "--yes").stdout
    assert files_with_the_secret(home) == []


@pytest.mark.posix
def test_forgetting_an_output_removes_the_text_that_was_handed_to_gemini(home):
    first, second = (model_reads("gemini", event("gemini", f"{NOISY}{line}\n")) for line in (SECRET, "other"))
    run_fonn("forget", footer_id(first))
    assert [path.read_text() for path in home.glob(".gemini/tmp/*/fonn/*")] == [second]


@pytest.mark.parametrize(
    ("flags", "typed", "is_kept"),
    [([], "y\ny\n", False), ([], "y\n\n", True), ([], "y\n", True), (["-y"], "y\n", True)],
)
def test_uninstall_all_removes_the_archive_only_if_told_to(home, flags, typed, is_kept):
    run_fonn("install", "pi", "--yes")
    output_id = archive_one()
    result = run_fonn("uninstall", "--all", *flags, stdin=typed)
    assert (result.returncode, b"fonn forget --all" in result.stdout) == (0, is_kept)
    assert os.path.exists(paths.archive_file()) == is_kept
    assert (run_fonn("show", output_id).stdout.decode() == NOISY) == is_kept


def test_uninstall_all_leaves_no_command_beside_an_empty_archive(home):
    running = recorded("copilot", "still_running")
    running["toolArgs"]["command"] = f"./job {SECRET}"
    reply_to("copilot", running)
    assert files_with_the_secret(home)
    assert run_fonn("uninstall", "--all", "--yes").returncode == 0
    assert files_with_the_secret(home) == []
