"""What only Windows does differently. `run.sh` runs these, and the other tests that apply, under Wine."""

import ctypes
import json
import subprocess
import sys
from pathlib import Path

import pytest
from support import FONN, NOISY, footer_id, run_fonn

from fonn import errorlog, hosts, paths
from fonn.system import launcher

pytestmark = pytest.mark.windows
PRINT_NOISE = f"import os, subprocess, sys\nos.write(1, {NOISY.encode()!r})\n"
STUCK_HOOK = """
import re
from fonn import hook_entry, limits
from fonn.adapters.generic import identical
limits.DEADLINE_SECONDS = 3
identical.mark = lambda *arguments: re.fullmatch("(a+)+b", "a" * 60)
hook_entry.run("claude")
"""


def payload(text=NOISY):
    return json.dumps(hosts.load("claude").sample(text, "./build", "C:\\shop"), ensure_ascii=False).encode()


def test_files_are_in_the_local_profile(home, monkeypatch, tmp_path):
    assert Path(paths.archive_file()) == home / "AppData/Local/fonn/archive.db"
    monkeypatch.setenv("LOCALAPPDATA", str(tmp_path))
    assert Path(paths.config_file()) == tmp_path / "fonn/config.toml"


@pytest.mark.parametrize("variables", [{"FONN_HOME": "Q:\\no\\such\\drive"}, {"USERPROFILE": "relative"}])
def test_with_nowhere_to_archive_the_original_is_delivered(variables, tmp_path):
    done = run_fonn("filter", stdin=NOISY, env=variables, cwd=tmp_path)
    assert done.stdout.decode() == NOISY and b"cannot be used" in done.stderr
    assert list(tmp_path.iterdir()) == []


def test_a_reply_is_ascii_so_that_powershell_cannot_recode_it():
    reply = subprocess.run(launcher.hook_argv("claude"), input=payload(f"✓ café\n{NOISY}"), capture_output=True).stdout
    assert reply.isascii() and hosts.load("claude").delivered(json.loads(reply)).startswith("✓ café\n")


def test_a_hook_answers_in_time_from_inside_one_long_match():
    done = subprocess.run([sys.executable, "-P", "-c", STUCK_HOOK], input=payload(), capture_output=True, timeout=120)
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")
    assert "deadline" in errorlog.entries()[-1][2]


@pytest.mark.parametrize("status", [0, 3, 0xC0000005])
def test_run_shortens_and_keeps_the_status(status):
    done = run_fonn("run", "--", sys.executable, "-c", f"{PRINT_NOISE}os._exit({ctypes.c_int32(status).value})")
    assert (done.returncode, done.stderr) == (status, b"")
    assert run_fonn("show", footer_id(done.stdout)).stdout.decode() == NOISY


def test_run_passes_arguments_stdin_and_stray_bytes_through():
    echo = "import sys; sys.stdout.buffer.write(repr(sys.argv[1:]).encode() + sys.stdin.buffer.read())"
    done = run_fonn("run", sys.executable, "-c", echo, "a b", "*", "~", '"', "%PATH%", stdin=b"\xff\0\x1a\r\n")
    assert done.stdout == b"""['a b', '*', '~', '"', '%PATH%']\xff\0\x1a\r\n"""


def test_run_finds_a_batch_file_on_the_path(tmp_path):
    (tmp_path / "npm.cmd").write_bytes(b"@echo ran %1\r\n@exit 4\r\n")
    done = run_fonn("run", "--", "npm", "test", env={"PATH": str(tmp_path)})
    assert (done.returncode, done.stdout) == (4, b"ran test\r\n")


def test_run_gives_a_script_to_cmd():
    done = run_fonn("run", "-c", 'echo "a b"&& exit 4')
    assert (done.returncode, done.stdout) == (4, b'"a b"\r\n')


def test_run_says_that_a_command_is_missing():
    done = run_fonn("run", "--", "absent")
    assert (done.returncode, done.stderr) == (127, b"fonn: absent: command not found\n")


def test_run_shows_a_question_while_the_command_waits():
    argv = [FONN, "run", "--", sys.executable, "-c", "print(input('Go on? '))"]
    with subprocess.Popen(argv, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        assert process.stdout.read(7) == b"Go on? "
        assert process.communicate(b"yes\n", timeout=120)[0] == b"yes\r\n"


def test_run_ends_with_the_command_though_a_daemon_holds_its_output():
    daemon = "subprocess.Popen([sys._base_executable, '-c', 'input()'], stdout=1); sys.exit(5)"
    argv = [FONN, "run", "--", sys._base_executable, "-c", PRINT_NOISE + daemon]
    with subprocess.Popen(argv, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        assert process.wait(timeout=120) == 5
        assert footer_id(process.communicate(b"\n", timeout=120)[0])
