"""`fonn run`: the command behaves as it would alone, and only its output is shorter."""

import os
import pty
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest
from support import FONN, NOISY, footer_id, run_fonn, write_config

from fonn import paths
from fonn.engine import archiving
from fonn.store import spool

# These spell out POSIX's signals as they are collected, so conftest.py leaves the whole file out on Windows.
PRINT_NOISE = f"import os, signal, sys, time\nprint({NOISY!r}, end='', flush=True)\n"

# XNU, in bsd/kern/kern_sig.c, drops a SIGCHLD whose action is the default before it looks for a waiting thread.
AS_ON_MACOS = """
import signal, sys
import fonn.system
fonn.system.MACOS = True
vars(signal).pop("sigwaitinfo", None)
sigwait = signal.sigwait

def discarding_sigwait(numbers):
    while (number := sigwait(numbers)) == signal.SIGCHLD and signal.getsignal(number) == signal.SIG_DFL:
        pass
    return number

signal.sigwait = discarding_sigwait
from fonn.__main__ import main
main()
"""
ON_MACOS = [sys.executable, "-P", "-c", AS_ON_MACOS]


def noisy(then=""):
    return [sys.executable, "-c", PRINT_NOISE + then]


def original(output):
    return run_fonn("show", footer_id(output)).stdout.decode()


