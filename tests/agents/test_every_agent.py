"""What must hold in Hermes, Gemini CLI, OpenCode, Copilot CLI and pi alike, judged by what the model read."""

import shlex
import sys

import pytest
from agents.chat_rigs import RIGS
from hosts.events import label
from support import NOISY, footer_id

from fonn import hosts

pytestmark = pytest.mark.agent

WAITING = "waiting for the database to come up\n"
FAILURE = 'error: the café\'s total is 41 ≠ 42, <b> & "c" 🙂'
FAILING = f"{NOISY}{FAILURE}\n"
# The failure is in the part that every agent cuts.
OVERSIZED = f"start of the run\n{WAITING * 3000}{FAILURE}\n{WAITING * 3000}end of the run\n"
COLOURED = "".join(f"\x1b[32m{line}\x1b[0m\r\n" for line in OVERSIZED.splitlines())
ROWS = [f"copied part {label(number)} of the set to shelf {number * 7}\n" for number in range(4000)]
UNFOLDABLE = "".join([*ROWS[:2000], FAILURE + "\n", *ROWS[2000:]])
SECRET = "a line from a file that the command never printed"
TESTS = (
    "import pytest\n\n@pytest.mark.parametrize('n', range(100))\ndef test_n(n):\n    assert n != 50, 'it is fifty'\n"
)
BREAKAGES = {
    "crashed": "echo '{\"half a reply'; echo Traceback >&2; exit 2",
    "garbled": "echo not a reply",
    "hung": "exec sleep 3600",
    "removed": None,
}


class Run:
    def __init__(self, rig):
        self.rig = rig
        rig.install()
        rig.write("project/test_numbers.py", TESTS)
        elsewhere = rig.write(f"private/{rig.saves_as.rpartition('/')[2]}", f"{NOISY}{SECRET}\n{NOISY}")
        link = rig.home / rig.saves_as
        link.parent.mkdir(parents=True, exist_ok=True)
        link.symlink_to(elsewhere)
        self.read = rig.run(
            [
                rig.job("passing", NOISY),
                rig.job("failing", FAILING, 3),
                rig.shell("show", lambda read: rig.footer_command(read["failing"])),
                rig.shell("grep", lambda read: rig.footer_command(read["failing"]) + " --grep total"),
                rig.shell("pytest", shlex.join([sys.executable, "-m", "pytest", "-v", "test_numbers.py"])),
                rig.shell("view", "cat passing.txt"),
                rig.job("oversized", OVERSIZED, 3),
                rig.job("coloured", COLOURED, 3),
                rig.job("unfoldable", UNFOLDABLE),
                rig.job("elsewhere", rig.notice(elsewhere, NOISY)),
                rig.job("link", rig.notice(link, NOISY)),
                *(rig.shell(name, lambda _, name=name: self.break_fonn(name)) for name in BREAKAGES),
            ]
        )
        rig.python.symlink_to(sys.executable)

    def break_fonn(self, name):
        self.rig.python.unlink()
        if script := BREAKAGES[name]:
            self.rig.python.write_text(f"#!/bin/sh\n{script}\n")
            self.rig.python.chmod(0o755)
        return f"./failing {name}"

    def text(self, name):
        return self.rig.text(self.read[name])

    def assert_exit_code(self, name, expected):
        assert self.rig.exit_code(self.read[name]) == (None if self.rig.name == "opencode" else expected)

    def archived(self, name):
        return self.rig.fonn("show", footer_id(self.text(name))).decode()


@pytest.fixture(scope="module", params=RIGS, ids=lambda rig: rig.name)
def run(request, tmp_path_factory):
    return Run(request.param(tmp_path_factory.mktemp("home")))


@pytest.mark.parametrize(
    ("name", "output", "exit_code"), [("passing", NOISY, 0), ("failing", FAILING, 3)], ids=["0", "3"]
)
def test_output_is_shortened_and_the_exit_status_reads_as_before(run, name, output, exit_code):
    text = run.text(name)
    assert len(text) < 1_000
    assert set(output.splitlines()) <= {line.removeprefix("Output: ") for line in text.splitlines()}
    assert "[fonn: shortened. Original: " in text
    run.assert_exit_code(name, exit_code)
    assert run.archived(name).rstrip("\n") == output.rstrip("\n")


def test_the_footers_command_gives_the_model_the_original(run):
    assert FAILING.rstrip("\n") in run.text("show")
    assert FAILURE in run.text("grep")
    assert WAITING not in run.text("grep")


def test_a_real_test_run_keeps_its_facts(run):
    text = run.text("pytest")
    for fact in ("test_numbers.py::test_n[50]", "it is fifty", "test_numbers.py:5", "1 failed, 99 passed"):
        assert fact in text
    assert "test_n[25] PASSED" not in text
    run.assert_exit_code("pytest", 1)


def test_a_read_stays_exact(run):
    assert NOISY.rstrip("\n") in run.text("view")


@pytest.mark.parametrize("name", ["oversized", "coloured"])
def test_oversized_output_is_shortened_from_all_that_exists(run, name):
    text = run.text(name)
    assert len(text) < 1_500
    assert "start of the run" in text
    assert "end of the run" in text
    run.assert_exit_code(name, 3)
    if run.rig.name == "hermes":
        assert "OUTPUT TRUNCATED" in text
        assert "The part that the agent kept: " in text
    else:
        assert FAILURE in text
        assert run.archived(name).count(WAITING.strip()) == 6000


def test_what_cannot_be_folded_is_cut_by_importance(run):
    text = run.text("unfoldable")
    run.assert_exit_code("unfoldable", 0)
    if run.rig.name == "hermes":
        assert "[fonn: " not in text
    else:
        assert FAILURE in text
        assert "[fonn: cut to fit" in text
        assert len(text) <= hosts.load(run.rig.name).shows * 1.03


@pytest.mark.parametrize("name", ["elsewhere", "link"])
def test_a_printed_path_makes_fonn_read_no_other_file(run, name):
    assert "start of the run" in run.text(name)
    assert SECRET not in run.text(name)
    assert "[fonn: " not in run.text(name) or SECRET not in run.archived(name)


@pytest.mark.parametrize("name", BREAKAGES)
def test_a_broken_fonn_leaves_the_agent_as_it_was(run, name):
    assert FAILING.rstrip("\n") in run.text(name)
    assert "Traceback" not in run.text(name)
    run.assert_exit_code(name, 3)
