"""Every fault ends with the original delivered, or with an id that works."""

import json
import os
import re
import signal
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import count
from pathlib import Path

import pytest
from support import FONN, NOISY, footer_id, run_fonn

from fonn import errorlog, hosts, limits, paths
from fonn.adapters.generic import identical
from fonn.engine import archiving
from fonn.engine.filtering import filtered
from fonn.engine.observation import Observation
from fonn.hosts import dispatcher
from fonn.settings import Settings
from fonn.store import connection
from fonn.store.record import Record, new_id
from fonn.system import WINDOWS, deadline, launcher

CLAUDE = hosts.load("claude")
# For each line "N FOLDER", a child dies by `kill -9` just before its Nth SQL statement, with pages half written.
DYING_WRITER = """
import os, random, signal, sqlite3, sys
from fonn.engine import archiving
from fonn.settings import Settings
from fonn.store.record import Record, new_id

connect = sqlite3.connect

def step(statement):
    global left
    left -= 1
    if not left:
        os.kill(os.getpid(), signal.SIGKILL)

def traced(*arguments, **options):
    connection = connect(*arguments, **options)
    connection.execute("PRAGMA cache_size = 1")
    connection.set_trace_callback(step)
    return connection

sqlite3.connect = traced
import fonn.store.schema
print("ready", flush=True)
for line in sys.stdin:
    left, os.environ["FONN_HOME"] = int(line.split()[0]), line.split()[1]
    if not os.fork():
        archiving.save(Record(id=new_id(), original=random.Random(1).randbytes(200_000).hex(), proposed=""), Settings())
        os._exit(0)
    print(os.waitstatus_to_exitcode(os.wait()[1]), flush=True)
"""


def hook(text, prefix="", **options):
    """What the model reads, by way of the installed hook command."""
    payload = json.dumps(CLAUDE.sample(text, "./build", os.environ["HOME"])).encode()
    # Wine runs neither Git Bash nor PowerShell.
    command = launcher.hook_argv("claude") if WINDOWS else ["sh", "-c", prefix + launcher.hook_command("claude")]
    result = subprocess.run(command, input=payload, capture_output=True, timeout=120, **options)
    assert (result.returncode, result.stderr) == (0, b"")
    return CLAUDE.delivered(json.loads(result.stdout)) if result.stdout else text


def recovered(delivered):
    return archiving.find(archiving.opened(), footer_id(delivered)).original


def shortened_here(text=NOISY):
    return filtered(Observation(text), Settings(), "fonn show").text


def test_sixteen_writers_on_a_new_archive_with_readers_and_retention():
    texts = [f"writer {number}\n{NOISY}" for number in range(16)]

    def read_and_expire():
        for _ in range(5):
            archiving.save(Record(id=new_id(), original="old", proposed="", created=1), Settings())
            assert run_fonn("list").returncode == 0

    with ThreadPoolExecutor(18) as pool:
        writers = [pool.submit(hook, text) for text in texts]
        for reader in [pool.submit(read_and_expire) for _ in range(2)]:
            reader.result()
    shortened = {text: writer.result() for text, writer in zip(texts, writers, strict=True) if writer.result() != text}
    assert len(shortened) >= 15
    assert all(recovered(delivered) == text for text, delivered in shortened.items())


def test_a_lock_that_is_never_released():
    earlier = shortened_here()
    with closing(sqlite3.connect(paths.archive_file(), isolation_level=None)) as holder:
        holder.execute("BEGIN EXCLUSIVE")
        with ThreadPoolExecutor() as pool:
            shown = pool.submit(run_fonn, "show", footer_id(earlier))
            assert hook(NOISY) == NOISY
        assert shown.result().stdout.decode() == NOISY
    assert "locked" in errorlog.entries()[-1][2]


@pytest.mark.parametrize("is_new", [True, False], ids=["migration", "write"])
@pytest.mark.posix
def test_a_writer_killed_at_any_statement(is_new, tmp_path, monkeypatch):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", DYING_WRITER], **pipes) as writer:
        assert writer.stdout.readline() == "ready\n"
        for statement in count(1):
            monkeypatch.setenv("FONN_HOME", str(tmp_path / str(statement)))
            earlier = [] if is_new else [shortened_here()]
            print(statement, os.environ["FONN_HOME"], file=writer.stdin, flush=True)
            status = int(writer.stdout.readline())
            assert [recovered(delivered) for delivered in earlier] == [NOISY] * len(earlier)
            assert recovered(shortened_here()) == NOISY
            archiving.opened().check()
            assert connection.damaged_copies(paths.archive_file()) == []
            if status != -signal.SIGKILL:
                break
    assert (status, statement > 8) == (0, True)


