"""A piped run, from a shell that is started as Claude Code starts it, to the hook's reply."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from hosts.claude_support import answer, module_answer, recorded, result
from support import NOISY, case_text, write_config
from watch.piping import SHELLS, add_runners

from fonn import shortcut
from fonn.hosts.claude import folders, watching

pytestmark = pytest.mark.posix

FAILS = "pytest 3 2>&1 | tail -1"
SESSION = recorded("exit0.PostToolUse")["session_id"]


class Session:
    def __init__(self, folder):
        self.folder = folder
        self.tasks = Path(folders.temporary_folder(), "project", "session", "tasks")
        self.tasks.mkdir(parents=True)
        add_runners(folder / "bin", folder)
        start = recorded("startup.SessionStart") | {"session_id": SESSION}
        assert answer(start, CLAUDE_ENV_FILE=str(folder / "environment.sh")) is None

    def run(self, command=FAILS, shell="bash", task="b1", goes_on=False):
        quoted = command.replace("'", "'\"'\"'")
        line = (self.folder / "environment.sh").read_text().strip()
        script = f"{line}\n: && eval '{quoted}' < /dev/null && pwd -P >| cwd"
        path = self.tasks / f"{task}.output"
        with path.open("wb") as output:
            env = os.environ | {"PATH": f"{self.folder / 'bin'}:/usr/bin:/bin"}
            subprocess.call([shell, "-c", script], stdout=output, stderr=output, cwd=self.folder, env=env)
        printed = path.read_text().rstrip()
        if not goes_on:
            path.unlink()
        return result(printed, command)

    def left(self):
        return list(Path(watching.folder()).glob("*"))


@pytest.fixture
def session(tmp_path, monkeypatch):
    monkeypatch.setenv("CLAUDE_CODE_TMPDIR", str(tmp_path / "it's a $folder"))
    return Session(tmp_path)


def stdout_after(payload):
    reply = answer(payload)
    return reply and reply["updatedToolOutput"]["stdout"]


@pytest.mark.parametrize("shell", SHELLS)
def test_the_note_follows_the_pipes_text(session, shell):
    text = stdout_after(session.run(shell=shell))
    assert text.startswith("summary of status 3\n[fonn: pytest exited 3 before the pipe") and not session.left()


def test_a_long_text_stays_exact_in_front_of_a_note_that_tells_failures(session):
    (session.folder / "noisy").write_text(case_text("pytest/xdist") + NOISY)
    payload = session.run(f"pytest file noisy | tail -{len(NOISY.splitlines())}")
    assert stdout_after(payload).startswith(f"{NOISY}[fonn: pytest exited 1")


@pytest.mark.parametrize("pipe", ["tee log", "tail -999"])
def test_in_front_of_any_other_note_it_is_shortened_as_without_watching(session, pipe):
    (session.folder / "noisy").write_text(NOISY + case_text("pytest/xdist"))
    payload = session.run(f"pytest file noisy | {pipe}")
    *text, _, note = stdout_after(payload).splitlines()
    assert note.startswith("[fonn: pytest exited 1") and "since" not in note and len(text) < 200
    # The copy is gone by now.
    assert text == stdout_after(payload).splitlines()[:-1]


def test_runs_that_all_pass_leave_nothing(session):
    assert answer(session.run("pytest 0 | tail -1; pytest 0 | tail -1")) is None and not session.left()


def test_a_note_never_pushes_the_text_past_what_is_shown(session):
    text = stdout_after(session.run("pytest 3 20000 2>&1 | tail -c 29900"))
    assert len(text) <= 30_000 and text.endswith("summary of status 3\n[fonn: pytest exited 3 before the pipe]")


def test_a_failed_call_gets_the_note_too_unless_failures_are_left_alone(session):
    command = f"set -o pipefail; {FAILS}"
    payload = recorded("exit1.PostToolUseFailure", command) | {"error": "Exit code 3\nsummary", "session_id": SESSION}
    session.run(command)
    assert module_answer(payload)["error"].startswith("Exit code 3\nsummary\n[fonn: pytest exited 3")
    session.run(command)
    assert answer(payload)["additionalContext"].startswith("[fonn: pytest exited 3")
    session.run(command)
    assert answer(payload, FONN_TRAP="false") is None and not session.left()


@pytest.mark.parametrize("other", [{"session_id": "another"}, {"tool_input": {"command": "pytest 3 | tail -2"}}])
def test_another_calls_run_is_neither_told_nor_removed(session, other):
    assert answer(session.run() | other) is None and session.left()


def test_a_job_that_goes_on_is_not_taken_for_its_twin(session):
    assert answer(session.run(goes_on=True)) is None and session.left()


def test_of_twins_that_end_at_once_neither_is_told(session):
    session.run(task="b1", goes_on=True)
    payload = session.run(task="b2")
    (session.tasks / "b1.output").unlink()
    assert answer(payload) is None and not session.left()


def test_what_an_interrupted_call_left_is_not_told_for_the_next(session):
    command = "pytest $(cat status) | tail -1"
    for status in "30":
        (session.folder / "status").write_text(status)
        payload = session.run(command, task=f"b{status}")
    assert answer(payload) is None and not session.left()


@pytest.mark.parametrize(
    ("config", "is_watched"),
    [
        ("watch = false", False),
        ("[[rules]]\ncommand = 'pytest'\nnever = true", False),
        ("[[rules]]\ncommand = 'other'\nnever = true", True),
        ("no setting", False),
    ],
)
def test_the_shell_follows_the_settings_at_once(session, config, is_watched):
    write_config(config)
    assert session.run()["tool_response"]["stdout"] == "summary of status 3"
    assert bool(session.left()) == is_watched


def test_the_shortcut_holds_unless_a_piped_run_of_the_session_has_failed(session):
    def is_cut_short(payload):
        # It reads the environment with which Python started.
        check = f"import sys, {shortcut.__name__} as s; sys.exit(s.nothing_to_do('claude', sys.stdin.buffer.read()))"
        return subprocess.run([sys.executable, "-c", check], input=json.dumps(payload).encode()).returncode == 1

    assert is_cut_short(session.run("pytest 0 | tail -1"))
    failed = session.run()
    assert not is_cut_short(failed)
    assert is_cut_short(failed | {"session_id": "another"}) and is_cut_short(result("short", "ls"))


@pytest.mark.parametrize("shell", SHELLS)
def test_python_starts_only_for_what_seems_to_pipe_a_run(session, shell, home):
    (script,) = home.rglob(f"{SESSION}.sh")
    script.write_text(script.read_text().replace(sys.executable, str(session.folder / "python")))
    (session.folder / "python").write_text("#!/bin/sh\n: >started")
    (session.folder / "python").chmod(0o755)
    for command in ("pytest 0", "pytest 0 || true", "echo pytest | tail", "ls | grep test"):
        session.run(command, shell)
        assert not (session.folder / "started").exists(), command
    session.run(shell=shell)
    assert (session.folder / "started").exists()
