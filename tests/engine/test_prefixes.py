"""Prefixed streams. The lines are real runs'; the prefixes are added as each runner writes them."""

import random

import pytest
from support import all_cases, assert_accounted_for, case_text, dry_run, squeezed

from fonn.engine import cleanup

PREFIXES = {
    "compose": "{name}-1  | ",
    "compose v1": "shop_{name}_1 | ",
    "kubectl": "[pod/{name}-7d9f/app] ",
    "BuildKit": "#{number} {seconds:.3f} ",
    "honcho": "12:18:{second:02} {name}.1    | ",
    "concurrently": "[{number}] ",
    "concurrently, named": "[{name}] ",
    "pnpm": "packages/{name} check: ",
    "Turborepo": "@shop/{name}:ci:unit: ",
    "Yarn": "[@shop/{name}]: ",
    "journalctl": "Dec 25 12:18:{second:02} oven {name}[{number}]: ",
}
NAMELESS = {"Maven": "[INFO] ", "docker logs -t": "2026-12-25T12:18:{second:02}.{nanos:09}Z "}
RUNS = ("pytest/default", "jest/default", "go_test/verbose", "cargo_test/failures")
CASES = {str(case): case for case in all_cases()}


def prefixed(text, prefix, name="api", number=7):
    return [
        prefix.format(name=name, number=number, seconds=index / 7, second=index % 60, nanos=index**3) + line
        for index, line in enumerate(cleanup.split_lines(text))
    ]


def joined(lines):
    return "\n".join(lines) + "\n"


def hidden_lines(decision):
    return {line for marker in decision.markers for line in range(marker.start, marker.stop)}


@pytest.mark.parametrize("run", RUNS)
@pytest.mark.parametrize("style", PREFIXES | NAMELESS)
def test_a_prefix_hides_no_format(style, run):
    text = joined(prefixed(case_text(run), (PREFIXES | NAMELESS)[style]))
    decision = dry_run(text)
    assert len(hidden_lines(dry_run(case_text(run))) - hidden_lines(decision)) <= 2
    assert_accounted_for(text, decision.text)


@pytest.mark.parametrize("style", PREFIXES)
def test_interleaved_streams_are_read_apart(style):
    chance = random.Random(style)
    streams = [
        prefixed(case_text(run), PREFIXES[style], name, n)
        for n, (run, name) in enumerate(zip(RUNS, "abcd", strict=True))
    ]
    lines = []
    while streams := [stream for stream in streams if stream]:
        stream, count = chance.choice(streams), chance.choice((1, 5, 40))
        lines += stream[:count]
        del stream[:count]
    decision = dry_run(joined(lines))
    assert {"pytest", "jest", "go_test", "cargo_test"} <= set(decision.adapters)
    assert_accounted_for(joined(lines), decision.text)
    facts = [fact for run in RUNS for fact in CASES[run].keeps if "\n" not in fact]
    assert [fact for fact in facts if squeezed(fact) not in squeezed(decision.text)] == []
    assert "as previous" not in decision.text


def test_prefixes_nest():
    inner = joined(prefixed(case_text("jest/default"), PREFIXES["pnpm"]))
    assert "jest" in dry_run(joined(prefixed(inner, PREFIXES["BuildKit"]))).adapters


def test_a_redrawn_line_keeps_its_prefix():
    text = joined(prefixed("starting\n" * 9 + "10%\r55%\r100% done\n", PREFIXES["compose"]))
    assert "api-1  | 100% done" in dry_run(text).text.splitlines()


def test_a_severity_is_no_prefix():
    for prefix in ("[ERROR] ", "[warn] ", "src/shop.c warning: "):
        text = joined(prefixed("".join(f"row {n} has no owner\n" for n in range(40)), prefix))
        assert dry_run(text).replacement is None


def test_lines_that_differ_in_a_time_that_was_asked_for_are_not_identical():
    text = joined(prefixed("restarting the worker\n" * 30, NAMELESS["docker logs -t"]))
    assert dry_run(text, "docker logs -t api").replacement is None


def test_prefixed_rows_that_a_failure_printed_stay():
    printed = joined(prefixed(case_text("go_test/verbose"), PREFIXES["compose"]))
    heading = "Captured stdout call"
    before, found, after = case_text("pytest/default").partition(heading)
    rule, _, rest = after.partition("\n")
    assert found
    assert printed in dry_run(f"{before}{heading}{rule}\n{printed}{rest}", "pytest").text
