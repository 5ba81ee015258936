"""Reads that the agent would cut anyway, on what the real git, diff and grep print."""

import re
import subprocess

import pytest
from engine.test_compact import commit, output_of, write
from support import case_text

from fonn.engine.observation import Observation
from fonn.engine.pipeline import decide
from fonn.settings import Settings

CUT = re.compile(r"\[fonn: cut lines? (\d+)(?:-(\d+))?")


def rows(word, count):
    return "".join(f"{word}_{number} = {number * 7}\n" for number in range(count))


def delivered(command, text, budget=6_000, **known):
    known = {"native_size": min(len(text), 2_000), "budget": budget} | known
    shown = decide(Observation(text, command=command, **known), Settings()).text
    assert shown == text or len(shown) <= (budget or len(text))
    return shown


def assert_exact_but_for_cuts(text, shown):
    lines, position = text.split("\n")[:-1], 0
    for line in shown.split("\n")[:-2]:
        if cut := CUT.match(line):
            assert int(cut[1]) == position + 1
            position = int(cut[2] or cut[1])
        elif line.startswith("[fonn: "):
            assert position == 0
            assert len(line) <= 400
        else:
            assert line == lines[position]
            position += 1
    assert position == len(lines)
    assert shown.split("\n")[-2].startswith("[fonn: cut to fit")


@pytest.fixture
def shop(tmp_path):
    """A change to a lock file, to a long file in many places, and to small files."""
    menu = rows("dish", 3_000)
    files = {"Cargo.lock": rows("old", 900), "menu.py": menu, "my oven.py": "HEAT = 180\n", "gone.py": "x = 1\n"}
    write(tmp_path, files | {"tray.py": rows("tray", 30)})
    subprocess.run(["git", "init", "-q"], cwd=tmp_path, check=True)
    commit(tmp_path, "Start the shop")
    changed = {"Cargo.lock": rows("new", 800), "menu.py": menu.replace("00 =", "00 +="), "my oven.py": "HEAT = 220\r\n"}
    write(tmp_path, changed | {"logo.png": "\0\1"})
    output_of("git rm -q gone.py; git mv tray.py zinc.py; git add -A", tmp_path)
    return tmp_path


@pytest.mark.parametrize("command", ["git diff HEAD", "git diff HEAD | cat", "git status -s && git diff --cached"])
def test_a_diff_names_every_file_with_its_size_and_lines(shop, command):
    text = output_of(command, shop)
    shown = delivered(command, text)
    assert_exact_but_for_cuts(text, shown)
    listed = re.findall(r"(?:diff: | \| )([^|(]+) \(([^)]*)\) lines (\d+)-(\d+)", shown)
    assert {name: about for name, about, _, _ in listed} == {
        "Cargo.lock": "+800 -900",
        "gone.py": "deleted, +0 -1",
        "logo.png": "new, binary",
        "menu.py": "+29 -29",
        "my oven.py": "+1 -1",
        "zinc.py": "renamed from tray.py",
    }
    for name, _, first, last in listed:
        part = "".join(f"{line}\n" for line in text.split("\n")[int(first) - 1 : int(last)])
        assert part.startswith("diff --git")
        assert part == output_of(f"git diff HEAD -- '{name}' {'tray.py' * (name == 'zinc.py')}", shop)
    assert "+HEAT = 220\r\n" in shown
    assert "old_" not in shown


def test_the_hunks_that_are_shown_still_apply(shop):
    shown = delivered("git diff HEAD", output_of("git diff HEAD", shop), budget=3_000)
    assert 0 < shown.count("00 +=") < 29
    patch = re.sub(r"(?m)^\[fonn: .*\n", "", shown)
    subprocess.run(["git", "apply", "-R", "--check", "--exclude=logo.png"], cwd=shop, input=patch.encode(), check=True)


def test_a_lock_file_that_the_command_names_is_shown(shop):
    command = "git diff HEAD -- Cargo.lock menu.py"
    assert "lock file" not in delivered(command, output_of(command, shop))


@pytest.mark.parametrize("command", ["git log -p", "git show", "git show --color"])
def test_a_commits_files_are_named_with_it(shop, command):
    commit(shop, "Turn it up")
    text = output_of(command, shop)
    shown = delivered(command, text)
    assert_exact_but_for_cuts(text, shown)
    assert f"{output_of('git rev-parse HEAD', shop)[:7]} menu.py (+29 -29)" in shown
    assert "    Turn it up\n" in shown


def test_a_plain_diff_of_two_folders(tmp_path):
    write(tmp_path, {f"{side}/m{number}.py": rows(side, 50) for side in ("old", "new") for number in range(20)})
    text = output_of("diff -ru old new", tmp_path)
    shown = delivered("diff -ru old new", text)
    assert_exact_but_for_cuts(text, shown)
    assert all(f"new/m{number}.py (+50 -50)" in shown for number in range(20))


@pytest.mark.parametrize("flags", ["-rn", "-r", "-rn -C1", "-rn --color=always"])
def test_a_search_names_every_file_with_its_count(tmp_path, flags):
    write(tmp_path, {f"src/m{count}.py": "heat = 1\ncold = 0\n" * count for count in range(1, 60)})
    command = f"grep {flags} heat src"
    text = output_of(command, tmp_path)
    shown = delivered(command, text)
    assert_exact_but_for_cuts(text, shown)
    assert all(f" src/m{count}.py ({count})" in shown for count in range(1, 60))


