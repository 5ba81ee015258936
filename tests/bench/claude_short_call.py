"""The whole delay that each route adds to a short Bash call on the real Claude Code, against a bare Python start.

Three sessions run side by side and take turns: without fonn, with the settings hooks, and with the module. A call is
timed from the model's reply to its next request, and compared with the call without fonn in the same round.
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

from installed import BARE

sys.path.insert(0, str(Path(__file__).parent.parent))

from agents.claude_model import Model, bash
from agents.claude_rig import ROUTES, Rig

ROUNDS = 150
WARM_UP = 10
# Long enough for the agent to finish what it does after a call, such as writing the transcript.
PAUSE_SECONDS = 0.15


class TimedModel(Model):
    def __init__(self):
        super().__init__(bash(f"call{number}", "sh -c 'echo done'") for number in range(WARM_UP + ROUNDS))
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


def measure(folder):
    """The seconds of each round, by route."""
    rigs = {route: Rig(folder / route, route=route).install() for route in ROUTES} | {"none": Rig(folder / "none")}
    models = {name: TimedModel() for name in rigs}
    with ThreadPoolExecutor(len(rigs)) as pool:
        sessions = [pool.submit(rigs[name].run, models[name]) for name in rigs]
        for model in models.values():
            model.arrivals.get(timeout=120)
        rounds = [
            {name: model.timed_call() for name, model in models.items()} | {"bare": timed_bare_start()}
            for _ in range(WARM_UP + ROUNDS)
        ]
        for session in sessions:
            assert {result.text for result in session.result().results.values()} == {"done"}
    assert list(rigs["module"].home.glob(".local/share/fonn/claude-sessions/*.module")), "the module did not load"
    return rounds[WARM_UP:]


def main():
    with tempfile.TemporaryDirectory() as folder:
        rounds = measure(Path(folder))
    bare, without = (statistics.median(times[name] for times in rounds) for name in ("bare", "none"))
    print(f"a bare start: {bare * 1e3:.1f} ms; a call without fonn: {without * 1e3:.1f} ms")
    print(f"{'route':10}{'ms added':>10}{'bare starts':>13}")
    for route in ROUTES:
        added = statistics.median(times[route] - times["none"] for times in rounds)
        print(f"{route:10}{added * 1e3:10.1f}{added / bare:13.2f}")


if __name__ == "__main__":
    main()