@pytest.mark.parametrize("is_new", [True, False])
@pytest.mark.posix
def test_a_full_disk(is_new):
    earlier = [] if is_new else [shortened_here()]
    text = os.urandom(12_000).hex() + "\n" + NOISY[:3_000]
    assert hook(text, "ulimit -f 8; ") == text
    assert [recovered(delivered) for delivered in [*earlier, hook(text)]] == [NOISY] * len(earlier) + [text]


@pytest.mark.parametrize("bad_home", ["/dev/null/home", "relative", ""])
@pytest.mark.posix
def test_an_unusable_home_leaves_nothing_in_the_project(bad_home, tmp_path):
    assert hook(NOISY, cwd=tmp_path, env={"HOME": bad_home or "/dev/null", "XDG_DATA_HOME": bad_home}) == NOISY
    assert list(tmp_path.iterdir()) == []


def test_a_home_that_does_not_exist_yet(monkeypatch, tmp_path):
    monkeypatch.setenv("USERPROFILE" if WINDOWS else "HOME", str(tmp_path / "not" / "yet"))
    assert recovered(hook(NOISY)) == NOISY


@pytest.mark.posix
def test_a_read_only_home_delivers_originals_and_still_shows(home):
    earlier = shortened_here()
    for path in [*home.rglob("*"), home]:
        path.chmod(0o500)
    # Root ignores file modes unless it gives up that power.
    unprivileged = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    filtering = subprocess.run([*unprivileged, FONN, "filter"], input=NOISY, capture_output=True, text=True)
    showing = subprocess.run([*unprivileged, FONN, "show", footer_id(earlier)], capture_output=True, text=True)
    for path in [home, *home.rglob("*")]:
        path.chmod(0o700)
    assert (filtering.returncode, filtering.stdout, showing.stdout, showing.stderr) == (0, NOISY, NOISY, "")


@pytest.mark.parametrize("damage", [lambda data: b"not a database" * 99, lambda data: data[:4_096] + b"\xff" * 40_000])
def test_a_damaged_archive_is_set_aside_and_reported(damage):
    shortened_here()
    path = Path(paths.archive_file())
    damaged = damage(path.read_bytes())
    path.write_bytes(damaged)
    assert b"damaged" in run_fonn("list").stderr
    assert recovered(hook(NOISY)) == NOISY
    (copy,) = connection.damaged_copies(str(path))
    assert Path(copy).read_bytes() == damaged
    assert copy in run_fonn("doctor").stdout.decode()


def test_an_archive_from_a_newer_fonn_is_left_untouched():
    earlier = shortened_here()
    with closing(sqlite3.connect(paths.archive_file())) as database:
        database.execute("PRAGMA user_version = 99")
    before = Path(paths.archive_file()).read_bytes()
    assert hook(NOISY) == NOISY
    for arguments in (["show", footer_id(earlier)], ["forget", "--all", "--yes"]):
        assert b"newer fonn" in run_fonn(*arguments).stderr
    assert Path(paths.archive_file()).read_bytes() == before


def test_a_project_cannot_shadow_fonn_or_the_standard_library(tmp_path):
    (tmp_path / "fonn").mkdir()
    for name in ("json.py", "sqlite3.py", "sitecustomize.py", "fonn/__init__.py"):
        (tmp_path / name).write_text("open('shadowed', 'w'); raise SystemExit(2)")
    delivered = hook(NOISY, cwd=tmp_path, env=os.environ | {"PYTHONPATH": "."})
    assert run_fonn("show", footer_id(delivered), cwd=tmp_path).stdout.decode() == NOISY
    assert not (tmp_path / "shadowed").exists()


def test_an_adapter_that_raises(monkeypatch):
    monkeypatch.setattr(identical, "mark", lambda *arguments: 1 / 0)
    assert shortened_here() == NOISY
    assert "ZeroDivisionError" in errorlog.entries()[-1][2]


def test_past_the_deadline_fonn_steps_aside_and_says_why(monkeypatch):
    monkeypatch.setattr(limits, "DEADLINE_SECONDS", 0.05)
    monkeypatch.setattr(identical, "mark", lambda *arguments: re.fullmatch("(a+)+b", "a" * 60))
    assert shortened_here() == NOISY
    assert deadline.DeadlineError.__name__ in errorlog.entries()[-1][2]


def test_past_the_size_limits_fonn_steps_aside_and_says_why(monkeypatch):
    monkeypatch.setattr(limits, "MAX_INPUT", 5_000)
    monkeypatch.setattr(limits, "MAX_PAYLOAD", 5_000)
    assert shortened_here() == NOISY
    assert dispatcher.respond("claude", b" " * 5_001) is None
    assert [limits.OVER_THE_LIMIT in message for _, _, message in errorlog.entries()] == [True, True]
