"""Every marker is short, makes sense by itself, and stands for more text than it takes."""

import itertools
import random
import re

import pytest
from support import MARKER, NOTE, all_cases, case_text, dry_run, guarded

from fonn.adapters.marks import Marks
from fonn.adapters.shared.worth import LONGEST_LABEL, in_pieces
from fonn.engine import cleanup, render

CASES = [case for case in all_cases() if not case.decoy]
POINTS_AT_A_NEIGHBOUR = re.compile(r"previous|last marker|a marker names|this suite|as (?:above|before),|: also at")


def assert_markers_follow_the_rule(original, delivered):
    lines = cleanup.clean_lines(original)
    markers = [line for line in cleanup.split_lines(delivered)[:-1] if line.startswith(render.OPENING)]
    saved = 0
    for marker in markers:
        assert len(marker) <= 400
        assert not POINTS_AT_A_NEIGHBOUR.search(marker)
        if NOTE.match(marker):
            saved -= len(marker)
            continue
        first, last = MARKER.match(marker).groups()
        hidden = len("\n".join(lines[int(first) - 1 : int(last or first)]))
        # A list of places may hide no line. The folds of the repeats then pay for it together.
        if re.search("repeated |named above|again at", marker):
            saved += hidden - len(marker)
        assert len(marker) <= hidden
    assert saved >= 0


@pytest.mark.parametrize("case", CASES, ids=str)
def test_each_golden_follows_the_rule(case):
    assert_markers_follow_the_rule(case.text, case.golden.read_bytes().decode(errors="replace"))


@pytest.mark.parametrize("name", ["jest/sixty", "go_test/sixty", "cargo_test/sixty", "pre_commit/failed"])
def test_the_name_of_a_stream_counts_towards_the_length(name):
    chance = random.Random(name)
    streams = [
        [f"@bookshop/{package}-with-a-rather-long-name:test: {line}\n" for line in case_text(name).splitlines()]
        for package in ("storefront", "warehouse")
    ]
    text = ""
    while streams := [stream for stream in streams if stream]:
        stream, count = chance.choice(streams), chance.choice((5, 40, 200))
        text += "".join(stream[:count])
        del stream[:count]
    delivered = dry_run(text).text
    assert len(delivered) < len(text)
    assert_markers_follow_the_rule(text, delivered)


def jest_run(names_by_file):
    failure = "  ● {}\n\n    TypeError: Cannot read properties of undefined (reading 'percent')\n\n"
    failure += "      at rate (src/tax.js:6:16)\n      at total (src/cart.js:12:9)\n\n"
    report = "".join(f"FAIL {file}\n" + "".join(map(failure.format, names)) for file, names in names_by_file.items())
    count = sum(map(len, names_by_file.values()))
    return f"{report}Tests:       {count} failed, {count} total\n"


def test_each_marker_of_alike_failures_names_their_file():
    names_by_file = {f"test/{part}.test.js": [f"{part} adds tax {n}." for n in range(70)] for part in ("cart", "till")}
    text = jest_run(names_by_file)
    delivered = dry_run(text, "jest").text
    assert_markers_follow_the_rule(text, delivered)
    assert delivered.count("TypeError") == 1
    markers = [line for line in delivered.splitlines() if line.startswith(render.OPENING)]
    for file, names in names_by_file.items():
        assert [name for name in names[1:] if not any(name in line and file in line for line in markers)] == []


@pytest.mark.parametrize("length", [100, 300, 5000])
def test_a_test_with_a_long_name_keeps_it(length):
    names = [f"case {number} " + "x" * length for number in range(5)]
    text = jest_run({"test/cart.test.js": names})
    delivered = dry_run(text, "jest").text
    assert_markers_follow_the_rule(text, delivered)
    assert [name for name in names if name not in delivered] == []


def test_a_long_name_is_not_shortened_to_a_start_that_others_share():
    names = ["adds the tax " * 7 + ending for ending in ("at home", "abroad", "at sea")]
    assert "…" not in dry_run(jest_run({"test/cart.test.js": names}), "jest").text


@pytest.mark.parametrize(
    ("label", "reason"),
    [
        ("rows again", None),
        ("rows again" + " and again" * 40, "its marker would be longer than 400 characters"),
        ("same rows as previous", "the label points at a neighbour, and makes no sense by itself"),
    ],
)
def test_the_guard_refuses_a_marker_that_breaks_the_rule(label, reason):
    marks = Marks("rows")
    marks.repeat(2, 4, 0, label)
    _, refusals = guarded(["one", "two"] * 2, marks)
    assert [refusal.reason for refusal in refusals] == ([reason] if reason else [])


def test_neighbours_merge_only_while_they_fit():
    lines = ["a row that is long enough to pay for any marker " * 3] * 61
    marks = Marks("rows")
    for line in range(1, 61):
        marks.repeat(line, line + 1, 0, f"row of part-{line}")
    markers = render.markers_for(lines, lines, marks.folds)
    assert 1 < len(markers) < 10
    assert max(len(marker.text) for marker in markers) <= 400


@pytest.mark.parametrize("seed", range(5))
def test_a_list_is_split_into_the_fewest_pieces_that_fit(seed):
    chance = random.Random(seed)
    names = ["x" * chance.choice((1, 1, 5, 60)) for _ in range(900)]
    pieces = list(in_pieces(names, " ".join))
    assert [name for piece, _ in pieces for name in piece] == names
    assert all(len(label) <= LONGEST_LABEL for _, label in pieces)
    for (_, label), (following, _) in itertools.pairwise(pieces):
        assert len(f"{label} {following[0]}") > LONGEST_LABEL


def test_a_quote_does_not_end_inside_a_word():
    frames = ["at 0x48417B4 in an allocator malloc of the library", *(f"by {name * 30}" for name in ("ab", "cd", "ef"))]
    text = "".join(f"leak {number} of 3\n" + "".join(f"  {frame}\n" for frame in frames) for number in range(3))
    assert '"at 0x48417B4 in an allocator malloc…"' in dry_run(text).text


def test_a_long_message_is_shown_once():
    row = "Shop.{}.csproj : warning NU1701: Package '{} 5.0.1' was restored using " + "another framework, " * 25 + "\n"
    text = "".join(row.format(project, name) for project in ("Api", "Core", "Jobs") for name in ("Till", "Scale"))
    delivered = dry_run(text, "dotnet restore").text
    assert_markers_follow_the_rule(text, delivered)
    assert delivered.count("warning NU1701") == 2
    assert "Shop.Jobs.csproj" in delivered
