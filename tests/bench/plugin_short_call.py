"""The whole delay that fonn adds to a short call on the real OpenCode and pi, against a bare Python start.

For each, a session with fonn and one without take turns, as in claude_short_call.py.
Run it with TEST_AGENTS set, on an idle machine, with the Python of a regular install.
"""

import queue
import statistics
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from claude_short_call import CALLS, PAUSE_SECONDS, ROUNDS, WARM_UP, timed_bare_start
from installed import pytest_run

# isort: split
from agents import isolation
from agents.chat_model import Handler, Model
from agents.chat_rigs import OpenCode, Pi


class TimedModel(Model):
    def __init__(self, rig):
        commands = [*CALLS.values()] * (WARM_UP + ROUNDS)
        super().__init__(main=[rig.shell(number, command) for number, command in enumerate(commands)])
        self.turns, self.arrivals = queue.Queue(), queue.Queue()

    def next_calls(self, request):
        if request.get("tools"):
            self.arrivals.put(time.perf_counter())
            self.turns.get(timeout=120)
        return super().next_calls(request)

    def timed_call(self):
        time.sleep(PAUSE_SECONDS)
        start = time.perf_counter()
        self.turns.put("go")
        return self.arrivals.get(timeout=120) - start


def rig_in(agent, home):
    home.mkdir()
    rig = agent(home)
    rig.write("run.txt", pytest_run(20_000))
    rig.write("bin/pytest", '#!/bin/sh\ncat ~/run.txt; echo done; exit "$1"').chmod(0o755)
    rig.environment["PATH"] = f"{home}/bin:{rig.environment['PATH']}"
    return rig


def run(rig, model):
    argv = [isolation.installed(rig.program), *rig.arguments()]
    isolation.run(argv, env=rig.environment, cwd=rig.project, handler=Handler, model=model, timeout=1800)


def measure(agent, folder):
    """For each call, the seconds of each round: without fonn, with it, and of a bare start."""
    rigs = [rig_in(agent, folder / name) for name in ("none", "fonn")]
    rigs[1].install()
    models = [TimedModel(rig) for rig in rigs]
    rounds = {call: [] for call in CALLS}
    with ThreadPoolExecutor(len(rigs)) as pool:
        sessions = pool.map(run, rigs, models)
        for model in models:
            model.arrivals.get(timeout=120)
        for call in [*CALLS] * (WARM_UP + ROUNDS):
            rounds[call].append([*(model.timed_call() for model in models), timed_bare_start()])
        for model in models:
            model.turns.put("go")
        list(sessions)
    assert sum("pytest exited 1" in text for text in models[1].read.values()) == WARM_UP + ROUNDS
    return {call: times[WARM_UP:] for call, times in rounds.items()}


def main():
    print(f"{'call':30}{'agent':10}{'ms without':>12}{'ms added':>10}{'bare starts':>13}")
    for agent in (Pi, OpenCode):
        with tempfile.TemporaryDirectory() as folder:
            measured = measure(agent, Path(folder))
        for call, rounds in measured.items():
            without, _, bare = map(statistics.median, zip(*rounds, strict=True))
            added = statistics.median(with_fonn - native for native, with_fonn, _ in rounds)
            print(f"{call:30}{agent.name:10}{without * 1e3:12.1f}{added * 1e3:10.1f}{added / bare:13.2f}")


if __name__ == "__main__":
    main()
