"""The trap's three parts together, around a shell that is started as Claude Code starts it."""

import json
import os
import shlex
import subprocess
from pathlib import Path

import pytest
from hosts.claude_support import MANY_ERRORS, answer, read_by_model, recorded, result, saved_result
from support import NOISY, footer_id, run_fonn, write_config

from fonn.hosts import dispatcher
from fonn.hosts.claude import fallback, trap

pytestmark = pytest.mark.posix

RELEASED_FALLBACK = Path(__file__).with_name("released_fallback.txt").read_text(encoding="utf-8").strip()
OTHER_SHELLS = ("dash", "busybox sh", "ksh", "mksh", "zsh")
FAILS = "sh noisy.sh; exit 3"
MARKER = "[fonn: this command FAILED with exit code 3]"


class Session:
    def __init__(self, folder):
        self.folder = folder
        self.id = result("")["session_id"]
        self.transcript = folder / "session.jsonl"
        self.environment_file = folder / "environment.sh"
        (folder / "noisy.sh").write_text(f"printf '{NOISY}'")
        self.start()

    def start(self):
        payload = recorded("startup.SessionStart") | {"session_id": self.id}
        assert answer(payload, CLAUDE_ENV_FILE=str(self.environment_file)) is None

    def arm(self, command, call="toolu_exit0", agent="", **tool_input):
        payload = recorded("exit1.PreToolUse") | {"tool_use_id": call, "agent_id": agent}
        payload["transcript_path"] = str(self.transcript)
        payload["tool_input"] = {"command": command, **tool_input}
        assert dispatcher.respond("claude", json.dumps(payload).encode()) is None

    def run(self, command, shell=("bash", "-c")):
        quoted = command.replace("'", "'\"'\"'")
        script = f"{self.environment_file.read_text().strip()}\n: && eval '{quoted}' < /dev/null && pwd -P >/dev/null"
        with open(self.folder / "output", "w") as output:
            status = subprocess.call([*shell, script], stdout=output, stderr=output, cwd=self.folder)
        return status, (self.folder / "output").read_text()

    def trapped(self, command=FAILS):
        self.arm(command)
        status, output = self.run(command)
        assert status == 0 and output.endswith(f"\n{MARKER}\n")
        return output

    def end_batch(self, read, call="toolu_exit0", hook=None):
        payload = recorded("exit1.PostToolBatch") | {"session_id": self.id}
        payload["tool_calls"][0] |= {"tool_use_id": call, "tool_response": read}
        data = json.dumps(payload, separators=(",", ":")).encode()
        finished = subprocess.run(hook or fallback.command(), shell=True, input=data, capture_output=True)
        assert (finished.returncode, finished.stderr) == (0, b"")
        return json.loads(finished.stdout)["hookSpecificOutput"]["additionalContext"] if finished.stdout else None


@pytest.fixture
def session(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path / "it's a $home"))
    monkeypatch.setenv("CLAUDE_CODE_TMPDIR", str(tmp_path / "temporary files"))
    return Session(tmp_path)


def armed_files():
    return list(Path(trap.armed_folder()).glob("*"))


def test_a_trapped_failure_is_answered_and_cleared_up(session):
    text = read_by_model(result(session.trapped().strip(), FAILS))
    assert text.startswith("Exit code 3\nstart of the run\n") and MARKER not in text
    assert run_fonn("show", footer_id(text)).stdout.decode() == NOISY
    assert [path.stat().st_mode & 0o777 for path in armed_files()] == [0o600]
    assert session.end_batch(text) is None
    assert not armed_files() and not list(session.folder.glob("temporary files/*/*"))


def test_an_unanswered_failure_is_reported_once_in_its_own_batch(session):
    command = f"{FAILS} # \"é\" \\ %s\n'a'"
    session.trapped(command)
    assert session.end_batch("", call="toolu_other") is None
    report = session.end_batch("start of the run")
    assert report.startswith("Exit code 3: ") and "FAILED" in report and command in report
    assert session.end_batch("start of the run") is None


def test_a_marker_in_the_output_is_not_believed(session):
    assert answer(result(f"{NOISY}\n{MARKER}")) is None
    session.trapped()
    assert answer(result(f"{NOISY}\n{MARKER}") | {"tool_use_id": "toolu_other"}) is None
    assert read_by_model(result(f"{MARKER}\nquoted\n\n{MARKER}\nlate")) == f"Exit code 3\n{MARKER}\nquoted\nlate"


def test_a_call_id_that_is_used_again_starts_afresh(session):
    session.trapped()
    session.arm("make")
    assert not read_by_model(result(NOISY)).startswith("Exit code")


@pytest.mark.parametrize(
    "broken", ["fonn.engine.filtering.filtered", "fonn.engine.pipeline.Reduction", "fonn.hosts.dispatcher._settings"]
)
def test_the_status_survives_any_error(session, monkeypatch, broken):
    payload = result(session.trapped().strip(), FAILS)
    monkeypatch.setattr(broken, None)
    reply = dispatcher.respond("claude", json.dumps(payload).encode())
    assert reply["hookSpecificOutput"]["updatedToolOutput"]["stdout"] == f"Exit code 3\n{NOISY.rstrip()}"


