"""The guard's rules, each against a fold that holds and the nearest one that does not."""

import pytest
from support import dry_run, guarded

from fonn.adapters.grammar import Grammar
from fonn.adapters.marks import Marks, Tier, Twin
from fonn.adapters.shared.trouble import reports_in, reports_trouble
from fonn.engine import describing, render
from fonn.engine.guard import Guard
from fonn.engine.ledger import Ledger
from fonn.engine.streams.stream import Stream

LINES = ["ok 1", "ok 2", "odd 3", "frame a", "frame b", "ok 1", "ok 2", "n 1", "n 2", "n 3"]
OK = Grammar(r"ok \d")
FRAME = Grammar(r"frame \w")
FRAME_AND_SOURCE = Grammar(FRAME, free=r".*")
ANYTHING = Grammar(r".*")
ANYTHING_INDENTED = Grammar(r" {4}.*")
DIAGNOSTIC = Grammar(r"\S+:\d+: error: .*")
MAVEN = Grammar(r"\[ERROR\] .*", advice=("[ERROR] -> [Help 1]",))


def accepted(propose, lines=LINES, other=None):
    mine, theirs = Marks("mine"), Marks("theirs")
    propose(mine)
    if other:
        other(theirs)
    return [(fold.start, fold.stop) for fold in guarded(lines, mine, theirs)[0]]


@pytest.mark.parametrize(
    ("propose", "spans"),
    [
        (lambda marks: marks.noise(0, 2, "rows", OK, 2), [(0, 2)]),
        (lambda marks: marks.noise(0, 3, "rows", OK), [(0, 2)]),
        (lambda marks: marks.context(2, 5, "frames", FRAME, [0]), []),
        (lambda marks: marks.noise(0, 2, "two\nlines", OK), []),
        (lambda marks: marks.noise(0, 2, "213 rows", OK), []),
        (lambda marks: marks.noise(0, 2, "rows", OK, 3), []),
        (lambda marks: marks.noise(9, 99, "rows", OK), []),
        (lambda marks: marks.repeat(5, 7, 0, "same"), [(5, 7)]),
        (lambda marks: marks.repeat(5, 8, 0, "same"), []),
        (lambda marks: marks.repeat(0, 2, 5, "same"), []),
        (lambda marks: (marks.noise(0, 2, "rows", OK), marks.repeat(5, 7, 0, "same")), [(0, 2)]),
        (lambda marks: marks.context(3, 4, "frames", FRAME, [4]), [(3, 4)]),
        (lambda marks: marks.context(3, 4, "frames", FRAME, []), []),
        (lambda marks: marks.context(3, 4, "frames", FRAME, [99]), []),
        (lambda marks: marks.context(3, 5, "frames", FRAME, [4]), []),
        (lambda marks: marks.similar(8, 9, (7, 9)), [(8, 9)]),
        (lambda marks: marks.similar(6, 8, (5, 8)), []),
    ],
)
def test_only_what_can_be_verified_passes(propose, spans):
    assert accepted(propose) == spans


@pytest.mark.parametrize(
    ("line", "label", "is_accepted"),
    [
        ("skipped [Cart@9e1f size = 3]", "skipped, the first cart", True),
        ("skipped [Cart@9e1f size = 4]", "skipped, the first cart", False),
        ("skipped [Cart@9e1f size = 3]", "the first cart", False),
    ],
)
def test_a_reworded_line_differs_only_in_hashes_and_in_what_its_marker_quotes(line, label, is_accepted):
    def propose(marks):
        marks.register_name("the first cart", 0)
        marks.reworded(1, 0, label, [("lost", "skipped")], "the first cart")

    assert bool(accepted(propose, ["lost [Cart@5d1e09bc size = 3]", line])) == is_accepted


def test_a_later_fold_cannot_hide_an_anchor():
    def propose(marks):
        marks.context(3, 4, "frames", FRAME, [4])
        marks.noise(4, 5, "rows", FRAME)

    assert accepted(propose) == [(3, 4)]


@pytest.mark.parametrize(
    "hide", [lambda marks: marks.noise(0, 2, "rows", OK), lambda marks: marks.context(0, 2, "rows", OK, [2])]
)
def test_an_anchor_that_is_already_hidden_is_none(hide):
    assert accepted(lambda marks: (hide(marks), marks.context(3, 5, "frames", FRAME, [1]))) == [(0, 2)]


def test_two_folds_cannot_each_be_the_others_copy():
    lines = ["head", "told", "head", "told"]
    assert accepted(lambda marks: (marks.retold(1, 2, "below", [3]), marks.repeat(2, 4, 0, "above")), lines) == [(1, 2)]