def test_files_whose_names_do_not_fit_are_counted_by_folder():
    text = "".join(f"src/p{folder}/m{file}.py:1:heat\n" for folder in range(5) for file in range(2_000))
    shown = delivered("rg -n heat", text)
    assert_exact_but_for_cuts(text, shown)
    assert all(f"src/p{folder}/ (2000 files, 2000)" in shown for folder in range(5))


def test_a_read_that_the_agent_shows_whole_stays_exact_under_a_lower_budget(shop):
    text = output_of("git diff HEAD", shop)
    assert delivered("git diff HEAD", text, native_size=len(text.strip())) == text
    assert delivered("git diff HEAD", text, budget=None) == text


def test_under_a_ceiling_only_lock_files_are_cut(shop):
    text = output_of("git diff HEAD", shop)
    assert delivered("git diff HEAD", text, budget=None, ceiling=3_000) == text
    assert delivered("git diff HEAD", text, budget=None, ceiling=9_000).count("00 +=") == 29


def server_log():
    routine = "".join(f"served order {number} to table {number % 9}\n" for number in range(2_000))
    return f"{routine}{case_text('python_traceback/log')}{routine}closing for the night\n"


@pytest.mark.parametrize("command", ["cat server.log", "tail -n 9000 logs/latest", "cd app && cat nohup.out"])
def test_a_log_tells_its_errors_and_its_end(command):
    shown = delivered(command, server_log(), budget=9_000)
    assert len(shown) <= 9_000
    assert set(re.findall(r"(?m)^\w+Error: .*", server_log())) <= set(shown.split("\n"))
    assert "Error: " in shown
    assert "\nclosing for the night\n[fonn: " in shown


@pytest.mark.parametrize(
    "command",
    [
        "cat notes.md",
        "cat server.log notes.md",
        "sed -n 1,9000p server.log",
        "head -9000 server.log",
        "tail -n +2 server.log",
        "cat -n server.log",
        "grep e server.log",
        "cat server.log | grep e",
        "cat server.log | head -9000",
    ],
)
def test_other_reads_are_left_to_the_agent(command):
    assert delivered(command, server_log()) == server_log()


def test_data_is_no_log_whatever_its_name():
    table = "".join(f"{number},oven,{number * 7}\n" for number in range(4_000))
    assert delivered("cat results.out", table) == table


def test_what_fonn_show_prints_is_never_cut(shop):
    text = output_of("git diff HEAD", shop)
    assert delivered("fonn show k3f9qh2m", text) == text


@pytest.mark.parametrize("name", ["results.out", "output.txt", "logs/README.md", "fixtures/run.log"])
def test_a_name_that_data_may_have_makes_no_log(name):
    text = "".join(f"step {number} energy {number * 7919 % 1000 / 7:.6f}\n" for number in range(3_000))
    assert delivered(f"cat {name}", text) == text


@pytest.mark.parametrize("agent_shows", [2_000, 5_000])
def test_a_log_shows_as_much_of_its_end_as_the_agent_would_show(agent_shows):
    text = "".join(f"10:00:{row % 60:02} INFO GET /orders/{row * 7919 % 9999} 200 {row % 89}ms\n" for row in range(900))
    assert text[-agent_shows:] in delivered("cat app.log", text, native_size=agent_shows)
    assert len(delivered("./serve", text, native_size=agent_shows)) < 2_000


@pytest.mark.parametrize("pattern", ["needle", "-i -e NEEDLE", "-E 'thread|need+le'", "'n.e.l'"])
def test_a_search_quotes_a_match_that_is_too_long_to_show(tmp_path, pattern):
    padding = "var a=1;" * 4_000
    write(tmp_path, {f"{name}.js": f"{padding}var needle={name};{padding}\n" for name in "ab"} | {"c.js": "needle\n"})
    command = f"grep -n {pattern} a.js b.js c.js"
    shown = delivered(command, output_of(command, tmp_path))
    assert "\nc.js:1:needle\n" in shown
    for line, name in enumerate("ab", 1):
        assert f"[fonn: part of line {line}: {name}.js:1:var a=1;" in shown
        assert f"var needle={name};" in shown or "." in pattern


@pytest.mark.parametrize(
    "command", ["git diff HEAD && pytest -v", "git diff HEAD; pytest -v; true", "pytest; git diff"]
)
@pytest.mark.parametrize("budget", [4_000, 10_000])
def test_a_diff_beside_a_run_gives_its_index_and_the_failures(shop, command, budget):
    diff, run = output_of("git diff HEAD", shop), case_text("pytest/long")
    shown = delivered(command, run + diff if command.startswith("pytest") else diff + run, budget)
    assert "menu.py (+29 -29)" in shown
    assert "+HEAT = 220\r\n" in shown
    assert run.splitlines()[-1].strip("= ") in shown
    messages = re.findall(r"(?m)^E +(\w+Error: .*)", run)
    assert messages
    assert all(message in shown for message in messages)
