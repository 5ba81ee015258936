"""What the benchmarks share: an install in a temporary HOME, its hook commands, and timing a process."""

import json
import os
import statistics
import subprocess
import sys
import time
from pathlib import Path

from fonn import hosts

FONN = str(Path(sys.executable).with_name("fonn"))
BARE = [sys.executable, "-I", "-S", "-c", ""]


class Install:
    def __init__(self, home):
        self.home = home
        self.env = {"HOME": home, "PATH": os.defpath, "TMPDIR": home, "FONN_HOME": f"{home}/fonn", "LANG": "C.UTF-8"}
        self.fonn("install", "claude", "--yes")
        Path(home, "fonn", "config.toml").write_text(
            '# mine\nmode = "filter"\nretention_days = 14\ndisabled = ["uv"]\n'
        )
        self.hooks = json.loads(Path(home, ".claude", "settings.json").read_text())["hooks"]

    def fonn(self, *arguments):
        return subprocess.run([FONN, *arguments], env=self.env, check=True, capture_output=True).stdout

    def hook(self, event):
        return ["/bin/sh", "-c", self.hooks[event][0]["hooks"][0]["command"]]

    def payload(self, output):
        payload = hosts.load("claude").sample(output, "cd app && pytest -v 2>&1", self.home)
        return json.dumps(payload, separators=(",", ":"), ensure_ascii=False).encode()

    def timed(self, argv, stdin=b""):
        """The seconds that the process took, and what it printed."""
        start = time.perf_counter()
        printed = subprocess.run(argv, input=stdin, capture_output=True, env=self.env, cwd=self.home).stdout
        return time.perf_counter() - start, printed

    def compared(self, argv, stdin, rounds):
        """Median seconds of the command, and of a bare Python started between its runs."""
        pairs = [(self.timed(argv, stdin)[0], self.timed(BARE)[0]) for _ in range(rounds)]
        return tuple(map(statistics.median, zip(*pairs, strict=True)))

    def peak_megabytes(self, argv, stdin):
        # A child inherits its parent's peak, so a small process starts it.
        probe = (
            "import resource, subprocess, sys; subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL); "
            "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
        )
        peak = int(self.timed([sys.executable, "-I", "-S", "-c", probe, *argv], stdin)[1])
        return peak / (1e6 if sys.platform == "darwin" else 1e3)


def pytest_run(size):
    """The bundled `pytest -v` run, failures included, with more passing rows until it has `size` bytes."""
    lines = (
        Path(hosts.__file__).parent.with_name("samples").joinpath("pytest.txt").read_text().splitlines(keepends=True)
    )
    first = next(index for index, line in enumerate(lines) if " PASSED" in line)
    row = "tests/test_generated.py::test_case[{:07}] PASSED                        [  0%]\n".format
    rows = map(row, range(max(size - sum(map(len, lines)), 0) // len(row(0))))
    return "".join([*lines[:first], *rows, *lines[first:]])
