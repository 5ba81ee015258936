import pytest

from fonn.adapters.marks import Marks
from fonn.engine import guard

LINES = [
    "ok 1",
    "ok 2",
    "error 3",
    "frame a",
    "frame b",
    "ok 1",
    "ok 2",
    "n 1",
    "n 2",
    "n 3",
    "error 4",
    "error 5",
    "error 6",
]


def is_ok(line):
    return line.startswith("ok")


def is_frame(line):
    return line.startswith("frame")


def accepted(propose, other=None):
    mine, theirs = Marks("mine"), Marks("theirs")
    propose(mine)
    if other:
        other(theirs)
    return [(fold.start, fold.stop) for fold in guard.verified(LINES, mine.folds, [mine, theirs])]


@pytest.mark.parametrize(
    ("propose", "spans"),
    [
        (lambda marks: marks.noise(0, 2, "rows", is_ok), [(0, 2)]),
        (lambda marks: marks.noise(0, 3, "rows", is_ok), []),
        (lambda marks: marks.noise(0, 2, "two\nlines", is_ok), []),
        (lambda marks: marks.noise(12, 99, "rows", bool), []),
        (lambda marks: marks.repeat(5, 7, 0, "same"), [(5, 7)]),
        (lambda marks: marks.repeat(5, 8, 0, "same"), []),
        (lambda marks: marks.repeat(0, 2, 5, "same"), []),
        (lambda marks: (marks.noise(0, 2, "rows", is_ok), marks.repeat(5, 7, 0, "same")), [(0, 2)]),
        (lambda marks: marks.context(3, 4, "frames", is_frame, [4]), [(3, 4)]),
        (lambda marks: marks.context(3, 5, "frames", is_frame, [4]), []),
        (lambda marks: (marks.context(3, 4, "frames", is_frame, [4]), marks.noise(4, 5, "rows", is_frame)), [(3, 4)]),
        (lambda marks: marks.similar(8, 9), [(8, 9)]),
        (lambda marks: marks.similar(8, 10), []),
        (lambda marks: marks.similar(11, 12), []),
    ],
)
def test_only_what_can_be_verified_passes(propose, spans):
    assert accepted(propose) == spans


def test_another_adapters_claim_keeps_folds_out():
    assert accepted(lambda marks: marks.noise(0, 2, "rows", is_ok), lambda marks: marks.claim(1, 4)) == []
