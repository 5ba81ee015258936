"""Honest mistakes: an adapter that ranks nothing, with a grammar or a label that is a little too loose."""

import pytest
from support import dry_run

from fonn.adapters import registry
from fonn.adapters.grammar import Grammar

ROWS = [f"suite > case {name} holds ... ok" for name in ("amber", "birch", "cedar", "dune", "elm", "fern")]
# Each takes the rows above, and by mistake much else. None takes plain prose, which the guard would see at once.
LOOSE = Grammar(r"(?!\s*+(?:the pump|Lost 3)).*")
SOURCE = Grammar(r"at \S+", free=r"\s.*")
RETOLD = Grammar(r"\[ERROR\] .*")


@pytest.fixture
def delivered(monkeypatch):
    def deliver(lines, describe):
        monkeypatch.setattr(registry.Formats, "suggested_by", lambda self, lines: ["pytest"])
        monkeypatch.setattr(registry.Formats, "_adapter", lambda self, name: lambda marks, *_: describe(marks))
        return dry_run("\n".join(lines) + "\n").text

    return deliver


FACTS = [
    "t.py::test_total FAILED [ 50%]",
    "t.py::test_total ERROR",
    "test_total (shop.CartTest.test_total) ... FAIL",
    "test cart::total ... FAILED",
    "CartTest > total() FAILED",
    "not ok 2 - total",
    "  ✕ total (3 ms)",
    "  × total 3ms",
    "(fail) cart > total [0.30ms]",
    "  adds the total (FAILED - 1)",
    "--- FAIL: TestTotal (0.00s)",
    "[  FAILED  ] Cart.Total (0 ms)",
    "[gw0] [ 50%] FAILED t.py::test_total",
    "total ... FAILED 12ms",
    "not ok 2",
    "1 test failed",
    "# fail 1",
    "Build FAILED.",
    "assertion failed: net == gross",
    "59 passed, 1 failed",
    "60 examples, 1 failure",
    "Tests run: 60, Failures: 1",
    "Tests: 60, Assertions: 71, Errors: 2.",
    "Found 3 errors",
    "  2 failing",
    "make: *** [Makefile:4: test] Error 2",
    "make[1]: *** No rule to make target 'test'.  Stop.",
    "Traceback (most recent call last):",
    "AssertionError",
    "    java.lang.NullPointerException",
    "expected 3 to equal 4",
    "    Expected: 4",
]


@pytest.mark.parametrize("fact", FACTS)
def test_a_loose_grammar_hides_its_rows_and_no_fact_among_them(delivered, fact):
    text = delivered([*ROWS, fact, *ROWS], lambda marks: marks.noise(0, 13, "rows", LOOSE, 13))
    assert text.splitlines()[:3] == ["[fonn: 6 rows, lines 1-6]", fact, "[fonn: 6 rows, lines 8-13]"]


@pytest.mark.parametrize("fact", FACTS)
def test_nor_does_a_fact_go_as_free_text(delivered, fact):
    lines = ["at a.js:1", *(f"    {row}" for row in (*ROWS, fact)), "at b.js:2"]
    assert fact in delivered(lines, lambda marks: marks.context(1, 8, "source", SOURCE, [0]))
    lines[7] = ""
    assert ROWS[0] not in delivered(lines, lambda marks: marks.context(1, 8, "source", SOURCE, [0]))


def test_a_failing_row_goes_only_if_its_own_name_stays(delivered):
    lines = [*ROWS, "  ✕ total (3 ms)", "  ✕ total (4 ms)", "  ✕ tax (1 ms)", "● cart › total", "● cart › tax rate"]

    def describe(marks):
        marks.noise(0, 9, "rows", LOOSE, 9)
        marks.quote(9, "cart › total")

    assert delivered(lines, describe).splitlines()[:3] == ["[fonn: 7 rows, lines 1-7]", *lines[7:9]]


WHY = ", which the ledger of the branch office has had in its books since the last audit"