def test_another_adapters_claim_keeps_folds_out():
    assert accepted(lambda marks: marks.noise(0, 2, "rows", OK), other=lambda marks: marks.claim(1, 4)) == [(0, 1)]


def test_a_grammar_is_a_pattern_declared_before_any_output():
    for rows in (Grammar(r"ok \d"), Grammar(OK), OK.pattern.fullmatch, set(LINES).__contains__, bool):
        assert accepted(lambda marks, rows=rows: marks.noise(0, 2, "rows", rows)) == []


def test_a_grammar_that_takes_any_text_vouches_for_none():
    assert accepted(lambda marks: marks.noise(0, 2, "rows", ANYTHING)) == []
    assert accepted(lambda marks: marks.noise(0, 1, "rows", ANYTHING_INDENTED), ["    source"]) == []


@pytest.mark.parametrize(
    ("lines", "anchors", "holds"),
    [
        (["frame a", "  x = 1", "  y = 2", "end"], [], True),
        (["start", "  x = 1", "  y = 2", "frame a"], [], True),
        (["start", "  x = 1", "  y = 2", "end", "frame a"], [], False),
        (["start", "  x = 1", "  y = 2", "end", "frame a"], [4], True),
        (["frame a", "x = 1", "y = 2", "frame b"], [], True),
        (["frame a", "x = 1", "y = 2", "end"], [0], False),
    ],
)
def test_free_text_needs_a_row_to_vouch_for_it(lines, anchors, holds):
    assert bool(accepted(lambda marks: marks.noise(1, 3, "source", FRAME_AND_SOURCE, anchors=anchors), lines)) is holds


@pytest.mark.parametrize(
    ("text", "holds"),
    [("  the pump", True), ("the pump has seized", True), ("pump has seized", False), ("the valve", False)],
)
def test_a_retelling_is_text_of_its_anchors(text, holds):
    assert bool(accepted(lambda marks: marks.retold(2, 3, "above", [0, 1]), ["the pump", "has seized", text])) is holds


@pytest.mark.parametrize("tier", [Tier.SUMMARY, Tier.MESSAGE, Tier.NAME, Tier.WARNING])
def test_a_line_that_any_adapter_ranks_stays_unless_its_text_does(tier):
    def rank(marks):
        marks.rank(tier, [0, 3])

    assert accepted(lambda marks: marks.noise(3, 5, "rows", FRAME), other=rank) == [(4, 5)]
    assert accepted(lambda marks: (marks.noise(0, 2, "rows", OK), marks.noise(5, 7, "rows", OK)), other=rank) == [
        (0, 2),
        (6, 7),
    ]


@pytest.mark.parametrize(("label", "holds"), [("same error at b.c:7", True), ("same error", False)])
def test_a_name_is_hidden_only_if_the_marker_quotes_it(label, holds):
    def propose(marks):
        marks.quote(1, "b.c:7")
        marks.context(1, 2, label, DIAGNOSTIC, [0])

    assert bool(accepted(propose, ["a.c:3: error: no such type", "b.c:7: error: no such type"])) is holds


def test_trouble_stays_unless_its_text_does():
    lines = ["a.c:3: error: no such type", "b.c:7: error: no such field"]
    assert accepted(lambda marks: marks.context(1, 2, "same error at b.c:7", DIAGNOSTIC, [0]), lines) == []


@pytest.mark.parametrize(
    ("first", "second", "holds"),
    [
        ("[ERROR] it broke", "[ERROR] -> [Help 1]", True),
        ("[ERROR] it broke", "[ERROR] -> [Help 2]", False),
        ("all is well", "[ERROR] -> [Help 1]", False),
    ],
)
def test_stock_advice_goes_only_below_an_error_that_stays(first, second, holds):
    assert bool(accepted(lambda marks: marks.context(1, 2, "advice", MAVEN, [0]), [first, second])) is holds


@pytest.mark.parametrize(
    ("line", "is_trouble"),
    [
        ("Error: boom", True),
        ("      java.io.IOException: boom", True),
        ("2031-05-04T09:30:00Z ERROR boom", True),
        ("[09:30:00] WARNING: boom", True),
        ("panic: boom", True),
        ("src/a.c:3:9: warning: boom", True),
        ("  ✓ adds (3 ms)TypeError: boom", True),
        ("=== 3 failed, 2 passed in 0.1s ===", True),
        ("tests/test_web.py::test_error_page PASSED", False),
        ("  keeps a cart for a customerError: boom", True),
        ("  keeps a cart[ERROR] boom", True),
        ("  keeps a cartERROR worker: boom", True),
        ("t.py::test_a[1] WARNING: boom [weekly] PASSED", True),
        ("t.py::test_a[2-Error: no value] PASSED", False),
        ('    log("Error: no value")', False),
        ("  ✓ retries after 0 errors", False),
        ("  Error handling", False),
        ("    ERROR = 40", False),
        ("    except ValueError:", False),
    ],
)
def test_reporting_trouble_is_more_than_mentioning_it(line, is_trouble):
    assert reports_trouble(line) is is_trouble
    assert [position for position, _ in reports_in(["quiet", line])] == ([1] if is_trouble else [])


