"""Which files are a run's log. Each command really runs, and the dispatcher gets Claude Code's event for it."""

import json
import os
import re
import subprocess
import time
from pathlib import Path

import pytest
from hosts.claude_support import read_by_model, recorded, result
from support import NOISY, case_text, footer_id, run_fonn, write_config

from fonn import paths, shortcut
from fonn.hosts import dispatcher
from fonn.hosts.logs import following, memory
from fonn.hosts.logs.call import ShellCall

pytestmark = pytest.mark.posix


class Session:
    def __init__(self, folder):
        self.folder = folder
        self.id = "first"

    def run(self, command):
        done = subprocess.run(["bash", "-c", command], cwd=self.folder, capture_output=True, text=True)
        return self.report(command, done.stdout)

    def payload(self, command, output="", **response):
        return result(output, command, **response) | {"cwd": str(self.folder), "session_id": self.id}

    def report(self, command, output="", **response):
        """Whether fonn shortens the output."""
        data = json.dumps(self.payload(command, output, **response)).encode()
        return not shortcut.nothing_to_do("claude", data) and dispatcher.respond("claude", data) is not None


@pytest.fixture
def session(tmp_path):
    (tmp_path / "sub").mkdir()
    for name in ("fixture", "sub/out"):
        (tmp_path / name).write_text(NOISY)
        os.utime(tmp_path / name, (1, 1))
    (tmp_path / "job").write_text(f"#!/bin/sh\ncat {tmp_path}/fixture\n")
    (tmp_path / "job").chmod(0o755)
    return Session(tmp_path)


@pytest.mark.parametrize(
    ("writes", "reads"),
    [
        ("./job > out 2>&1", "cat out"),
        ("./job &>out", "tail -n 150 ./out"),
        ("./job 2>&1 | tee out >/dev/null", "cat out | tail -150"),
        ("./job 2>&1|tee out|tail -1", "sleep 0; echo the log; cat out"),
        ("(cd sub && ../job > 'my out' 2>&1)", "cd sub && cat 'my out'"),
        ("{ ./job; ./job; } &> out", "cat $PWD/out"),
        ("./job > ~/out 2>&1", "cat $HOME/out"),
        ("./job >> server.log", "cat server.log"),
    ],
)
def test_a_plain_view_of_what_a_run_wrote_is_shortened(session, monkeypatch, writes, reads):
    monkeypatch.setenv("PWD", str(session.folder))
    session.run(writes)
    assert session.run(reads)


@pytest.mark.parametrize(
    "reads",
    ["grep a out", "sed -n 1,150p out", "head -150 out", "tail -n +2 out", "cat out fixture", "cd sub && cat out"],
)
def test_any_other_read_stays_exact(session, reads):
    session.run("./job > out 2>&1")
    assert not session.run(reads)


@pytest.mark.parametrize(
    ("writes", "file"),
    [
        ("cat fixture > out", "out"),
        ("./job | grep a > out", "out"),
        ("./job > out 2>&1; cat fixture >> out", "out"),
        ("./job > out 2>&1; sed -i s/up/down/ out", "out"),
        ("./job > out.py", "out.py"),
        ("./job >> fixture", "fixture"),
        ("false && ./job > fixture", "fixture"),
        ("echo './job > fixture'", "fixture"),
    ],
)
def test_a_file_that_holds_anything_else_is_no_log(session, writes, file):
    session.run(writes)
    assert not session.run(f"cat {file}")


@pytest.mark.parametrize(
    ("writes", "is_a_log"),
    [
        ("./job > users.txt", False),
        ("./job > results.out", False),
        ("./job 2>/dev/null | tee out", False),
        ("./job 2>&1 > out", False),
        ("true & ./job > out", False),
        *((f"./job &> a.{ending}", False) for ending in ("golden", "snap", "md", "yaml", "html", "csv", "ini", "map")),
        ("./pytest &> expected_output.txt", False),
        ("./pytest &> test_a.expected", False),
        ("./job &> data.txt", False),
        ("mkdir fixtures; ./job > fixtures/run.log", False),
        ("./npm run generate > out", False),
        ("./job > run.log", True),
        ("./job 2> /dev/null > run.log.1", True),
        ("./job > out & wait", True),
        ("./pytest > out.txt 2>&1", True),
        ("./pytest > out.txt", True),
        ("./npm run dev > out", True),
        ("./npm install > out", True),
        ("./uvicorn app:app > out", True),
    ],
)
def test_a_runs_product_is_no_log(session, writes, is_a_log):
    for program in ("pytest", "npm", "uvicorn"):
        (session.folder / program).symlink_to("job")
    file = re.findall(r"(?:>|tee) (\S+)", writes)[-1]
    session.run(writes)
    assert (session.folder / file).read_text() == NOISY
    assert session.run(f"cat {file}") == is_a_log
    if not is_a_log:
        assert not session.report(f"{writes}; cat {file}", NOISY)


def test_a_file_beside_a_log_stays_exact(session):
    session.run("./job > out 2>&1")
    run = case_text("pytest/long")
    text = read_by_model(session.payload("cat fixture; echo the log; cat out", f"{run}the log\n{run}"))
    assert text.startswith(f"{run}the log\n") and "[fonn: shortened" in text
    assert not session.report("cat fixture; cat out", run * 2)


