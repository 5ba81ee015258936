"""Times the installed hook on very large outputs, against a bare `python -I -S -c ''`.

Run it with the Python of a regular install: an editable one adds its import hook to every start.
`TEST_NODE_TOOLS` names a folder where `tests/oracles/package.json` is installed, for Jest.
"""

import json
import random
import sys
import tempfile

from failing_jest import failing_jest_run
from installed import FONN, Install, pytest_run

from fonn import hosts

ROUNDS = 7
JEST_TARGET = 80
WORDS = ("amber", "birch", "cedar", "dune", "elm", "fern", "gorse", "hazel", "iris", "juniper", "kelp", "larch")


def ci_log(size):
    """A failed job as `gh run view --log` prints it: set-up, an unknown tool, and pytest."""
    chance = random.Random(size)
    lines = ["Current runner version: '2.330.0'", "##[group]Run actions/checkout@v4", "##[endgroup]"]
    lines += (f" * [new branch]      topic-{number} -> origin/topic-{number}" for number in range(200))
    lines += ["##[group]Run ./build", "##[endgroup]"]
    for number in range(size // 200):
        module, part = chance.choices(WORDS, k=2)
        lines.append(f"built {module}/{part}_{number}.o in {chance.randrange(900)} ms")
    lines += ["##[group]Run pytest -v", "##[endgroup]", *pytest_run(size // 3).splitlines()]
    lines += ["##[error]Process completed with exit code 1.", "Post job cleanup.", "Cleaning up orphan processes"]
    return "".join(
        f"unit tests\tUNKNOWN STEP\t2026-01-05T10:{number // 60 % 60:02}:{number % 60:02}.{number:07}Z {line}\n"
        for number, line in enumerate(lines)
    )


def main():
    outputs = (
        ("a CI log", "gh run view 7 --log", ci_log(3_000_000), 120),
        ("a million empty lines", "./report", "start\n" + "\n" * 1_000_000 + "end\n", 200),
    )
    missed = False
    with tempfile.TemporaryDirectory() as home:
        install = Install(home)
        hook = install.hook("PostToolUse")
        print(f"{'output':24}{'MB':>6}{'seconds':>9}{'bare starts':>13}{'target':>8}")
        for name, command, output, target in outputs:
            call = hosts.load("claude").sample(output, command, home)
            payload = json.dumps(call, separators=(",", ":"), ensure_ascii=False).encode()
            assert b"[fonn: " in install.timed(hook, payload)[1]
            seconds, bare = install.compared(hook, payload, ROUNDS)
            print(f"{name:24}{len(output) / 1e6:6.1f}{seconds:9.2f}{seconds / bare:13.0f}{target:8}")
            missed = missed or seconds / bare > target
        with tempfile.TemporaryDirectory() as project:
            run = failing_jest_run(project).encode()
        cut = [FONN, "filter", "--command", "npx jest", "--exit-code", "1", "--budget", "10000"]
        assert b"[fonn: cut to fit" in install.timed(cut, run)[1]
        seconds, bare = install.compared(cut, run, ROUNDS)
        print(f"{'failing Jest, cut':24}{len(run) / 1e6:6.1f}{seconds:9.2f}{seconds / bare:13.0f}{JEST_TARGET:8}")
    return missed or seconds / bare > JEST_TARGET


if __name__ == "__main__":
    sys.exit(main())