def test_the_status_survives_a_saved_file_that_is_gone(session):
    payload = saved_result(session.folder, session.trapped("seq 20000; sh noisy.sh; exit 3").encode())
    os.unlink(payload["tool_response"]["persistedOutputPath"])
    text = read_by_model(payload)
    assert text.startswith("Exit code 3\n1\n2\n") and "characters truncated" in text


@pytest.mark.parametrize(("setting", "budget"), [("", 10_000), ("20000", 20_000), ("90000", 30_000)])
def test_a_failure_fits_its_budget(session, setting, budget):
    (session.folder / "errors.sh").write_text(f"echo '{MANY_ERRORS}'")
    payload = saved_result(session.folder, session.trapped("sh errors.sh; sh noisy.sh; exit 3").encode())
    text = read_by_model(payload, FONN_FAILURE_BUDGET=setting)
    assert text.startswith("Exit code 3\n") and "end of the run" in text and budget - 5_000 < len(text) <= budget


@pytest.mark.parametrize(
    "config", ["mode = 'observe'", "mode = 'off'", "trap = false", "?", "[[rules]]\ncommand = 'noisy'\nnever = true"]
)
def test_settings_that_arm_nothing(session, config):
    session.arm(FAILS, call="toolu_interrupted")
    write_config(config)
    session.arm(FAILS)
    assert session.run(FAILS) == (3, NOISY)


@pytest.mark.parametrize(
    "command", ["cat big.log", "git diff", "make | grep error", "FONN_MODE=off make", "make; [ a ]"]
)
def test_commands_that_are_not_armed(session, command):
    session.arm("npm test", call="toolu_other")
    session.arm(command)
    assert [path.suffix for path in armed_files()] == [".toolu_other"]


def test_only_the_armed_command_is_trapped(session):
    session.arm(FAILS)
    assert session.run(f"{FAILS}''") == (3, NOISY)
    assert session.run(f"eval '{FAILS}' ") == (3, NOISY)
    assert session.run("trap -p EXIT") == (0, "")


def test_twins_in_two_agents_both_stay_native(session):
    session.arm(FAILS)
    session.arm(FAILS, call="toolu_other", agent="other")
    assert session.run(FAILS) == (3, NOISY)


@pytest.mark.parametrize("tool_input", [{"run_in_background": True}, {"timeout": 1_000}], ids=["background", "late"])
def test_a_command_that_may_be_in_the_background_keeps_its_status(session, tool_input):
    session.arm(FAILS, **tool_input)
    assert session.run(FAILS) == (3, NOISY)


def test_a_background_shell_that_starts_late_is_not_taken_for_the_next_call(session, monkeypatch):
    monkeypatch.setattr(trap, "_STARTING_SECONDS", 3_600)
    session.arm(FAILS, call="toolu_background", run_in_background=True)
    assert answer(recorded("background.PostToolUse", FAILS)) is None
    session.end_batch("running", call="toolu_background")
    session.arm(FAILS)
    assert session.run(FAILS) == (3, NOISY)
    monkeypatch.setattr(trap, "_STARTING_SECONDS", -1)
    session.trapped()


def test_moving_to_the_background_disarms(session):
    session.arm(FAILS, call="toolu_timeout")
    assert answer(recorded("timeout.PostToolUse", FAILS)) is None
    assert session.run(FAILS) == (3, NOISY)


def test_a_status_that_cannot_be_recorded_stays_native(session):
    session.arm(FAILS)
    (folder,) = session.folder.glob("temporary files/*")
    folder.rmdir()
    assert session.run(FAILS) == (3, NOISY)


def test_stale_files_are_removed(session):
    session.trapped()
    leftovers = [*armed_files(), *session.folder.glob("temporary files/*/*")]
    for path in leftovers:
        os.utime(path, (0, 0))
    before = session.environment_file.read_text()
    session.start()
    session.arm("ls", call="toolu_other")
    assert len(leftovers) == 3 and not any(path.exists() for path in leftovers)
    assert session.environment_file.read_text() == before


@pytest.mark.parametrize("shell", ["bash", pytest.param("zsh", marks=pytest.mark.tools)])
@pytest.mark.parametrize(
    ("ending", "is_trapped"),
    [
        ("exit -1", True),
        ("exit 256", False),
        ("exit 257", True),
        ("set -e; readonly mode=ci size=1 inode=1 record=1 seconds=1; exit 3", True),
        ("set -eu; echo $unset_name", True),
        ("set -e; f() { return 4; }; f", True),
        ("exec 9>/dev/null; exit 3", True),
        ("trap 'exit 5' TERM; kill $$; sleep 1", True),
        ("readonly IFS; exit 3", False),
        ("ulimit -f 1; exit 3", False),
        ("exec >&-; exit 3", False),
        ("(sleep 0.1; kill $$) & false; wait", False),
        ("sh -c 'kill $PPID; exit 3'", False),
    ],
)
def test_the_status_is_the_one_that_the_shell_would_have_given(session, shell, ending, is_trapped):
    command = f"sh noisy.sh; {ending}"
    status, output = session.run(command, (shell, "-c"))
    session.arm(command)
    if is_trapped:
        assert session.run(command, (shell, "-c")) == (0, f"{output}{trap.marker(status)}\n")
    else:
        assert session.run(command, (shell, "-c")) == (status, output)
    assert trap.trapped_exit_code(result("")) == (status if is_trapped else None)


