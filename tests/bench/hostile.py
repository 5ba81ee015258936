"""Looks for time that grows faster than the input, on texts made to upset each adapter's patterns."""

import random
import re
import sys
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent))

from support import all_cases

from fonn.adapters import registry
from fonn.engine import cleanup
from fonn.engine.observation import Observation
from fonn.engine.pipeline import decide
from fonn.settings import Settings

EVERY_CUE = "\n".join(cue for cues in registry.CUES.values() for cue in cues) + "\n"
WHOLE_TEXTS = {
    "one 5 MB line": "word " * 1_000_000,
    "one 5 MB word": "a" * 5_000_000,
    "5 MB of spaces": "a" + " " * 5_000_000 + "b",
    "5 MB of digits": "a " + "1" * 5_000_000,
    "a million empty lines": "\n" * 1_000_000,
    "unclosed escapes": ("text that goes on \x1b[1;2 and \x1b]8;;" * 150_000),
    "redrawn lines": "step 12 of many\r" * 300_000,
}
STAMP = "2026-01-05T10:00:00.0000000Z "
# Each gives the lines of one of very many streams, steps, jobs or rounds.
MANY = {
    "streams": lambda n: [f"web-{n}  | started worker {worker}" for worker in range(6)],
    "failed steps": lambda n: [f"{STAMP}##[group]Run step {n}", f"{STAMP}error: no {n}", f"{STAMP}##[error]It failed"],
    "jobs": lambda n: [f"job {n}\tUNKNOWN STEP\t{STAMP}{text}" for text in ("started", "##[error]It failed")],
    "sections": lambda n: [f"section_start:1:part_{n}\rstarted", "ERROR: Job failed"],
    "blocks": lambda n: [f"{'a block starts here ' * 5}{n % 97}", "and it goes on " * 6, f"until {n * n}"],
    "rounds of which one line counts": lambda n: [f"fetching {n}", f"it took {n * n} ms"],
}
SMALL, GROWTH = 40_000, 4
ROWS_PER_ADAPTER = 30


def seconds(work, *arguments):
    start = time.process_time()
    work(*arguments)
    return time.process_time() - start


def near_misses(lines, row, chance):
    """Texts of any size: one of the tool's rows or blocks many times over, or a row stretched and then spoilt."""
    line = lines[row]
    yield "rows", lambda size: [*lines[:row], *[line] * (size // 20), *lines[row:]]
    block = lines[row : row + chance.randint(2, 12)]
    yield "blocks", lambda size: [*lines[:row], *block * (size // 20 // len(block)), *lines[row:]]
    for token in chance.sample(tokens := list(re.finditer(r"\w+\W?|\W", line)), min(len(tokens), 4)):
        yield (
            f"stretched {token[0]!r}",
            lambda size, token=token: [
                *lines[:row],
                line[: token.start()] + token[0] * (size // len(token[0])) + "\0",
                *lines[row + 1 :],
            ],
        )


def suspects(adapter):
    chance = random.Random(adapter)
    outputs = [cleanup.clean_lines(case.text) for case in all_cases() if case.adapter == adapter and case.text]
    for _ in range(ROWS_PER_ADAPTER):
        lines = chance.choice(outputs)
        row = chance.randrange(len(lines))
        for kind, make in near_misses(lines, row, chance):
            small = seconds(registry.run, adapter, make(SMALL), frozenset())
            if small > 0.05 and (
                small > 2 or seconds(registry.run, adapter, make(SMALL * GROWTH), frozenset()) > small * GROWTH * 2
            ):
                yield f"{adapter}: {kind} of {lines[row][:80]!r} took {small:.2f} s, and grows too fast"


def engine_suspects():
    for name, lines_of in MANY.items():
        texts = [
            "".join(f"{line}\n" for n in range(count) for line in lines_of(n)) for count in (2_000, 2_000 * GROWTH)
        ]
        small, large = (seconds(decide, Observation(text, budget=10_000), Settings()) for text in texts)
        if large > small * GROWTH * 2:
            yield f"{name}: {small:.2f} s, and {large:.2f} s for {GROWTH} times as many"


def main(adapters):
    for name, text in WHOLE_TEXTS.items() if not adapters else ():
        took = seconds(decide, Observation(EVERY_CUE + text, budget=10_000), Settings(level="similar"))
        print(f"{name:24}{took:6.1f} s with every adapter woken")
    searches = [suspects(adapter) for adapter in adapters or registry.CUES]
    if not adapters:
        searches.insert(0, engine_suspects())
    found = 0
    for search in searches:
        for suspect in search:
            print(suspect, flush=True)
            found += 1
    print(f"{found} near misses grew faster than their size.")
    return bool(found)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
