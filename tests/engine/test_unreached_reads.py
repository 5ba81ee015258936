"""A run that failed before `&& ls` is a run like any other, but only where the read surely never started."""

import shutil
import subprocess

import pytest
from support import dry_run

from fonn.system import WINDOWS

ERROR = "Orchard.swift:41:9: error: value of type 'Tree' has no member 'ripen'\n"
STEPS = [
    f"Compiling part {number * 37 % 101} of the orchard's {word}\n" for number in range(99) for word in ("map", "log")
]
BUILD = "".join([*STEPS[:100], ERROR, *STEPS[100:], "** BUILD FAILED **\n"])


def delivered(command, text=BUILD, exit_code=65, **known):
    return dry_run(text, command, exit_code=exit_code, budget=2000, **known).text


@pytest.mark.parametrize(
    "command",
    [
        "make && ls build",
        "cd app && make 2>&1 && echo built && ls -l build | head -5 && cat build/notes.txt",
        "make && git diff HEAD",
        "make -f - <<EOF && ls\nall:\n\tswiftc Orchard.swift\nEOF",
    ],
)
def test_the_run_is_cut(command):
    text = delivered(command)
    assert len(text) <= 2000
    assert ERROR in text


@pytest.mark.parametrize(
    ("command", "exit_code"),
    [
        ("make && cat old.txt", 0),
        ("make && cat old.txt", None),
        ("make && cat old.txt", 143),
        ("make; cat old.txt", 1),
        ("make || cat old.txt", 1),
        ("make && cat old.txt && make test", 2),
        ("make && cat old.txt && grep ripe old.txt", 1),
        ("make && cat old.txt gone.txt 2>/dev/null", 1),
        ("make && diff old.txt new.txt", 1),
        ("make && git diff --exit-code", 1),
        ("make && git diff ../old.txt new.txt", 1),
        ("cat old.txt && make && ls", 2),
        ("cd app && cat old.txt", 1),
    ],
)
def test_what_may_have_been_read_stays(command, exit_code):
    assert delivered(command, exit_code=exit_code) == BUILD


def test_a_complaint_may_be_in_the_part_that_the_agent_threw_away():
    assert delivered("make && cat old.txt gone.txt", exit_code=1, whole=False) == BUILD


@pytest.mark.skipif(WINDOWS or not shutil.which("bash"), reason="needs bash")
@pytest.mark.parametrize("read", ["cat old.txt gone.txt", "tail -n 900 old.txt gone.txt", "cat old.txt && ls gone.txt"])
def test_a_read_that_failed_by_itself_stays(tmp_path, read):
    (tmp_path / "old.txt").write_text(BUILD)
    done = subprocess.run(["bash", "-c", f"exec 2>&1; {read}"], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode
    assert delivered(f"make && {read}", done.stdout, done.returncode) == done.stdout