@pytest.mark.parametrize(
    "shell", ["sh", "bash --posix", *(pytest.param(shell, marks=pytest.mark.tools) for shell in OTHER_SHELLS)]
)
def test_any_posix_shell_reads_the_trap_harmlessly(session, shell):
    """As under a CLAUDE_CODE_SHELL_PREFIX."""
    (session.folder / "prefix.sh").write_text('set -eu; eval "$1"')
    session.arm(FAILS)
    assert session.run(FAILS, (*shell.split(), "prefix.sh")) == (3, NOISY)
    assert session.run("echo fine", (*shell.split(), "prefix.sh")) == (0, "fine\n")


def test_an_armed_file_serves_one_shell(session):
    command = "[ -e again ] || kill -9 $$; sh noisy.sh; exit 3"
    session.arm(command)
    assert session.run(command) == (-9, "")
    (session.folder / "again").touch()
    assert session.run(command) == (3, NOISY)


@pytest.mark.parametrize(("agent", "file"), [("", "session.jsonl"), ("a1", "session/subagents/agent-a1.jsonl")])
def test_the_file_of_a_call_that_was_refused_is_spent(session, agent, file):
    transcript = session.folder / file
    transcript.parent.mkdir(parents=True, exist_ok=True)
    refusal = '{"type":"tool_result","is_error":true,"tool_use_id":"toolu_exit0"}\n'
    session.arm(FAILS, agent=agent)
    transcript.write_text(refusal)
    assert session.run(FAILS) == (3, NOISY)
    # A later call with the same id is another call.
    session.arm(FAILS, agent=agent)
    assert session.run(FAILS)[0] == 0


def test_the_file_of_another_process_is_not_claimed(session, monkeypatch):
    monkeypatch.setenv("CLAUDE_PID", "100")
    session.arm(FAILS)
    monkeypatch.setenv("CLAUDE_PID", "200")
    assert session.run(FAILS) == (3, NOISY)
    monkeypatch.setenv("CLAUDE_PID", "100")
    assert session.run(FAILS)[0] == 0


@pytest.mark.parametrize(("name", "value"), [("XDG_DATA_HOME", "{}/data"), ("FONN_HOME", "~/x"), ("FONN_HOME", "{}/x")])
def test_the_fallback_finds_its_folder_as_the_agent_sees_it(session, monkeypatch, name, value):
    installed = fallback.command()
    monkeypatch.setenv(name, value.format(session.folder))
    session.environment_file.unlink()
    session.start()
    session.trapped()
    assert FAILS in session.end_batch("", hook=installed)
    assert not armed_files() and not list(session.folder.glob("temporary files/*/*"))


def test_a_session_and_a_fallback_of_the_first_release_keep_working(session, monkeypatch):
    folder, script = (shlex.quote(path) for path in (trap.armed_folder(), trap.SCRIPT))
    session.environment_file.write_text(
        f'__fonn_calls={folder}/"${{CLAUDE_CODE_SESSION_ID:-{session.id}}}." __fonn_shortest=2000'
        f" __fonn_longest=67108764; [ ! -r {script} ] || . {script}\n"
    )
    session.trapped()
    # Resuming adds today's line to it.
    session.start()
    assert session.trapped().count(MARKER) == 1
    monkeypatch.setenv("FONN_HOME", os.path.dirname(trap.armed_folder()))
    assert FAILS in session.end_batch("", hook=RELEASED_FALLBACK)
    assert fallback.is_command(RELEASED_FALLBACK) and not fallback.is_command(f"{RELEASED_FALLBACK}; mine")


def test_an_armed_file_that_the_first_release_left_is_ignored(session):
    session.arm(FAILS)
    (path,) = armed_files()
    _, records, *_, quoted = path.read_text().split("\n")
    path.write_text(f"119\n{records}/fonn-failed.{path.name}.\n\n{FAILS}\n{quoted}")
    assert session.run(FAILS) == (3, NOISY)


def test_a_scripts_call_is_not_armed(session):
    session.arm(FAILS, call="repl_5d1c")
    assert not armed_files()


def test_a_trapped_failure_of_an_unusual_kind_is_restated_unshortened(session):
    output = session.trapped().strip()
    assert read_by_model(result(output, FAILS, stdoutHoldsOutputEnd=True)) == f"Exit code 3\n{NOISY.rstrip()}"
