"""Fuzzing with atheris: `python tests/bench/fuzz.py lexer|adapters|payloads -max_total_time=300`.

Every finding becomes an ordinary test.
"""

import json
import os
import sys
import tempfile
from pathlib import Path

import atheris

TESTS = Path(__file__).parent.parent
sys.path.insert(0, str(TESTS))

with atheris.instrument_imports(include=["fonn"]):
    from support import all_cases, assert_accounted_for, dry_run

    from fonn import hosts, limits, settings, shortcut
    from fonn.adapters import registry
    from fonn.hosts import dispatcher
    from fonn.run import rewrite
    from fonn.shell.intent import read_intent
    from fonn.store.record import to_bytes, to_text

    for name in registry.CUES:
        registry.run(name, [""], frozenset())
    HOSTS = [type(hosts.load(name)) for name in hosts.NAMES]


def lexer(data):
    read_intent(to_text(data))
    try:
        assert rewrite.is_wrapped(rewrite.through_run(to_text(data)))
    except rewrite.Declined:
        return


def adapters(data):
    text = to_text(data)
    for budget in (None, 1_500):
        decision = dry_run(text, level="similar", budget=budget)
        if decision.proposed:
            assert_accounted_for(text, decision.text)


def payloads(data):
    """The dispatcher would catch and log what a reader raises, so this calls the readers themselves."""
    for name in hosts.NAMES:
        shortcut.nothing_to_do(name, data)
    try:
        payload = json.loads(to_text(data))
    except (ValueError, RecursionError):
        return
    for host in HOSTS if isinstance(payload, dict) else ():
        dispatcher.handle(host(), payload, settings.Settings(mcp=True, rewrite=settings.REWRITING_HOSTS))


SEEDS = {
    lexer: lambda: [case.command.encode() for case in all_cases()] + [b"cd 'a b' && X=$(y) pytest <<E 2>&1 | tail\nE"],
    adapters: lambda: [to_bytes(case.text) for case in all_cases() if len(case.text) < 6_000],
    payloads: lambda: [
        path.read_bytes() for path in TESTS.glob("hosts/payloads/*/*.json") if path.stat().st_size < 6_000
    ],
}

if __name__ == "__main__":
    target = next(target for target in SEEDS if target.__name__ == sys.argv[1])
    with tempfile.TemporaryDirectory() as home:
        os.environ.clear()
        os.environ.update(HOME=home, TMPDIR=home)
        limits.MIN_LENGTH = 0
        Path(home, "seeds").mkdir()
        for number, seed in enumerate(SEEDS[target]()):
            Path(home, "seeds", str(number)).write_bytes(seed)
        atheris.Setup([sys.argv[0], f"{home}/seeds", *sys.argv[2:]], target)
        atheris.Fuzz()
