"""`reads = "compact"`, on what the real grep, find and git print."""

import random
import re
import subprocess

import pytest
from support import all_cases

from fonn.engine.compact import compact
from fonn.shell.intent import read_intent

FILES = {
    "src/oven.py": "import os\n\nHEAT = 180\n\n\ndef bake(heat):\n    return heat\n\n\n\n\nlast_heat = 0\n",
    "src/2024-01-05-notes.md": "see src/oven.py:3: the heat\nbefore\nheat-7-up\n",
    "src/deep/my tray.txt": "heat one\r\nheat two\r\n",
    "src/deep/hob.py": "heat = 1\nheat = 2\n",
    "Makefile": "heat:\n\techo heat\n",
}


def output_of(command, folder):
    done = subprocess.run(["bash", "-c", command], cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    return done.stdout.decode()


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode())


def commit(folder, message):
    identity = ["-c", "user.name=dev", "-c", "user.email=dev@example.com"]
    subprocess.run(["git", "add", "-A"], cwd=folder, check=True)
    subprocess.run(["git", *identity, "commit", "-q", "--allow-empty", "-m", message], cwd=folder, check=True)


@pytest.fixture
def shop(tmp_path):
    folder = tmp_path / "shop"
    write(folder, FILES | {"uv.lock": "".join(f'name = "package-{number}"\n' for number in range(40))})
    subprocess.run(["git", "init", "-q"], cwd=folder, check=True)
    commit(folder, "Start the shop\n\nIt bakes.\n\n    An indented line\ncommit 1234567")
    return folder


def read_as(command, text):
    compacted = compact(read_intent(command), text)
    return compacted.body() if compacted else text


@pytest.mark.parametrize("flags", ["-n", "-n -C1", "-n -A2", "-ni -B1"])
def test_hits_are_grouped_as_git_grep_and_ripgrep_group_them(shop, flags):
    command = f"git grep {flags} heat"
    grouped = read_as(command, output_of(command, shop))
    assert grouped == output_of(f"git grep --heading --break {flags} heat", shop)


@pytest.mark.parametrize(
    "command",
    [
        "grep -r heat src/deep/hob.py src/oven.py",
        "grep -rn heat src gone",
        "grep -rn heat . --include=*.py | grep -v return | head -20",
        "find . -name '*.py' | xargs grep -n heat",
        "grep -n heat src/*.*; echo ---; grep -rn HEAT src",
    ],
)
def test_other_searches_are_grouped(shop, command):
    assert re.search(r"^(\./)?src/oven\.py\n(6:)?def bake", read_as(command, output_of(command, shop)), re.MULTILINE)


@pytest.mark.parametrize(
    "command",
    [
        "cat build.log",
        "sed -n 1,99p build.log",
        "grep error build.log",
        "grep -r error build.log",
        "grep -iC 5 error build.log",
        "rg -trust error build.log",
        "rg error build.log",
        "grep -rh error logs",
        "make | grep error",
        "git show HEAD:build.log",
        "grep -rn error src; cat build.log",
        "grep -rn error src | cut -c1-80",
    ],
)
def test_a_file_that_looks_like_a_search_stays_exact(command):
    assert compact(read_intent(command), "src/a.c:1: error one\nsrc/a.c:2: error two\n") is None


def test_a_form_that_would_lose_something_is_not_used():
    # Without numbers, the hit on an empty line would read as the end of its file.
    assert compact(read_intent("grep -r '' src"), "src/a.py:one\nsrc/a.py:\nsrc/a.py:two\nsrc/a.py:three\n") is None
    assert compact(read_intent("find src"), "src/a\nsrc/b\n  c\n") is None


@pytest.mark.parametrize("command", ["git ls-files", "git grep -l ''", "find Makefile src uv.lock -type f | sort"])
def test_paths_are_grouped_by_folder(shop, command):
    assert "\nsrc/deep/\n  hob.py\n  my tray.txt\nsrc/oven.py\n" in read_as(command, output_of(command, shop))


@pytest.mark.parametrize("command", ["git log", "git log --stat", "git log -p -- src", "git log --format=fuller"])
def test_a_log_loses_only_spaces_and_blank_lines(shop, command):
    write(shop, {"src/oven.py": "HEAT = 220\n"})
    commit(shop, "Turn it up")
    text = output_of(command, shop)
    compacted = read_as(command, text)
    assert compacted.split() == text.split()
    assert "\n Start the shop\n \n It bakes.\n \n     An indented line\n commit 1234567\n" in compacted
    assert "\n\ncommit" not in compacted


def test_a_commits_patch_still_applies(shop):
    write(shop, {"src/oven.py": FILES["src/oven.py"].replace("180", "220")})
    commit(shop, "Turn it up")
    compacted = read_as("git log -p -1", output_of("git log -p -1", shop))
    assert "\n Turn it up\n" in compacted
    subprocess.run(["git", "apply", "-R"], cwd=shop, input=f"{compacted}[fonn: a footer]\n".encode(), check=True)
    assert (shop / "src/oven.py").read_text() == FILES["src/oven.py"]


def test_a_lock_files_hunks_fold_unless_the_command_names_it(shop):
    write(shop, {"uv.lock": 'name = "other"\n', "Makefile": "all:\n", "src/oven.py": "HEAT = 220\n"})
    text = output_of("git diff", shop)
    before, _, hunks = text.partition("+++ b/uv.lock\n")
    first = before.count("\n") + 2
    marker = f"[fonn: hunks of uv.lock (+1 -40), lines {first}-{first + hunks.count(chr(10)) - 1}]"
    assert read_as("git status -s; git diff", text) == f"{before}+++ b/uv.lock\n{marker}\n"
    assert read_as("git diff -- src ./uv.lock", text) == text
    assert read_as("cat change.patch", text) == text


@pytest.mark.parametrize("case", all_cases()[::4], ids=str)
def test_any_text_can_be_the_hits(case):
    """Each hit is found again under its file, by a reader that knows only ripgrep's layout."""
    chance = random.Random(str(case))
    rows = case.text.split("\n")[:60]
    paths = sorted(chance.choice(["a.py", "src/b-1-c.js", "my docs/d.md"]) for _ in rows)
    hits = [(path, f"{number}:{row}") for number, (path, row) in enumerate(zip(paths, rows, strict=True), 1)]
    grouped = read_as("rg -n x", "".join(f"{path}:{row}\n" for path, row in hits))
    blocks = [block.split("\n") for block in grouped.removesuffix("\n").split("\n\n")]
    assert [(block[0], row) for block in blocks for row in block[1:]] == hits