MODEL = ["1) adds (3 ms)", "n = 1", "  add(n)", "KeyError: 'vat'", "t.py:5: in adds"]
TWIN = ["2) sums (9 ms)", "n = 2", "  sum(n)", "KeyError: 'vat'", "t.py:8: in sums"]
LABEL = "1 more fails like adds; at t.py:8: sums with n = 2"


def is_like(twin_lines=TWIN, label=LABEL, source=(7,), bearers=(0,), place="t.py:8"):
    model, twin = (
        Twin(range(5), "t.py:5", frozenset([2])),
        Twin(range(5, 5 + len(twin_lines)), place, frozenset(source)),
    )
    model.header, model.arguments = (0,), frozenset([1])
    twin.header, twin.arguments, twin.name, twin.values = (5,), frozenset([6]), "sums", "n = 2"

    def propose(marks):
        for line in bearers:
            marks.register_name("adds", line)
        marks.like("adds", model, [twin], label)

    return bool(accepted(propose, MODEL + twin_lines))


def changed(position, line):
    return [*TWIN[:position], line, *TWIN[position + 1 :]]


def test_a_twin_differs_only_in_what_is_quoted_and_in_source_at_its_place():
    assert is_like()
    assert not is_like(changed(0, "2) divides (9 ms)"))
    assert not is_like(changed(1, "n = 3"))
    assert not is_like(changed(2, "  Error: boom"))
    assert not is_like(changed(3, "KeyError: 'net'"))
    assert not is_like(changed(4, "t.py:9: in sums"))
    assert not is_like([*TWIN, "a print"])
    assert not is_like(source=(7, 8))
    assert not is_like(changed(4, "t.py:5: in sums"), place="t.py:5")


@pytest.mark.parametrize("quoted", ["t.py:8", "sums", "n = 2", "adds"])
def test_what_differs_is_really_in_the_marker(quoted):
    assert not is_like(label=LABEL.replace(quoted, ""))


def test_a_marker_names_exactly_one_earlier_thing():
    assert not is_like(bearers=())
    assert not is_like(bearers=(0, 3))
    assert is_like(bearers=(0, 5))

    def propose(marks):
        marks.register_name("TestNew", 0)
        marks.register_name("TestNew", 3)
        marks.repeat(5, 7, 0, "same error as TestNew")

    assert accepted(propose) == []


def test_a_series_is_told_only_by_lines_that_are_shown():
    lines = [f"ok {n}" for n in range(8)]
    assert accepted(lambda marks: marks.counted(2, 7), lines) == [(2, 7)]
    assert accepted(lambda marks: (marks.noise(0, 1, "rows", OK), marks.counted(2, 7)), lines) == [(0, 1)]
    assert accepted(lambda marks: (marks.counted(2, 7), marks.noise(7, 8, "rows", OK)), lines) == [(2, 7)]


@pytest.mark.parametrize("kind", ["repeat", "like"])
def test_a_witness_is_not_folded_as_the_copy_of_a_line_that_is_hidden(kind):
    """The first error goes because the second stays, so the second cannot go because of the first."""
    first = ["1) adds", "frame a", "a.c:3: error: no such type", "end"]
    lines = [*first, "2) sums" if kind == "like" else first[0], *first[1:]]

    def copy(marks):
        model, twin = Twin(range(4), "", frozenset()), Twin(range(4, 8), "", frozenset())
        model.header, twin.header, twin.name = (0,), (4,), "sums"
        marks.register_name("adds", 0)
        if kind == "like":
            marks.like("adds", model, [twin], "1 more fails like adds: sums")
        else:
            marks.repeat(4, 8, 0, "same")

    assert accepted(copy, lines) == [(4, 8)]
    assert accepted(lambda marks: (marks.context(2, 3, "below", DIAGNOSTIC, [0]), copy(marks)), lines) == [(2, 3)]


def test_a_number_in_a_retelling_is_whole():
    def is_retold(entry):
        lines = ["Cart.total(Cart.java:120)", "the sum is wrong", f"[ERROR] Cart.total:{entry} the sum is wrong"]
        return bool(accepted(lambda marks: marks.context(2, 3, "retold", MAVEN, [0, 1]), lines))

    assert is_retold("120")
    assert not is_retold("12")


