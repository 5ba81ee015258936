"""Shortening a running command's output piece by piece."""

import itertools
import re
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st
from support import NOISY, footer_id

from fonn import paths
from fonn.engine import archiving
from fonn.run import held_output
from fonn.run.held_output import HeldOutput
from fonn.settings import Settings

RUN = (NOISY + "étape deux\n" + "retrying the connection to the cache\n" * 150 + "no newline at the end").encode()


def pieces_of(data, cuts):
    held, pieces = HeldOutput("make", Settings()), []
    for start, stop in zip([0, *cuts], [*cuts, None], strict=True):
        held.add(data[start:stop])
        pieces.append(held.release(2 if stop is None else None))
    return pieces


def record_of(piece):
    return archiving.opened().record(footer_id(piece))


@settings(max_examples=40)
@given(st.lists(st.integers(0, len(RUN)), max_size=4).map(sorted))
def test_wherever_a_run_is_cut_each_line_is_shown_in_order_or_named_by_a_marker(cuts):
    lines, position = RUN.split(b"\n"), 0
    for shown in b"".join(pieces_of(RUN, cuts)).removesuffix(b"\n").split(b"\n"):
        if span := re.fullmatch(rb"\[fonn: .* lines (\d+)-(\d+)\]", shown):
            assert int(span[1]) - 1 <= position < int(span[2])
            position = int(span[2])
        elif not shown.startswith(b"[fonn: shortened"):
            assert shown == lines[position]
            position += 1
    assert position == len(lines)


def test_the_last_footer_leads_to_the_whole_run_and_savings_count_each_piece_once():
    first, last = map(record_of, pieces_of(RUN, [len(NOISY)]))
    assert (first.original, first.exit_code) == (NOISY, None)
    assert (last.original, last.exit_code) == (RUN.decode(), 2)
    assert first.native_size + last.native_size == len(RUN.decode())
    assert last.proposed.startswith("étape deux\n")


def test_an_unfinished_line_is_shown_after_the_footer():
    first, last = pieces_of(NOISY.encode() + b"test_slow PASSED\n", [len(NOISY) + 10])
    assert first.endswith(b"--grep RE]\ntest_slow ")
    assert last == b"PASSED\n"


def test_a_very_long_run_starts_a_new_original(monkeypatch):
    monkeypatch.setattr(held_output, "MAX_CONTEXT", 1_000)
    assert [record_of(piece).original for piece in pieces_of(NOISY.encode() * 2, [len(NOISY)])] == [NOISY, NOISY]


def test_json_that_is_still_being_printed_stays_exact():
    document = b'{\n  "rows": [\n' + b'    "the same value again",\n' * 400 + b'    ""\n  ]\n}\n'
    assert b"".join(pieces_of(document, [5_000])) == document


def test_a_run_that_is_left_alone_counts_once_however_many_pieces_it_has():
    words = map("".join, itertools.product("bcdfgh", repeat=4))
    data = "".join(f"made {word}\n" for word in words).encode()
    assert b"".join(pieces_of(data, [4_000, 8_000])) == data
    (counts,) = Path(paths.data_dir(), "left-alone").iterdir()
    assert counts.read_bytes().count(b"\n") == 1
