"""The copy of a failure's output, from a shell that is started as Claude Code starts it, to the hook's reply."""

import os
import subprocess
import time
from pathlib import Path

import pytest
from hosts.claude_support import MANY_ERRORS, answer, module_answer, recorded
from support import NOISY, footer_id, run_fonn

from fonn.engine import archiving
from fonn.hosts.claude import folders

pytestmark = pytest.mark.posix

OTHER_SHELLS = ("dash", "busybox sh", "ksh", "mksh", "zsh")
FAILS = "sh print.sh; exit 3"
LONG = (NOISY * 9 + "the very end\n").encode()


class Session:
    def __init__(self, folder):
        self.folder = folder
        self.environment_file = folder / "environment.sh"
        self.output = Path(folders.temporary_folder(), "project", "session", "tasks", "b1.output")
        self.output.parent.mkdir(parents=True)
        (folder / "print.sh").write_text("cat printed")
        assert answer(recorded("startup.SessionStart"), CLAUDE_ENV_FILE=str(self.environment_file)) is None

    def run(self, printed=LONG, command=FAILS, shell=("bash", "-c")):
        (self.folder / "printed").write_bytes(printed)
        quoted = command.replace("'", "'\"'\"'")
        script = f"{self.environment_file.read_text().strip()}\n: && eval '{quoted}' < /dev/null && pwd -P >/dev/null"
        with self.output.open("wb") as output:
            status = subprocess.call([*shell, script], stdout=output, stderr=output, cwd=self.folder)
        return status, self.output.read_bytes()

    def copies(self):
        return list(Path(folders.temporary_folder()).glob("fonn-*"))


@pytest.fixture
def session(tmp_path, monkeypatch):
    monkeypatch.setenv("CLAUDE_CODE_TMPDIR", str(tmp_path / "it's a $folder"))
    return Session(tmp_path)


def failure(printed=LONG, command=FAILS, before="Exit code 3\n", after="", window=30_000):
    """The payload, cut as Claude Code cuts it: first in bytes, and then in JavaScript's characters."""
    error = before + printed[:window].decode(errors="replace").rstrip() + after
    units = error.encode("utf-16-le")
    if len(units) > 20_000:
        head, tail = (part.decode("utf-16-le", "surrogatepass") for part in (units[:10_000], units[-10_000:]))
        error = f"{head}\n\n... [{len(units) // 2 - 10_000} characters truncated] ...\n\n{tail}"
    return recorded("exit1.PostToolUseFailure", command) | {"error": error}


def original(text):
    return run_fonn("show", footer_id(text)).stdout


@pytest.mark.parametrize(
    "printed",
    [
        LONG,
        NOISY.encode() * 2,
        b"\n\n  indented\n" + LONG + b"\n\n",
        ("x" + "😀 and 😀\n" * 9_000).encode(),
        ("😀😀😀😀😀 so\n" * 9_000).encode(),
        ("日本語の警告です。ご注意ください\n" * 3_000).encode(),
        b"bad \xff bytes \xe2\x82\n" + LONG,
        b"quoted\n\n... [12 characters truncated] ...\n\n" + LONG,
    ],
    ids=[
        "long",
        "cut in the middle",
        "blank edges",
        "emoji",
        "halved emoji",
        "cut silently",
        "invalid",
        "quotes a cut",
    ],
)
def test_the_whole_output_is_archived_and_its_copy_removed(session, printed):
    assert session.run(printed) == (3, printed)
    assert [path.stat().st_mode & 0o777 for path in session.copies()] == [0o600]
    text = module_answer(failure(printed))["error"]
    assert text.startswith("Exit code 3\n") and original(text) == printed
    assert not session.copies()


