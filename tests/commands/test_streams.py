"""Every command with a stream that is full, closed or unusual, and `filter` and `run` when fonn itself fails."""

import os
import signal
import subprocess
import sys

import pytest
from support import FONN, NOISY, footer_id, run_fonn

from fonn.commands.cli import COMMANDS

PRINT_NOISE = [sys.executable, "-c", f"import sys; sys.stdout.buffer.write({NOISY.encode()!r}); sys.exit(3)"]
PRINTING = [
    "--help", "--version", "filter", "show ID", "list", "list --json", "search waiting", "forget ID", "stats",
    "stats --json", "explain ID", "audit", "mode", "doctor", "install pi --yes", "uninstall pi --yes",
    "completion bash", "hook check pytest", "ui --no-open", "trust --help", "run -- pytest --version",
    "formats", "formats uv",
]  # fmt: skip


def in_shell(script, *arguments, stdin=b""):
    return subprocess.run(["sh", "-c", script, FONN, *arguments], input=stdin, capture_output=True, timeout=120)


def broken(preparation, *arguments):
    """Run fonn after this code has damaged it."""
    program = f"import os, sys\n{preparation}\nfrom fonn.__main__ import main\nmain()"
    argv = [sys.executable, "-P", "-c", program, *arguments]
    return subprocess.run(argv, input=NOISY.encode(), capture_output=True, timeout=120)


def test_every_command_is_tried():
    assert {line.split()[0] for line in PRINTING} >= set(COMMANDS)


@pytest.mark.posix
@pytest.mark.parametrize("line", PRINTING)
def test_a_stdout_that_cannot_be_written_gets_one_clear_line(line):
    reasons = {">&-": "it is closed", "1</dev/null": "it is closed"}
    if os.path.exists("/dev/full"):  # macOS has none.
        reasons = {">&-": "it is closed", ">/dev/full": "No space left on device"}
    if line.startswith("run"):
        # With a closed stream the command takes fonn's place, and speaks for itself.
        del reasons[">&-"]
        line = "run -- sh -c 'echo built; : make'"
    for redirection, reason in reasons.items():
        arguments = line
        if "ID" in line:
            arguments = line.replace("ID", footer_id(run_fonn("filter", stdin=NOISY).stdout))
        done = in_shell(f'"$0" {arguments} {redirection}', stdin=NOISY.encode())
        assert done.returncode == 1
        assert done.stderr.decode().partition(": ")[2] == f"stdout cannot be written: {reason}\n"


@pytest.mark.posix
@pytest.mark.parametrize("redirection", ["2>&-", "2</dev/null"])
def test_a_stderr_that_cannot_be_written_costs_no_output(redirection):
    done = in_shell(f'FONN_LEVEL=loud "$0" filter {redirection}', stdin=NOISY.encode())
    assert (done.returncode, done.stdout.decode()) == (0, NOISY)
    output_id = footer_id(run_fonn("filter", stdin=NOISY).stdout)
    assert in_shell(f'"$0" show {output_id} {redirection}').stdout.decode() == NOISY


@pytest.mark.posix
@pytest.mark.parametrize(
    ("line", "said"),
    [("filter <&-", b""), ("filter 0>/dev/null", b"stdin cannot be read"), ("install pi <&-", b"no answer")],
)
def test_a_stdin_that_cannot_be_read(line, said):
    done = in_shell(f'"$0" {line}')
    assert said in done.stderr and b"Traceback" not in done.stderr


@pytest.mark.posix
def test_a_non_blocking_stdout_gets_every_byte():
    data = os.urandom(1_000_000)
    done = subprocess.run(
        [FONN, "filter"], input=data, capture_output=True, preexec_fn=lambda: os.set_blocking(1, False)
    )
    assert (done.stdout == data, done.stderr) == (True, b"")


def test_a_reader_that_leaves_is_no_error():
    output_id = footer_id(run_fonn("filter", stdin=NOISY * 300).stdout)
    with subprocess.Popen([FONN, "show", output_id], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.readline() == b"start of the run\n"
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


@pytest.mark.parametrize("encoding", ["", "ascii", "cp437", "cp932"])
def test_bytes_and_line_endings_survive_any_code_page(encoding):
    env = {"PYTHONIOENCODING": encoding}
    kept = "✓ café 日本語\r\n".encode() + b"caf\xe9 \x1a after a Ctrl-Z\r\n"
    original = kept + b"waiting for the database\r\n" * 200 + b"lone\n"
    shorter = run_fonn("filter", "--command", "make ✓", stdin=original, env=env).stdout
    assert len(shorter) < 1_000 and all(line in shorter for line in kept.splitlines())
    assert run_fonn("show", footer_id(shorter), env=env).stdout == original
    assert run_fonn("filter", stdin=kept, env=env).stdout == kept
    for report in (["list"], ["search", "café"], ["explain", footer_id(shorter)]):
        done = run_fonn(*report, env=env)
        assert (done.returncode, done.stderr) == (0, b"")


def test_a_pattern_is_not_expanded_as_a_file_name(tmp_path):
    (tmp_path / "ending").touch()
    output_id = footer_id(run_fonn("filter", stdin=NOISY).stdout)
    assert run_fonn("show", output_id, "--grep", "end*", cwd=tmp_path).stdout == b"202:end of the run\n"


DAMAGE = {
    "no click": "sys.modules['click'] = None",
    "no pipeline": "sys.modules['fonn.engine.pipeline'] = None",
    "no zstd": "sys.modules['backports.zstd'] = sys.modules['compression.zstd'] = None",
}
KILLED = "import fonn.engine.filtering as f; f.filtered = lambda *a, **k: os.kill(os.getpid(), 9)"


@pytest.mark.parametrize(
    "damage", [*DAMAGE.values(), pytest.param(KILLED, marks=pytest.mark.posix)], ids=[*DAMAGE, "killed"]
)
def test_a_broken_fonn_still_delivers_the_output(damage):
    filtering = broken(damage, "filter")
    assert (filtering.returncode, filtering.stdout.decode()) == (0, NOISY)
    assert b"fonn: left unchanged: " in filtering.stderr
    running = broken(damage, "run", "--level", "standard", "--", *PRINT_NOISE)
    assert (running.returncode, running.stdout.decode()) == (3, NOISY)


@pytest.mark.posix
@pytest.mark.parametrize("kilobytes", [60_000, 150_000])
@pytest.mark.parametrize("script", ['"$0" run -- sh "$1"', 'sh "$1" | "$0" filter'])
def test_short_of_memory_the_output_is_delivered(script, kilobytes, tmp_path):
    (tmp_path / "build").write_text("seq 1 7700000")
    expected = subprocess.run(["sh", tmp_path / "build"], capture_output=True).stdout
    assert len(expected) > 60_000_000
    done = in_shell(f"ulimit -v {kilobytes}; {script}", tmp_path / "build")
    output = done.stdout
    assert (done.returncode, len(output), output == expected) == (0, len(expected), True)


@pytest.mark.posix
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_filter_prints_what_it_holds_when_it_is_told_to_end(name):
    number = getattr(signal, name)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([FONN, "filter"], preexec_fn=lambda: signal.signal(number, signal.SIG_DFL), **pipes) as fonn:
        # More than a pipe holds, so fonn has read the start by the time that this returns.
        fonn.stdin.write(NOISY.encode() * 200)
        fonn.stdin.flush()
        fonn.send_signal(number)
        output = fonn.stdout.read().decode()
        assert fonn.wait() == -number
    assert output.startswith(NOISY * 100) and (NOISY * 200).startswith(output)