def test_a_place_is_not_quoted_by_a_longer_one():
    def propose(marks):
        marks.quote(1, "b.c:7")
        marks.context(1, 2, "same error at b.c:72", DIAGNOSTIC, [0])

    assert accepted(propose, ["a.c:3: error: no such type", "b.c:7: error: no such type"]) == []


def test_an_inner_streams_fold_hides_no_line_that_the_outer_one_ranks():
    lines = ["[x] ok 1", "[x] ok 2", "[x] ok 3", "frame a"]
    outer, inner = Stream("", range(4), lines), Stream("x", range(3), [line[4:] for line in lines[:3]])
    outer.marks, inner.marks = [Marks("outer")], [Marks("inner")]
    outer.marks[0].rank(Tier.SUMMARY, [1])
    inner.marks[0].noise(0, 3, "rows", OK, 3)
    ledger = Ledger(4, [range(4)])
    for stream in (outer, inner):
        describing.enter(stream, stream.marks, ledger)
    assert [(fold.start, fold.stop) for fold in Guard([outer, inner], ledger).verified_folds()] == [(0, 1), (2, 3)]


def test_a_generic_fold_leaves_the_lines_that_an_earlier_one_needs():
    text = "".join(f"stored batch {n} of the nightly export\n" for n in range(40))
    delivered = dry_run(text, level="similar").text
    assert [int(line.split()[2]) for line in delivered.splitlines() if line.startswith("stored")] == [0, 1, 39]


@pytest.mark.parametrize(
    ("between", "model_span", "hides_the_model", "holds"),
    [
        ("", range(2), False, True),
        ("a print", range(2), False, False),
        ("", range(3, 5), False, False),
        ("", range(2), True, False),
    ],
)
def test_twins_follow_each_other_below_a_failure_that_is_shown(between, model_span, hides_the_model, holds):
    lines = ["ok 1", "frame a", "", "ok 2", "frame a", between, "ok 3", "frame a"]
    twins = [Twin(range(3, 5), "", frozenset()), Twin(range(6, 8), "", frozenset())]
    twins[0].name, twins[1].name = "2", "3"

    def propose(marks):
        marks.register_name("first", 0)
        marks.like("first", Twin(model_span, "", frozenset()), twins, "2 more fail like first: 2 | 3")
        if hides_the_model:
            marks.noise(0, 1, "rows", OK)
            marks.noise(1, 2, "rows", FRAME)

    assert ((3, 8) in accepted(propose, lines)) is holds


def test_the_label_of_noise_has_no_number_even_if_its_rows_do():
    assert accepted(lambda marks: marks.noise(0, 2, "rows up to 2", OK)) == []


def test_a_heading_that_the_marker_has_no_room_for_stays():
    headings = [f"  the {name} of the shop, and all that a customer can do with it" for name in "abcdefghijkl"]
    lines = [line for heading in headings for line in (heading, *["frame a"] * 10)]
    marks = Marks("mine")
    marks.noise(0, len(lines), "rows", FRAME_AND_SOURCE, 120)
    folds, _ = guarded(lines, marks)
    markers = render.markers_for(lines, lines, folds)
    assert max(len(marker.text) for marker in markers) <= 400
    assert sum(fold.count for fold in folds) == 120
    assert [heading for heading in headings if heading.strip() not in render.body(lines, markers)] == []
    assert len(markers) <= 3


def among_others(lines, fold):
    """The accepted folds of a nameless stream that has every other line of the output."""
    stream = Stream("", list(range(0, 2 * len(lines), 2)), lines)
    stream.has_company, stream.marks = True, [Marks("identical")]
    fold(stream.marks[0])
    return Guard([stream], Ledger(2 * len(lines), [range(2 * len(lines))])).verified_folds()


def test_no_marker_would_seem_to_speak_of_another_streams_line():
    assert among_others(["ok 1"] * 3, lambda marks: marks.noise(1, 3, "rows", OK, 2))
    assert not among_others(["ok 1"] * 3, lambda marks: marks.repeat(1, 3, 0, "more identical lines", count=2))


def test_a_list_of_names_is_not_left_to_a_piece_that_is_too_small_for_it():
    label = "frames of " + ", ".join(["the shop"] * 10)
    assert not among_others(["ok 1", "frame a", "frame b"], lambda marks: marks.context(1, 3, label, FRAME, [0]))


def test_a_heading_that_mentions_trouble_stays_as_a_line():
    lines = ["frame a", "  upload timed out", "frame b"]
    assert accepted(lambda marks: marks.noise(0, 3, "rows", FRAME_AND_SOURCE), lines) == [(0, 1), (2, 3)]
