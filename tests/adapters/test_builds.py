"""Installers and builds: the step that failed stays, however far it is from its error."""

from support import dry_run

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