@contextmanager
def running(argv, fonn=(FONN,), **options):
    """`fonn run` in a session of its own, as agents start commands."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([*fonn, "run", "--", *argv], start_new_session=True, **pipes | options) as process:
        try:
            yield process
        finally:
            process.kill()


@contextmanager
def waiting_command(folder, setup=""):
    """A command that has printed its noise and now waits. A FIFO says so, since its output is being held."""
    os.mkfifo(ready := folder / "ready")
    with running(noisy(f"{setup}\nopen({str(ready)!r}, 'w').close()\ntime.sleep(600)")) as process:
        ready.read_bytes()
        yield process


def assert_nothing_lost(output):
    # A slow machine may have reached the time at which held output is shortened and shown.
    assert (original(output) if b"[fonn: " in output else output.decode()) == NOISY


def block_archive():
    Path(paths.archive_file()).mkdir(parents=True)


@pytest.mark.parametrize("status", [0, 1, 130, 255])
def test_output_is_shortened_and_the_status_kept(status):
    done = run_fonn("run", "--", *noisy(f"sys.exit({status})"))
    assert (done.returncode, done.stderr) == (status, b"")
    assert done.stdout.count(b"waiting for") == 1 and b"end of the run" in done.stdout
    assert original(done.stdout) == NOISY
    assert archiving.opened().record(footer_id(done.stdout)).exit_code == status


def test_a_script_runs_in_a_shell_with_stderr_in_order():
    done = run_fonn("run", "-c", "echo a; echo b >&2 && echo c && exit 4; make")
    assert (done.returncode, done.stdout) == (4, b"a\nb\nc\n")


def test_arguments_stdin_and_stray_bytes_pass_through():
    echo = "import sys; sys.stdout.buffer.write(repr(sys.argv[1:]).encode() + sys.stdin.buffer.raw.readall())"
    done = run_fonn("run", sys.executable, "-c", echo, "--mode", "--", "a b", "$HOME", "-h", stdin=b"\xff\0\r\n")
    assert done.stdout == b"['--mode', '--', 'a b', '$HOME', '-h']\xff\0\r\n"


def test_a_read_arrives_exactly_on_its_own_streams(tmp_path):
    (tmp_path / "log").write_text(NOISY)
    done = run_fonn("run", "--", "cat", "log", "missing", cwd=tmp_path)
    assert (done.returncode, done.stdout.decode()) == (1, NOISY) and b"missing" in done.stderr


@pytest.mark.parametrize(("name", "status", "said"), [("absent", 127, b"not found"), ("plain", 126, b"denied")])
def test_a_command_that_cannot_start_fails_as_in_a_shell(tmp_path, name, status, said):
    (tmp_path / "plain").write_text("exit 0\n")
    done = run_fonn("run", "--", tmp_path / name)
    assert done.returncode == status and said in done.stdout


def test_a_script_without_a_first_line_runs_as_in_a_shell(tmp_path):
    (script := tmp_path / "check").write_text('echo "$1"; exit 3\n')
    script.chmod(0o755)
    done = run_fonn("run", "--", script, "a b")
    assert (done.returncode, done.stdout) == (3, b"a b\n")


@pytest.mark.parametrize("arguments", [(), ("--",), ("--", ""), ("-c", "true", "--", "true")])
def test_it_needs_exactly_one_command(arguments):
    done = run_fonn("run", *arguments)
    assert done.returncode == 2 and b"either a command" in done.stderr


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGTERM, signal.SIGSEGV, signal.SIGINT])
def test_a_command_that_dies_of_a_signal_is_seen_to(number, tmp_path):
    die = f"signal.signal(signal.SIGINT, signal.SIG_DFL); os.kill(os.getpid(), {number})"
    done = run_fonn("run", "--", *noisy(die), cwd=tmp_path)
    assert done.returncode == -number and original(done.stdout) == NOISY


@pytest.mark.parametrize("kill", [os.kill, os.killpg])
@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP, signal.SIGKILL])
def test_killing_it_kills_the_command_and_loses_nothing(tmp_path, kill, number):
    with waiting_command(tmp_path) as process:
        kill(process.pid, number)
        output = process.communicate(timeout=120)[0]
    assert process.returncode == -number
    assert_nothing_lost(output)


@pytest.mark.parametrize("kill", [os.kill, os.killpg])
def test_a_command_may_handle_an_interrupt(tmp_path, kill):
    handler = "signal.signal(signal.SIGINT, lambda *_: (print('tidied up'), time.sleep(0.3), sys.exit(7)))"
    with waiting_command(tmp_path, handler) as process:
        kill(process.pid, signal.SIGINT)
        output = process.communicate(timeout=120)[0]
    assert process.returncode == 7 and output.count(b"tidied up") == 1


@pytest.mark.parametrize(("end", "status"), [("sys.exit(3)", 3), ("os.abort()", 134)])
def test_it_ends_under_the_signal_rules_of_macos(end, status, tmp_path):
    with running(noisy(f"time.sleep(0.5); {end}"), ON_MACOS, cwd=tmp_path) as process:
        output = process.communicate(timeout=60)[0]
    assert process.returncode == status and output.count(b"waiting for") == 1


def test_it_ends_though_whoever_started_it_ignores_sigchld():
    with running(noisy("sys.exit(3)"), preexec_fn=lambda: signal.signal(signal.SIGCHLD, signal.SIG_IGN)) as process:
        assert original(process.communicate(timeout=60)[0]) == NOISY
    assert process.returncode == 3


@pytest.mark.parametrize("fonn", [[FONN], ON_MACOS], ids=["here", "as on macOS"])
def test_on_a_terminal_the_command_reads_it_and_gets_one_interrupt(fonn):
    command = (
        "import signal, sys, time\n"
        "signal.signal(signal.SIGINT, lambda *_: (print('interrupted'), time.sleep(0.3), sys.exit(7)))\n"
        "print('got', input(), flush=True); time.sleep(600)"
    )
    ours, theirs = pty.openpty()
    login = "import os, sys; out = os.dup(1); os.login_tty(0); os.dup2(out, 1); os.execv(sys.argv[1], sys.argv[1:])"
    argv = [sys.executable, "-c", login, *fonn, "run", "--", sys.executable, "-c", command]
    with subprocess.Popen(argv, stdin=theirs, stdout=subprocess.PIPE) as process, open(ours, "wb", 0) as keyboard:
        os.close(theirs)
        keyboard.write(b"yes\n")
        assert process.stdout.readline() == b"got yes\n"
        keyboard.write(b"\x03")
        assert (process.stdout.read(), process.wait()) == (b"interrupted\n", 7)


def test_a_question_is_shown_while_the_command_waits():
    with running([sys.executable, "-c", "print(input('Go on? '))"]) as process:
        assert process.stdout.read(7) == b"Go on? "
        assert process.communicate(b"yes\n", timeout=120)[0] == b"yes\n"


def test_a_long_run_is_shown_shortened_as_it_goes():
    with running(noisy("input(); print('the summary')")) as process:
        so_far = [process.stdout.readline() for _ in range(5)]
        assert so_far[3] == b"end of the run\n" and original(so_far[4]) == NOISY
        assert process.communicate(b"\n", timeout=120)[0] == b"the summary\n"


def test_it_ends_with_the_command_and_a_daemon_can_still_print():
    with running(["sh", "-c", "exec 3<&0; (read line <&3; echo late) & echo early; exit 5; make"]) as process:
        assert process.wait(timeout=120) == 5
        assert process.communicate(b"\n", timeout=120)[0] == b"early\nlate\n"


def test_a_reader_that_leaves_stops_the_command():
    with running(["sh", "-c", "while sleep 0.05; do echo again; done; make"]) as process:
        process.stdout.read(1)
        process.stdout.close()
        assert process.wait(timeout=120) == -signal.SIGPIPE


def test_nested_calls_filter_once():
    done = run_fonn("run", "--", FONN, "run", "--", *noisy())
    assert done.stdout.count(b"[fonn: shortened") == 1 and original(done.stdout) == NOISY
    assert archiving.opened().record(footer_id(done.stdout)).command.startswith(FONN)


@pytest.mark.parametrize("mode", ["off", "observe"])
def test_other_modes_deliver_the_original(mode):
    assert run_fonn("run", "--mode", mode, "--", *noisy()).stdout.decode() == NOISY
    assert os.path.exists(paths.archive_file()) == (mode == "observe")


def test_broken_settings_do_not_stop_the_command():
    write_config("mode = ")
    done = run_fonn("run", "--", *noisy("sys.exit(3)"))
    assert (done.returncode, done.stdout.decode()) == (3, NOISY) and b"config.toml" in done.stderr


def test_with_nowhere_to_save_the_output_passes_through():
    block_archive()
    done = run_fonn("run", "--", *noisy("sys.exit(3)"))
    assert (done.returncode, done.stdout.decode(), done.stderr) == (3, NOISY, b"")


def test_the_spool_serves_until_the_next_hook_moves_it_in():
    block_archive()
    os.mkdir(paths.spool_dir())
    output = run_fonn("run", "--", *noisy("sys.exit(3)"), env={"CODEX_THREAD_ID": "thread"}).stdout
    assert spool.ids(paths.spool_dir()) == [footer_id(output)]
    assert original(output) == NOISY
    os.rmdir(paths.archive_file())
    run_fonn("hook", "codex", stdin='{"hook_event_name": "PostToolUse", "tool_response": ""}')
    assert os.listdir(paths.spool_dir()) == []
    record = archiving.opened().record(footer_id(output))
    assert (record.original, record.exit_code, record.agent, record.session) == (NOISY, 3, "codex", "thread")
