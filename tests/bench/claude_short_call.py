"""The whole delay that each route adds to a short Bash call on the real Claude Code, against a bare Python start.

Five sessions run side by side and take turns: without fonn, and on each route with `watch` on and off. A call is timed
from the model's reply to its next request, and compared with the call without fonn in the same round.
Watching may add 5 bare starts to a watched run, and none to any other call.
Run it with TEST_AGENTS set, on an idle machine, with the Python of a regular install.
"""

import queue
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from installed import BARE, pytest_run

sys.path.insert(0, str(Path(__file__).parent.parent))

from agents.claude_model import Model, bash
from agents.claude_rig import ROUTES, Rig

ROUNDS = 60
WARM_UP = 3
CALLS = {
    "no pipe": "sh -c 'echo done'",
    "a pipe, not watched": "echo done | tail -1",
    "watched, passes": "pytest 0 2>&1 | tail -1",
    "watched, fails, with a note": "pytest 1 2>&1 | tail -1",
}
# Long enough for the agent to finish what it does after a call, such as writing the transcript.
PAUSE_SECONDS = 0.15


class TimedModel(Model):
    def __init__(self):
        commands = [*CALLS.values()] * (WARM_UP + ROUNDS)
        super().__init__(bash(f"call{number}", command) for number, command in enumerate(commands))
        self.turns, self.arrivals = queue.Queue(), queue.Queue()

    def next_calls(self, request):
        self.arrivals.put(time.perf_counter())
        if self.steps:
            self.turns.get(timeout=120)
        return super().next_calls(request)

    def timed_call(self):
        time.sleep(PAUSE_SECONDS)
        start = time.perf_counter()
        self.turns.put("go")
        return self.arrivals.get(timeout=120) - start


def timed_bare_start():
    time.sleep(PAUSE_SECONDS)
    start = time.perf_counter()
    subprocess.run(BARE, check=True)
    return time.perf_counter() - start


def rigs_in(folder):
    rigs = {"none": Rig(folder / "none")}
    for route in ROUTES:
        rigs[route] = Rig(folder / route, route=route).install()
        rigs[f"{route}-off"] = Rig(folder / f"{route}-off", route=route, FONN_WATCH="false").install()
    for rig in rigs.values():
        (rig.home / "run.txt").write_text(pytest_run(20_000))
        rig.add_program("pytest", 'cat ~/run.txt; echo done; exit "$1"')
    return rigs


def measure(folder):
    """For each call, the seconds of each round by session."""
    rigs = rigs_in(folder)
    models = {name: TimedModel() for name in rigs}
    rounds = {call: [] for call in CALLS}
    with ThreadPoolExecutor(len(rigs)) as pool:
        sessions = {name: pool.submit(rigs[name].run, models[name]) for name in rigs}
        for model in models.values():
            model.arrivals.get(timeout=120)
        for call in [*CALLS] * (WARM_UP + ROUNDS):
            times = {name: model.timed_call() for name, model in models.items()}
            rounds[call].append(times | {"bare": timed_bare_start()})
        for name, session in sessions.items():
            texts = [result.text for result in session.result().results.values()]
            assert {text.partition("\n")[0] for text in texts} == {"done"}
            assert sum("pytest exited 1" in text for text in texts) == (WARM_UP + ROUNDS) * (name in ROUTES)
    assert list(rigs["module"].home.glob(".local/share/fonn/claude-sessions/*.module")), "the module did not load"
    return {call: times[WARM_UP:] for call, times in rounds.items()}


def main():
    with tempfile.TemporaryDirectory() as folder:
        measured = measure(Path(folder))
    bare = statistics.median(times["bare"] for rounds in measured.values() for times in rounds)
    print(f"a bare start: {bare * 1e3:.1f} ms")
    print(f"{'call':30}{'route':8}{'ms without':>12}{'ms added':>10}{'bare starts':>13}{'of them, watching':>19}")
    for call, rounds in measured.items():
        without = statistics.median(times["none"] for times in rounds)
        for route in ROUTES:
            added = statistics.median(times[route] - times["none"] for times in rounds)
            watching = statistics.median(times[route] - times[f"{route}-off"] for times in rounds)
            print(
                f"{call:30}{route:8}{without * 1e3:12.1f}{added * 1e3:10.1f}{added / bare:13.2f}{watching / bare:19.2f}"
            )


if __name__ == "__main__":
    main()
