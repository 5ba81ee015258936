"""Prefixed streams. The lines are real runs'; the prefixes are added as each runner writes them."""

import random

import pytest
from support import all_cases, assert_accounted_for, case_text, dry_run, squeezed

from fonn.engine import cleanup
from fonn.engine.streams import prefixes
from fonn.engine.streams.stream import Stream

PREFIXES = {
    "compose": "{name}-1  | ",
    "compose v1": "shop_{name}_1 | ",
    "compose, from a digit": "2fa-{name}-1  | ",
    "mise": "[//{name}:test --fast src/…] ",
    "Terragrunt": "12:18:{second:02}.301 STDOUT [../{number} shops/{name}] tofu: ",
    "Terragrunt before 0.67": "[/123456789012/{name}] ",
    "provisioner": 'module.shop.aws_instance.{name}["the north"] (remote-exec): ',
    "kubectl": "[pod/{name}-7d9f/app] ",
    "BuildKit": "#{number} {seconds:.3f} ",
    "honcho": "12:18:{second:02} {name}.1    | ",
    "concurrently": "[{number}] ",
    "concurrently, named": "[{name}] ",
    "concurrently, padded": "[the {name}   ] ",
    "pnpm": "packages/{name} check: ",
    "pnpm, at the top": "{name} typecheck: ",
    "Turborepo": "@shop/{name}:ci:unit: ",
    "Yarn": "[@shop/{name}]: ",
    "journalctl": "Dec 25 12:18:{second:02} oven {name}[{number}]: ",
}
NAMELESS = {
    "Terragrunt, one unit": "12:18:{second:02}.301 STDERR terraform: ",
    "Maven": "[INFO] ",
    "docker logs -t": "2026-12-25T12:18:{second:02}.{nanos:09}Z ",
}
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


def test_prefixes_nest():
    inner = joined(prefixed(case_text("jest/default"), PREFIXES["pnpm"]))
    assert "jest" in dry_run(joined(prefixed(inner, PREFIXES["BuildKit"]))).adapters


def test_a_redrawn_line_keeps_its_prefix():
    text = joined(prefixed("starting\n" * 9 + "10%\r55%\r100% done\n", PREFIXES["compose"]))
    assert "api-1  | 100% done" in dry_run(text).text.splitlines()


@pytest.mark.parametrize("run", RUNS)
def test_an_empty_line_with_no_prefix_belongs_to_the_stream_around_it(run):
    lines = cleanup.split_lines(case_text(run))
    text = joined([line and f"null_resource.check (local-exec): {line}" for line in lines])
    assert len(hidden_lines(dry_run(case_text(run))) - hidden_lines(dry_run(text))) <= 2


@pytest.mark.parametrize("prefix", ["[12ms] ", "[1/5] ", "[2026-12-25T12:18:24Z] ", "[Fri Dec 25 12:18:24 2026] "])
def test_a_time_or_a_count_in_brackets_names_no_stream(prefix):
    lines = prefixed("the oven is warm\n" * 9, prefix)
    assert not any(stream.name for stream in prefixes.split(Stream("", range(9), lines)))


def test_a_severity_is_no_prefix():
    for prefix in ("[ERROR] ", "[warn] ", "[shop error main] ", "src/shop.c warning: "):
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


@pytest.mark.parametrize("style", PREFIXES)
def test_a_prefix_is_not_taken_for_part_of_a_files_name(style):
    errors = "".join(f"src/till.ts({n * n},3): error TS2304: Cannot find name 'rate'.\n" for n in range(1, 30))
    plain, behind = dry_run(errors), dry_run(joined(prefixed(errors, PREFIXES[style])))
    assert plain.markers
    assert [marker.text for marker in behind.markers] == [marker.text for marker in plain.markers]


def test_a_repeat_under_another_streams_line_says_whose_it_is():
    waiting = prefixed("waiting for the database to come up\n" * 20, PREFIXES["compose"], "web")
    ready = prefixed("ready\n", PREFIXES["compose"], "db")
    delivered = dry_run(joined(waiting + ready + waiting)).text
    assert "db-1  | ready\n[fonn: 20 more identical lines (web-1), lines 22-41]" in delivered


def test_a_block_is_not_counted_off_across_another_streams_lines():
    block = "".join(f"the {word} has to be warm before the first tray goes in\n" for word in ("oven", "rack", "tin"))
    web, other = prefixed(block, PREFIXES["compose"], "web"), prefixed("ready\n", PREFIXES["compose"], "db")
    assert "the 3 lines above again" in dry_run(joined(web * 2 + other)).text
    assert "lines above" not in dry_run(joined(web[:2] + other + web[2:] + web)).text


def test_the_first_column_of_a_table_is_no_prefix():
    rows = "".join(f"north  | shelf {n} of the store room\n" for n in range(40))
    assert dry_run(f"site   | place\n-------+------\n{rows}").replacement is None


def test_a_group_says_once_whose_it_is():
    api = prefixed(case_text("pytest/default"), PREFIXES["compose"], "api")
    web = prefixed(case_text("jest/default"), PREFIXES["compose"], "web")
    heads = [line for line in dry_run(joined(api + web), budget=2_500).text.splitlines() if "[fonn: group" in line]
    assert any("(in api-1) is " in head for head in heads)
    assert any("(in web-1) is " in head for head in heads)
    assert not any("-1  |" in head for head in heads)


def test_a_marker_behind_a_prefix_quotes_every_line_between_its_copies():
    notice = "".join(f"the {word} has to be warm before the first tray goes in\n" for word in ("oven", "rack", "tin"))
    batches = ("amber", "birch", "cedar", "dune", "elm", "fern")
    lines = prefixed("".join(f"baking batch {batch} \n{notice}" for batch in batches), PREFIXES["compose"])
    delivered = dry_run(joined(["Attaching to api-1", *lines])).text
    assert "between them" in delivered
    assert [batch for batch in batches if batch not in delivered] == []