def test_more_runs_may_be_added_to_a_log(session):
    for command in ("./job > out 2>&1", "echo again >> out", "./job 2>&1 | tee -a out | tail -1"):
        session.run(command)
        assert session.run("cat out")


def test_a_log_is_known_only_in_its_session(session):
    session.run("./job > out 2>&1")
    session.id = "second"
    assert not session.run("cat out")


def test_a_finished_log_that_changes_at_all_is_no_log(session):
    session.run("./job > out 2>&1")
    with open(session.folder / "out", "a") as file:
        file.write("one more line\n")
    assert not session.run("cat out")


@pytest.mark.parametrize("held_before", [None, "an earlier file\n"])
def test_a_jobs_log_may_come_later_and_grow_but_not_be_replaced(session, held_before):
    log = session.folder / "out"
    if held_before:
        log.write_text(held_before + NOISY)
        os.utime(log, (1, 1))
    session.report("sleep 9; ./job > out 2>&1", backgroundTaskId="b1", backgroundOutputPath=str(session.folder / "b1"))
    assert not session.run("cat out")
    for copies in (1, 2):
        log.write_text(NOISY * copies)
        assert session.run("cat out")
    log.write_text(f"another text\n{NOISY * 3}")
    assert not session.run("cat out")


@pytest.mark.parametrize("replaces", ["cp fixture out", "cp sub/out .", "cat fixture >out", "sed -i '$r fixture' out"])
def test_a_jobs_log_that_was_still_empty_is_no_log_once_replaced(session, replaces):
    (session.folder / "out").write_text("\n" * replaces.startswith("sed"))
    session.report("./job > out &")
    session.run(replaces)
    assert len((session.folder / "out").read_text()) >= len(NOISY)
    assert not session.run("cat out")


def test_a_log_keeps_its_runs_rules_and_its_opting_out(session):
    write_config("[[rules]]\ncommand = '^./job secret'\nnever = true\n")
    session.run("./job secret > first 2>&1; true")
    session.run("FONN_MODE=off ./job > second 2>&1")
    session.run("./job > third 2>&1")
    assert [session.run(f"cat {name}") for name in ("first", "second", "third")] == [False, False, True]


def test_explain_replays_a_log(session):
    session.run("./job > out 2>&1")
    text = read_by_model(session.payload("cat out", NOISY))
    explained = json.loads(run_fonn("explain", footer_id(text), "--json").stdout)
    assert (explained["adapters"][-1], explained["note"]) == ("log", "")


def test_the_memory_is_private_bounded_and_can_be_forgotten(session):
    notes = Path(paths.logs_dir())
    for number in range(memory.MOST_NAMES + 5):
        (session.folder / f"out{number}").write_text(NOISY)
        following.note_files_of(ShellCall(f"./job > out{number} 2>&1", session.id, str(session.folder)))
    assert len(list(notes.iterdir())) == memory.MOST_NAMES
    assert all(path.stat().st_mode & 0o077 == 0 for path in (notes, *notes.iterdir()))
    assert not any("waiting" in path.read_text() for path in notes.iterdir())
    for path in notes.iterdir():
        os.utime(path, (time.time() - 8 * 86_400,) * 2)
    session.run("./job > out 2>&1")
    assert len(list(notes.iterdir())) == 1
    run_fonn("forget", "--all", "--yes")
    assert not list(notes.iterdir())


def test_nothing_is_remembered_while_fonn_is_off(session):
    write_config("mode = 'off'\n")
    session.run("./job > out 2>&1")
    assert not Path(paths.logs_dir()).exists()


@pytest.mark.parametrize("damage", ["", "[1]", '{"PATH": 3}', '{"PATH": {"command": 1, "colour": 2}}'])
def test_a_damaged_note_costs_only_its_log(session, damage):
    session.run("./job > out 2>&1")
    Path(paths.log_note(session.id, "out")).write_text(damage.replace("PATH", str(session.folder / "out")))
    assert not session.run("cat out")
    assert session.run("./job 2>&1 | tee out")
    assert session.run("cat out")


@pytest.mark.parametrize(
    ("command", "may_write"),
    [
        ("make >log", True),
        ("make 2>> log", True),
        ("make &> log", True),
        ("make|tee log", True),
        ("cd src\n/bin/cp a b", True),
        ("make | Out-File log", True),
        ("make >>/dev/null 2>$null", False),
        ("make 2>&1 | tail -5", False),
        ("make >/dev/null 2> /dev/null >&2", False),
        ("grep -rn 'a->b => c >= d' steel", False),
    ],
)
def test_only_a_command_that_may_write_a_file_gets_past_the_shortcut(command, may_write):
    assert bool(re.search(shortcut.MAY_WRITE_A_FILE, command, re.IGNORECASE)) == may_write
    assert shortcut.nothing_to_do("claude", json.dumps(result("", command)).encode()) != may_write


def test_only_a_read_of_a_log_gets_past_the_shortcut(session):
    session.run("./job > out 2>&1")
    for name in ("out", "fixture"):
        path = str(session.folder / name)
        payload = recorded("exit0.PostToolUse") | {"session_id": session.id, "tool_name": "Read"}
        payload |= {"tool_input": {"file_path": path}, "tool_response": {"file": {"filePath": path, "content": NOISY}}}
        assert shortcut.nothing_to_do("claude", json.dumps(payload).encode()) == (name == "fixture")
