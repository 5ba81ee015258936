"""What the note after a pipe says, and what is archived."""

import os
import re
from pathlib import Path

import pytest
from support import case_text, run_fonn
from watch.piping import HIDDEN_RUNS, SHELLS, START_UP, TWO_RUNS, Project

from fonn.engine import archiving
from fonn.engine.observation import Observation
from fonn.settings import Rule, Settings
from fonn.watch import copies, notes

pytestmark = pytest.mark.posix

FAILING = "pytest file run.txt 2>&1"
RUN = case_text("pytest/xdist")


@pytest.fixture
def project(tmp_path):
    project = Project(tmp_path)
    (project.folder / "run.txt").write_text(RUN)
    return project


def records(note):
    return [archiving.find(archiving.opened(), found) for found in re.findall(r" show (\w{8}), optionally", note)]


def is_archive_empty():
    return b"pytest" not in run_fonn("list").stdout


@pytest.mark.parametrize("shell", SHELLS)
def test_a_failed_run_is_told_and_archived(project, shell):
    command = f"cd . && {FAILING} | tail -1"
    note = project.note(command, shell)
    assert note.startswith("[fonn: pytest exited 1 before the pipe. ") and len(note) <= 2_000
    assert re.search(r"(?m)^E +(.*)", RUN)[1] in note
    (record,) = records(note)
    assert (record.original, record.proposed, record.command, record.exit_code) == (RUN, f"{note}\n", command, 1)
    assert (record.adapters[0], record.native_size) == ("note", 0) and not project.left()


def test_it_is_one_line_if_nothing_is_missing(project):
    note = project.note(f"{FAILING} | tail -999")
    assert "exited 1" in note and "\n" not in note and records(note)[0].original == RUN


def test_a_run_that_passed_has_none(project):
    assert project.note("pytest file run.txt 0 | tail -1") == "" and is_archive_empty()


@pytest.mark.parametrize("hiding", ["grep -v KEY | tail -1", "sed s/KEY//", "cut -c1-3"])
def test_behind_a_filter_that_may_hide_there_is_only_the_status(project, hiding):
    assert project.note(f"{FAILING} | {hiding}") == "[fonn: pytest exited 1 before the pipe]" and is_archive_empty()


@pytest.mark.parametrize("shell", SHELLS)
@pytest.mark.parametrize("command", HIDDEN_RUNS)
def test_a_run_that_the_command_does_not_show_is_never_copied(project, command, shell):
    (project.folder / "start").write_text(START_UP)
    before = ". ./start" + ("; shopt -s expand_aliases" if shell == "bash" else "")
    assert project.run(command, shell, before=before) == project.run(command, shell, armed=False, before=before)
    assert not any(b"summary" in path.read_bytes() for path in project.left())
    assert project.note(command, shell, before=before) == "" and is_archive_empty()


@pytest.mark.parametrize("shell", SHELLS)
def test_an_alias_that_only_adds_options_is_no_doubt(project, shell):
    assert "exited 3" in project.note("pytest 3 | grep 1", shell, before="alias grep='grep --color=auto' x='a | b'")


@pytest.mark.parametrize("shell", SHELLS)
def test_a_function_with_a_filters_name_may_hide_something(project, shell):
    before = 'tail() { command tail "$@" | sed s/summary/hidden/; }'
    assert project.note("pytest 3 2>&1 | tail -1", shell, before=before) == "" and is_archive_empty()


def test_a_copy_with_other_words_than_the_commands_is_dropped(project):
    project.run(f"{FAILING} | tail -1")
    call = Observation("", command="pytest file other.txt 2>&1 | tail -1", folder=str(project.folder))
    assert notes.note_for(copies.take(str(project.copies), "call"), call, Settings()) == "" and is_archive_empty()