@pytest.mark.parametrize("printed", [NOISY.encode(), LONG], ids=["whole", "cut"])
@pytest.mark.parametrize("after", ["", "\nwatch out: a note that starts as the output's lines do"])
def test_the_agents_notes_stay_around_the_text_and_out_of_the_archive(session, printed, after):
    session.run(printed)
    before = "Exit code 3\nA note of the agent.\n"
    window = LONG.index(b"\n", 29_000)
    text = module_answer(failure(printed, before=before, after=after, window=window))["error"]
    assert text.startswith(f"{before}start of the run\n") and text.endswith(f"--grep RE]{after}")
    assert original(text) == printed


def test_settings_hooks_add_the_end_only_to_a_failure_that_was_cut(session):
    printed = f"{MANY_ERRORS}the very end\n".encode()
    session.run(printed)
    added = answer(failure(printed))["additionalContext"]
    assert len(added) <= 2_000 and "\nthe very end\n" in added and original(added) == printed
    assert archiving.find(archiving.opened(), footer_id(added)).native_size == 0
    session.run(NOISY.encode())
    assert answer(failure(NOISY.encode())) is None and not session.copies()


@pytest.mark.parametrize(
    "other",
    [
        failure(b"another " + LONG[6:]),
        failure(LONG[:26_000] + b"another middle\n" + LONG),
        failure(command="make"),
        failure(before="Exit code 4\n"),
    ],
    ids=["start", "middle", "command", "status"],
)
def test_another_calls_copy_is_neither_used_nor_removed(session, other):
    session.run()
    assert module_answer(other) is None and len(session.copies()) == 1


def test_copies_that_differ_only_in_what_was_cut_serve_neither_call(session):
    session.run(LONG + b"one\n")
    session.run(LONG + b"other\n")
    assert [module_answer(failure()) for _ in range(2)] == [None, None]


def test_a_copy_from_before_the_call_is_not_used_and_an_old_one_is_removed(session):
    session.run()
    for age, left in ((30, 1), (600, 0)):
        os.utime(session.copies()[0], (time.time() - age,) * 2)
        assert module_answer(failure() | {"duration_ms": 100}) is None and len(session.copies()) == left


@pytest.mark.parametrize("link", [Path.symlink_to, Path.hardlink_to])
def test_a_link_in_a_copys_place_is_not_followed(session, link):
    session.run()
    (copy,) = session.copies()
    link(copy, copy.rename(session.folder / "elsewhere"))
    assert module_answer(failure()) is None


@pytest.mark.parametrize("setting", [{"FONN_MODE": "off"}, {"FONN_MODE": "observe"}, {"FONN_TRAP": "false"}])
def test_a_copy_is_removed_where_it_is_not_wanted(session, setting):
    session.run()
    assert module_answer(failure(), **setting) is None and not session.copies()
    assert (b"print.sh" in run_fonn("list").stdout) == ("observe" in setting.values())


@pytest.mark.parametrize(
    "command",
    [
        "sh print.sh",
        "echo short; exit 3",
        "exec >log; sh print.sh; exit 3",
        "(sh print.sh; exit 3); true",
        "head -c 67108865 /dev/zero; exit 3",
        "sh print.sh; ulimit -f 1; exit 3",
    ],
)
def test_what_is_not_copied(session, command):
    session.run(command=command)
    assert not session.copies()


def test_forgetting_everything_removes_the_copies(session):
    session.run()
    assert run_fonn("forget", "--all", "--yes").returncode == 0 and not session.copies()


@pytest.mark.parametrize(
    "shell", ["sh", "bash --posix", *(pytest.param(shell, marks=pytest.mark.tools) for shell in OTHER_SHELLS)]
)
def test_any_posix_shell_reads_the_script_harmlessly(session, shell):
    """As under a CLAUDE_CODE_SHELL_PREFIX."""
    (session.folder / "prefix.sh").write_text('set -eu; eval "$1"')
    assert session.run(shell=(*shell.split(), "prefix.sh")) == (3, LONG)
    assert session.run(command="echo fine", shell=(*shell.split(), "prefix.sh")) == (0, b"fine\n")
