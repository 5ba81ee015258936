"""Installers and builds: what stays among the steps, however far it is from the error that it explains."""

import pytest
from support import dry_run

NAMES = ("till", "scale", "ledger", "basket", "shelf", "label", "receipt", "coupon")
COMMANDS = [f"gcc -Wall -O2 -Iinclude -c -o part{number}.o part{number}.c" for number in range(12)]


def test_make_keeps_the_command_of_a_failed_target():
    error = "part5.c:1:1: error: unknown type name 'cents'\nmake: *** [Makefile:4: part5.o] Error 1\n"
    for text in (error + "\n".join(COMMANDS) + "\n", "\n".join(COMMANDS) + "\n" + error):
        delivered = dry_run(text, "make -j12", exit_code=2).text
        assert COMMANDS[5] in delivered
        assert COMMANDS[3] not in delivered


def test_make_does_not_fold_the_start_of_a_command_that_goes_on():
    link = "gcc -Wall -O2 -o till \\\n\tpart0.o part1.o\n"
    assert link in dry_run("\n".join([*COMMANDS, link, *COMMANDS, ""]), "make").text


def test_pip_keeps_the_version_whose_build_failed():
    steps = "".join(f"  Installing build dependencies: {state}\n" for state in ("started", *["still running..."] * 14))
    text = f"Collecting ledger\n  Using cached ledger-1.2.0.tar.gz (15 kB)\n{steps}"
    ending = "  Installing build dependencies: finished with status '{}'\n"
    assert "ledger-1.2.0" in dry_run(text + ending.format("error"), "pip install ledger").text
    assert "ledger-1.2.0" not in dry_run(text + ending.format("done"), "pip install ledger").text


def test_cmake_keeps_the_step_of_a_failed_target():
    steps = [f"[ {10 + number}%] Building C object CMakeFiles/till.dir/part{number}.c.o" for number in range(12)]
    error = "make[2]: *** [CMakeFiles/till.dir/build.make:76: CMakeFiles/till.dir/part5.c.o] Error 1\n"
    delivered = dry_run("\n".join([*steps, error]), "cmake --build build -j12", exit_code=2).text
    assert steps[5] in delivered
    assert steps[3] not in delivered


def test_make_keeps_the_folder_of_a_failed_command_whose_error_came_apart():
    error = "part5.c:1:1: error: unknown type name 'cents'\nmake[1]: *** [Makefile:4: part5.o] Error 1\n"
    entering = "make[1]: Entering directory '/srv/till/lib'"
    steps = "\n".join([*COMMANDS[6:], entering, *COMMANDS[:6], entering.replace("Entering", "Leaving"), ""])
    assert entering in dry_run(error + steps, "make", exit_code=2).text
    assert entering not in dry_run(steps, "make").text


@pytest.mark.parametrize("archive", ["ledger-1.2.0.zip", "ledger-1.2.0.tar.bz2"])
@pytest.mark.parametrize("failure", ["ERROR: Exception:", "  Running setup.py install for ledger ... error"])
def test_pip_keeps_any_source_archive_however_its_build_failed(archive, failure):
    steps = "  Installing build dependencies: still running...\n" * 14
    delivered = dry_run(
        f"{failure}\nCollecting ledger\n  Using cached {archive} (15 kB)\n{steps}", "pip install ."
    ).text
    assert archive in delivered
    assert "pip steps" in delivered


def test_pip_keeps_the_version_that_a_requirements_file_left_open():
    row = "Requirement already satisfied: {} in /srv/venv/lib/python3.12/site-packages (from {}) (1.2.0)\n"
    listed = "-r requirements.txt (line 1)"
    rows = [("till", listed), ("scale==1.2.0", listed), ("ledger>=1", listed), ("cents", f"till->{listed}")]
    text = "".join(row.format(*one) for one in rows) + "Successfully installed tins-1.0\n"
    delivered = dry_run(text, "pip install -r requirements.txt").text
    assert [name for name, _ in rows if f": {name} in" in delivered] == ["till", "ledger>=1"]


def test_apt_keeps_the_recommended_packages_that_it_leaves_out():
    additional = "The following additional packages will be installed:\n  libtill1 libcents2 till-common till-data\n"
    recommended = "Recommended packages:\n  till-printer\n"
    lists = (
        f"Hit:1 http://registry.example stable InRelease\n{additional}Suggested packages:\n  till-doc\n{recommended}"
    )
    delivered = dry_run(f"{lists}The following NEW packages will be installed:\n  till\n", "apt-get install till").text
    assert recommended in delivered
    assert "till-doc" not in delivered
    assert additional in dry_run(lists, "apt-get install till | head").text


@pytest.mark.parametrize(
    "command",
    [
        "make -Bn",
        "make --dry",
        "MAKEFLAGS=-n make",
        "make V=2",
        "make VERBOSE=ON",
        "ninja -v",
        "ninja -t commands",
        "cmake --build build -v",
    ],
)
def test_commands_that_were_asked_for_stay(command):
    text = "".join(f"gcc -Wall -O2 -DWITH_{name.upper()} -c -o {name}.o {name}.c\n" for name in NAMES)
    assert text not in dry_run(text, "make").text
    assert text in dry_run(text, command).text


@pytest.mark.parametrize(
    ("row", "plain", "asking"),
    [
        ("[1/9] Building C object CMakeFiles/till.dir/{}.c.o", "ninja", "ninja -n"),
        ("       Fresh {} v1.0.0", "./build.sh", "cargo build -vv"),
        ("npm http fetch GET 200 https://registry.example/{} 12ms", "./setup.sh", "npm ci --loglevel http"),
    ],
)
def test_steps_that_were_asked_for_stay(row, plain, asking):
    text = "".join(row.format(name) + "\n" for name in NAMES)
    assert text not in dry_run(text, plain).text
    assert text in dry_run(text, asking).text


def test_a_budget_keeps_makes_verdict():
    verdict = "make: *** [Makefile:4: till] Error 1\n"
    chatter = "".join(f"copying the {one} beside the {other}\n" for one in NAMES for other in NAMES)
    assert verdict in dry_run(chatter + verdict + chatter.upper(), "make; ./report.sh", budget=800).text