@pytest.mark.parametrize("shell", SHELLS)
@pytest.mark.parametrize(
    ("command", "names"),
    [
        (TWO_RUNS, ["pytest (piped run 1 of 2)"]),
        ("pytest 0 | tail; go vet 2 | tail; pytest 3 | sed 1d", ["go vet", "pytest (piped run 2 of 2, with 3)"]),
        ("for n in 3; do pytest $n | tail; done", ["pytest"]),
        ("for n in 0 0; do pytest $n | tail; done", []),
        (
            "for d in . sub; do (cd $d && pytest 3 | tail); done",
            ["pytest (piped run 1 of 2, in project)", "pytest (piped run 2 of 2, in sub)"],
        ),
        (
            "for w in *.txt $(echo KEY | tr K Q); do pytest 3 1 $w | tail; done",
            ["pytest (piped run 1 of 2, with run.txt)", "pytest (piped run 2 of 2)"],
        ),
    ],
)
def test_the_note_says_which_run_failed(project, command, names, shell):
    assert re.findall(r"(?m)^\[fonn: (.*) exited", project.note(command, shell)) == names and not project.left()


def test_a_loops_runs_are_not_compared_with_each_other(project):
    other = "a.py:1: error: Name 'x' is not defined  [name-defined]\nFound 1 error in 1 file (checked 1 source file)\n"
    (project.folder / "sub" / "run.txt").write_text(other)
    assert "since" not in project.note(f"for d in . sub; do (cd $d && {FAILING} | tail -1); done")
    project.note(f"cd sub && {FAILING} | tail -1")
    (project.folder / "sub" / "run.txt").write_text(RUN)
    assert "new since" in project.note(f"cd sub && {FAILING} | tail -1")


def test_several_runs_share_the_room(project):
    note = project.note("go vet file run.txt 2 | tail -1; pytest 0 | tail; go test file run.txt | tail -1")
    assert re.findall(r"(?m)^\[fonn: (.*) before the pipe", note) == ["go vet exited 2", "go test exited 1"]
    assert len(note) <= 2_000 and [record.exit_code for record in records(note)] == [2, 1]


def test_many_runs_stay_within_the_limit(project):
    note = project.note(f"for n in $(seq 20); do {FAILING} | tail -1; done")
    assert note.count(") exited 1") == 20 and len(note) <= 2_000


def test_a_run_that_head_ended_gets_no_verdict(project):
    note = project.note("pytest endless | head -1")
    assert "its result is not known" in note and "exited" not in note and is_archive_empty()


def test_a_run_that_ends_after_its_filter_may_have_failed_for_that(project):
    (project.folder / "test.sh").write_text("cat run.txt; until [ -e left ]; do sleep 0.05; done; sleep 0.5; exit 2")
    note = project.note("sh test.sh | head -1 | tee left")
    assert "exited 2 after the filter had closed the pipe, which may be the cause" in note
    assert "What it had printed by then" in note and not records(note)[0].whole


def test_observe_mode_records_and_adds_nothing(project):
    assert project.note(f"{FAILING} | tail -1", mode="observe") == "" and not is_archive_empty()


@pytest.mark.parametrize(
    "why", [{"mode": "off"}, {"watch": False}, {"stand_back": "a redactor"}, {"rules": (Rule("pytest", never=True),)}]
)
def test_what_turns_notes_off(project, why):
    assert project.note(f"{FAILING} | tail -1", **why) == "" and is_archive_empty() and not project.left()


@pytest.mark.parametrize("printed", [b"\0\1\2\3" * 900, b"[fonn: of another run]\nfailed\n", b""])
def test_what_is_no_plain_output_gives_only_the_status(project, printed):
    (project.folder / "run.txt").write_bytes(printed)
    assert project.note(f"{FAILING} | tail -c 1") == "[fonn: pytest exited 1 before the pipe]"


def test_without_an_archive_there_is_only_the_status(project, monkeypatch):
    monkeypatch.setenv("FONN_HOME", os.devnull)
    assert project.note(f"{FAILING} | tail -1") == "[fonn: pytest exited 1 before the pipe]"


@pytest.mark.parametrize("link", [Path.symlink_to, Path.hardlink_to])
def test_a_link_in_a_copys_place_is_not_followed(project, link):
    project.run(f"{FAILING} | tail -1")
    copy = project.left()[0]
    link(copy, copy.rename(project.folder / "elsewhere"))
    assert copies.take(str(project.copies), "call") == [] and not project.left()


def test_copies_that_nobody_takes_are_removed_once_stale(project):
    project.run(f"{FAILING} | tail -1")
    copies.remove_older(str(project.copies))
    assert copies.calls(str(project.copies)) == ["call"]
    for path in project.left():
        os.utime(path, (1, 1))
    copies.remove_older(str(project.copies))
    assert not project.left()
