"""A watched command does what it does without fonn."""

import pytest
from watch.piping import BATTERY, SHELLS, Project

from fonn.shell.piped import plan_watch
from fonn.watch import arming, copies, relay

pytestmark = pytest.mark.posix


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)


@pytest.mark.parametrize("shell", SHELLS)
@pytest.mark.parametrize("command", BATTERY)
def test_the_output_and_the_status_stay(project, command, shell):
    assert plan_watch(command).runs
    assert project.run(command, shell) == project.run(command, shell, armed=False)


@pytest.mark.parametrize("shell", SHELLS)
@pytest.mark.parametrize("before", ["set -u", "set -C", "set -f", "umask 0", "set -o pipefail", "rm() { echo no; }"])
def test_a_shells_options_change_nothing(project, before, shell):
    command = "pytest 0 | tail -1; pytest 3 2>&1 | tail -1; mypy . 2>&1 | tail"
    assert project.run(command, shell, before=before) == project.run(command, shell, armed=False, before=before)
    assert project.left()[0].stat().st_mode & 0o777 == 0o600 and project.copies.stat().st_mode & 0o777 == 0o700
    assert [run.status for run in copies.take(str(project.copies), "call")] == [3] and not project.left()


@pytest.mark.parametrize("shell", SHELLS)
@pytest.mark.parametrize("before", ["set -e", "set -a", "pytest() { echo mine; return 3; }", "alias pytest=pytest"])
def test_where_a_function_could_matter_there_is_none(project, before, shell):
    command = "pytest 3 2>&1 | tail -1"
    assert project.run(command, shell, before=before) == project.run(command, shell, armed=False, before=before)
    assert not project.left()


def test_another_shell_is_left_alone(project):
    assert project.run("pytest 3 2>&1 | tail -1", "sh") == (0, b"summary of status 3\n")


def test_a_run_that_passes_or_is_not_piped_leaves_nothing(project):
    project.run("go vet 3; go test 0 | tail")
    assert not project.left()


def test_behind_a_filter_that_may_hide_the_output_is_never_written(project):
    project.run("pytest 3 2>&1 | grep -v summary")
    assert [b"summary" in path.read_bytes() for path in project.left()] == [False, False]


def test_past_the_cap_only_the_status_is_kept(project):
    with (project.folder / "long").open("wb") as file:
        file.truncate(relay.LONGEST + 1)
    assert project.run("pytest file long 2>&1 | tail -c 1") == (0, b"\0")
    assert sum(path.stat().st_size for path in project.left()) < 100
    assert [(run.status, run.output) for run in copies.take(str(project.copies), "call")] == [(1, None)]


def test_a_copy_leaves_the_disk_room(tmp_path, monkeypatch):
    monkeypatch.setattr(relay, "SPARE_BYTES", 2**62)
    relay.write_copy(str(tmp_path / "call.1"), ["pytest"], bytearray(b"output"), has_ended=True)
    assert b"output" not in (tmp_path / "call.1").read_bytes()


def test_a_copy_that_is_cut_short_gives_only_the_status(project):
    command = "pytest 3 9000 2>&1 | tail -1"
    assert project.run(command, before="ulimit -f 1") == (0, b"summary of status 3\n")
    assert [(run.status, run.output) for run in copies.take(str(project.copies), "call")] == [(3, None)]


@pytest.mark.parametrize("shell", SHELLS)
def test_the_pipe_works_without_python_or_a_folder(project, monkeypatch, shell):
    command = "set -o pipefail; pytest 3 2>&1 | tail -1"
    project.copies.write_text("a file in its place")
    assert project.run(command, shell) == (3, b"summary of status 3\n")
    monkeypatch.setattr("sys.executable", "/gone/python")
    assert project.run(command, shell) == (3, b"summary of status 3\n")


def test_a_long_loop_leaves_a_limited_number_of_copies(project):
    assert project.run("for n in $(seq 23); do pytest 3 2>&1 | tail -1; done")[1].count(b"summary") == 23
    assert len(copies.take(str(project.copies), "call")) == arming.MOST_FAILED_RUNS
