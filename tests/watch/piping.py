"""A project with stub runners, and its commands in a shell that is armed or not."""

import os
import subprocess

import pytest

from fonn.engine.observation import Observation
from fonn.settings import Settings
from fonn.watch import arming, copies, notes

SHELLS = ("bash", pytest.param("zsh", marks=pytest.mark.tools))

# `pytest STATUS [LINES]`
RUNNER = """#!/bin/sh
[ "$1" != test ] && [ "$1" != vet ] || shift
case $1 in
    file) cat "$2"; exit "${3:-1}";;
    variable) set -- "${FAIL-0}";;
    stdin) cat; exit 1;;
    endless) exec yes;;
    quiet) echo one; echo two; echo three; exec tail -f /dev/null;;
    signal) echo before; ulimit -c 0; kill "-$2" $$;;
    arguments) printf '<%s>\\n' "$@" "${A-}"; exit 1;;
    environment) env | grep -v '^_=' | sort; ls /dev/fd/; grep '^Sig[IB]' /proc/self/status; exit 1;;
    bytes) printf 'a\\0b\\377\\r\\nno end'; exit 1;;
    orphan) { sleep 0.3; echo late; } & exit 1;;
esac
echo "first, on stderr" >&2
seq "${2:-5}"
echo "summary of status $1"
exit "$1"
"""

BATTERY = (
    "pytest 3 2>&1 | tail -2",
    "pytest 0 2>&1 | tail -2",
    "pytest 3 | tail -2",
    "pytest 3 2>/dev/null | tail",
    "pytest 3 2>&1 | cat",
    "pytest 3 2>&1 | tail -1; echo $?",
    'pytest 3 2>&1 | tail -1; echo "${PIPESTATUS[@]-}" "${pipestatus[@]-}"',
    "pytest 3 2>&1 | tail -1 && echo went on",
    "pytest 3 2>&1 | grep nothing || echo none",
    "set -o pipefail; pytest 3 2>&1 | tail -1 && echo not reached",
    "! pytest 3 2>&1 | tail -1; echo $?",
    "if pytest 3 2>&1 | grep summary; then echo found; fi",
    "cd sub && ./test.sh 4 2>&1 | tail -1; basename $PWD",
    "(cd sub && pytest 4 2>&1 | tail -1); ls -d sub",
    "go vet 2 2>&1 | tail -1; go test 0 2>&1 | tail -1; pytest 5 2>&1 | tail -1",
    "go vet 0 && go test 3 2>&1 | tail -1",
    "go vet 2 && go test 3 2>&1 | tail -1",
    "for n in 0 1 2; do pytest $n 2>&1 | tail -1; done",
    "A='b c' pytest arguments '' 'x y' '*' \"it's\" -- -n | tail; echo \"<${A-}>\"",
    "env A=1 pytest arguments | tail",
    "pytest environment 2>&1 | grep -E '^([0-9]+$|Sig|SHLVL|__fonn|BASH_FUNC)'",
    "pytest stdin <<'END' | tail\nfrom the input\nEND",
    "pytest bytes | cat",
    "pytest orphan | tail",
    "pytest 3 200000 2>&1 | tail -2",
    "pytest 3 2>&1 | tee log | tail -1; wc -l <log",
    "pytest 3 2>&1 | grep -v summary | tail -2",
    "set -o pipefail; pytest endless | head -2; echo $?",
    "set -o pipefail; pytest endless | grep -m1 y; echo $?",
    "set -o pipefail; pytest quiet | head -2; echo $?",
    'pytest signal KILL 2>&1 | tail; echo "${PIPESTATUS[@]-}" "${pipestatus[@]-}"',
    'pytest signal SEGV 2>&1 | tail; echo "${PIPESTATUS[@]-}" "${pipestatus[@]-}"',
    'pytest signal TERM 2>&1 | tail; echo "${PIPESTATUS[@]-}" "${pipestatus[@]-}"',
    "set -o pipefail; pytest signal INT 2>&1 | tail; echo $?",
    "set -o pipefail; mypy . 2>&1 | tail; echo $?",
    "true\ntrue\nmypy . | tail",
    "./missing/test.sh 2>&1 | tail",
    "set -o pipefail; ./check.sh 2>&1 | tail; echo $?",
    "PATH=/nowhere; sub/test.sh 3 2>&1 | /usr/bin/tail -1",
    "IFS=1; pytest 13 2>&1 | tail -1; sh -c 'command -v pytest' | wc -l",
)

# Each has a failing run that the command does not show, behind a filter that hides. The run that it shows passes.
START_UP = """
other_words() { pytest 3 2>&1 | sed s/summary/hidden/; }
same_words() { FAIL=3 pytest variable 2>&1 | sed s/summary/hidden/; }
alias inner='FAIL=3 pytest variable 2>&1 | sed s/summary/hidden/' outer=inner
"""
HIDDEN_RUNS = tuple(
    f"{hidden}; pytest variable 2>&1 | tail -1"
    for hidden in (
        "other_words",
        "same_words",
        "inner",
        "outer",
        "(cd . && FAIL=3 pytest variable > >(grep -v summary >/dev/null) 2>&1)",
        "x=${y:-$(FAIL=3 pytest variable 2>&1)}",
        "x=$(($(FAIL=3 pytest variable 2>&1 | wc -l) + 1))",
    )
)
TWO_RUNS = "FAIL=3 pytest variable 2>&1 | tail -1; pytest variable 2>&1 | tail -1"


def add_runners(programs, project):
    (project / "sub").mkdir(parents=True, exist_ok=True)
    programs.mkdir(exist_ok=True)
    for path in (programs / "pytest", programs / "go", project / "sub" / "test.sh"):
        path.write_text(RUNNER)
        path.chmod(0o755)
    (project / "check.sh").write_text("It may not be run.")


class Project:
    def __init__(self, folder):
        self.folder = folder / "project"
        self.copies = folder / "it's a $folder"
        self.env = os.environ | {"PATH": f"{folder / 'bin'}:/usr/bin:/bin"}
        add_runners(folder / "bin", self.folder)

    def run(self, command, shell="bash", armed=True, before=":"):
        """The status and the output."""
        watch = arming.plan(command, str(self.folder), Settings())
        script = arming.script(watch, str(self.copies), "call") if armed else ":"
        argv = [shell, "-c", f'{before}; {script or ":"}; eval "$1"', shell, command]
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        # Agents give their shells a file or a socket, and no pipe.
        with (self.folder / "printed").open("w+b") as pipes["stdout"]:
            status = subprocess.call(argv, cwd=self.folder, env=self.env, timeout=60, start_new_session=True, **pipes)
        return status, (self.folder / "printed").read_bytes()

    def note(self, command, shell="bash", stand_back="", before=":", **settings):
        seen = self.run(command, shell, before=before)[1].decode(errors="replace")
        call = Observation(seen, command=command, agent="claude", folder=str(self.folder), stand_back=stand_back)
        return notes.note_for(copies.take(str(self.copies), "call"), call, Settings(**settings))

    def left(self):
        return sorted(self.copies.glob("*"))
