"""The template is in no table of cues, so nothing else would notice if it stopped working."""

from fonn.adapters import template
from fonn.adapters.marks import Marks
from fonn.engine import guard, render

PASSED = [f"pass cart/adds book {number} (3 ms)" for number in range(20)]
TRACE = [
    '   RangeError: no rate for "nl"',
    "   at rate (src/tax.js:6)",
    *(f"   at call (vendor/tester/run.js:{number})" for number in range(80, 84)),
    "   at test (test/cart.js:12)",
]
FAILURES = [line for name in ("one", "two", "three") for line in (f"** cart/totals {name}", *TRACE)]


def shortened(lines, *words):
    marks = Marks("template")
    template.mark(marks, lines, frozenset(words))
    return render.body(
        lines, render.markers_for(lines, lines, guard.verified(lines, marks.folds, [marks]))
    ).splitlines()


def test_a_run():
    assert shortened([*PASSED, *FAILURES, "done: 20 passed, 3 failed"]) == [
        "[fonn: 20 passing rows, lines 1-20]",
        "** cart/totals one",
        *TRACE[:2],
        "[fonn: 4 library frames, lines 24-27]",
        TRACE[-1],
        "[fonn: 2 more fail like cart/totals one: cart/totals two | totals three, lines 29-44]",
        "done: 20 passed, 3 failed",
    ]


def test_rows_stay_if_they_were_asked_for_or_may_be_anyones():
    run = [*PASSED, "done: 20 passed, 0 failed"]
    assert shortened(run, "--timings") == run
    assert shortened(PASSED) == PASSED


def test_a_run_that_never_ended_shows_how_far_it_got():
    assert shortened(["tester 2.1: running 40 tests", *PASSED])[-1] == PASSED[-1]