@pytest.mark.parametrize(
    ("shown", "hidden", "is_the_same"),
    [
        ("the sum is off by 100", "the sum is off by 100", True),
        ("the sum is off by 100", "the sum is off by 10", False),
        ("the sum is off by 10.5", "the sum is off by 10", False),
        ("the sum is off by -10", "the sum is off by 10", False),
        ("the refund is not allowed", "the refund is allowed", False),
        ("not allowed", "allowed", False),
        ("the refund is allowed: false", "the refund is allowed", False),
        ("expected 3 but got 4", "expected 4 but got 3", False),
        ("expected: shop.net, got: shop.gross", "expected: shop.gross, got: shop.net", False),
    ],
)
@pytest.mark.parametrize("told_as", ["the same", "a closing list"])
def test_a_retelling_says_the_same(delivered, shown, hidden, is_the_same, told_as):
    for before, after in ((f"sum{WHY}: ", ""), ("", WHY)):
        lines = ["shop.CartTest.total", f"AssertionFailure: {before}{shown}{after}", "Results"]
        if told_as == "the same":
            lines.append(f"    {before}{hidden}{after}")
            text = delivered(lines, lambda marks: marks.retold(3, 4, "as above", [1]))
        else:
            lines.append(f"[ERROR]   CartTest.total {before}{hidden}{after}")
            text = delivered(lines, lambda marks: marks.context(3, 4, "retold", RETOLD, [0, 1]))
        assert ("[fonn: " in text) is is_the_same


def test_retold_lines_keep_their_order(delivered):
    told = [f"Wanted{WHY}:", "3", f"Found{WHY}:", "4"]
    for again, is_the_same in ((told, True), ([told[0], "4", told[2], "3"], False)):
        lines = [*(f"E   {line}" for line in told), "Summary", *again]
        assert ("[fonn: " in delivered(lines, lambda marks: marks.retold(5, 9, "as above", range(4)))) is is_the_same


@pytest.mark.parametrize(
    "diff",
    [
        ["    - the total is 12", "    + the total is 14"],
        ["    -3", "      kept", "    +4"],
        ["@@ -1,2 +1,1 @@", " kept", "-gone"],
    ],
)
@pytest.mark.parametrize("kind", ["noise", "context"])
def test_a_diff_stays_even_inside_the_adapters_own_claim(delivered, diff, kind):
    lines = ["at a.js:1", *ROWS, *diff, *ROWS]

    def describe(marks):
        marks.claim(0, len(lines))
        getattr(marks, kind)(1, len(lines), "rows", LOOSE, anchors=[0])

    kept = delivered(lines, describe).splitlines()
    assert [line for line in diff if line not in kept and line != "      kept"] == []


@pytest.mark.parametrize(
    "label",
    [
        "all tests passed",
        "all 213 tests passed",
        "213 tests",
        "Build succeeded.",
        "no errors",
        "OK!",
        "build successful",
        "nothing failed",
    ],
)
@pytest.mark.parametrize("kind", ["noise", "context", "repeat"])
def test_a_label_gives_no_verdict(delivered, kind, label):
    lines = [row.removesuffix(" ... ok") for row in ROWS * 2]
    folds = {
        "noise": lambda marks, label: marks.noise(6, 12, label, LOOSE),
        "context": lambda marks, label: marks.context(6, 12, label, LOOSE, [0]),
        "repeat": lambda marks, label: marks.repeat(6, 12, 0, label),
    }
    assert label not in delivered(lines, lambda marks: folds[kind](marks, label))
    assert "[fonn: passed rows" in delivered(lines, lambda marks: folds[kind](marks, "passed rows"))


def test_a_label_may_quote_a_name_that_reads_like_a_verdict(delivered):
    lines = ["1) says that all tests passed", *ROWS]
    assert "[fonn: " in delivered(lines, lambda marks: marks.context(1, 7, "rows of all tests passed", LOOSE, [0]))


@pytest.mark.parametrize(
    "line",
    ["assert 'a    b' == 'a b'", 'not "a    b" but "a b"', "E     - a    b", "  + a    b  ", "Received: a    b"],
)
def test_padding_inside_a_value_does_not_shrink(delivered, line):
    text = delivered([line, "a.py      12     80%"], lambda marks: marks.padding(0, 2, gaps=True))
    assert text.splitlines()[:2] == [line, "a.py  12  80%"]
