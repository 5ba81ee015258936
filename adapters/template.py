"""A template to copy: the adapter of an imaginary test runner. docs/adding-a-format.md says what else to do.

It reads this:

    tester 2.1: running 40 tests
    pass cart/adds a book (3 ms)
    fail cart/totals a basket (5 ms)
    ** cart/totals a basket
       RangeError: no rate for "nl"
       at rate (src/tax.js:6)
       at call (vendor/tester/run.js:80)
       at test (test/cart.js:12)
    done: 39 passed, 1 failed

An adapter only says things about line numbers. It changes no text, does no I/O, and must not raise on any input:
`tail` may have cut the start off, `head` the end, and other commands' output may surround its own.
"""

from __future__ import annotations

from fonn.adapters.grammar import Grammar
from fonn.adapters.marks import Lines, Marks, Tier
from fonn.adapters.shared.failures import Failure, Role, mark_failures
from fonn.adapters.shared.frames import Frame, fold_library_frames
from fonn.adapters.shared.layout import block_end
from fonn.adapters.shared.rows import fold_rows

# Grammars stand here, at the top level: the guard refuses one that was made while the lines were at hand.
# Each matches a whole line. Give a row a definite end if it has one, so that text joined to it is not taken along.
_PASSED = Grammar(r"pass \S.* \(\d+ ms\)")
_HEADER = Grammar(r"\*\* (?P<name>(?P<suite>\w+/).+)")
_FRAME = Grammar(r"   at \S+ \((?P<place>\S+:\d+)\)")
_TOTALS = Grammar(r"done: \d+ passed, \d+ failed")
_SIGN = Grammar(r"tester \d\S*: running \d+ tests", _TOTALS)


def mark(marks: Marks, lines: Lines, words: frozenset[str]) -> None:
    """`lines` have no colour and no prefixes. `words` are the command's, and may only make an adapter keep more."""
    # A cue only suggests the format. Anyone's script may print "pass", so look for a line that is plainly the tool's.
    if not any(map(_SIGN, lines)):
        return

    failures = []
    rows_start = index = 0
    while index < len(lines):
        stop = index + 1
        if header := _HEADER(lines[index]):
            # Rows fold only outside failures: inside one, the same line is something that the test printed.
            _fold_passed(marks, lines, range(rows_start, index), words)
            rows_start = stop = block_end(lines, index + 1, depth=3)
            failures.append(_failure(marks, lines, range(index, stop), header["name"], header["suite"]))
        elif _TOTALS(lines[index]):
            _fold_passed(marks, lines, range(rows_start, index), words)
            rows_start = stop
            # Under a budget this is kept first. In a chain of commands, it also tells where the run ends.
            marks.rank(Tier.SUMMARY, (index,))
        index = stop
    # With no totals after them, the last row shows how far the run got.
    _fold_passed(marks, lines, range(rows_start, len(lines)), words, keep_last=1)

    # This folds what failures repeat, keeps other adapters out of them, and ranks them for a budget.
    mark_failures(marks, lines, failures)


def _fold_passed(marks: Marks, lines: Lines, span: range, words: frozenset[str], keep_last: int = 0) -> None:
    # Rows that a flag asked for are the answer.
    if "--timings" not in words:
        fold_rows(marks, lines, span.start, span.stop, _PASSED, "passing rows", keep_last)


def _failure(marks: Marks, lines: Lines, span: range, name: str, suite: str) -> Failure:
    # The label is what "same error as" calls it. With a title, it can also fold whole into "fails like".
    failure = Failure(name, span.start, span.stop, title=name.removeprefix(suite), prefix=suite)
    failure.names.append((span.start, name))

    found = {index: frame for index in span if (frame := _FRAME(lines[index]))}
    message = range(span.start + 1, min(found, default=span.stop))
    # A part folds when an earlier failure showed the same. Lines in no part stay.
    failure.add(Role.MESSAGE, message.start, message.stop)
    # Under a budget, this much stands for the message.
    failure.headline = message[:1]

    # A frame is a library's only if you know it to be. Here the first frame is the one that raised.
    frames = [Frame(index, index + 1, frame["place"].startswith("vendor/")) for index, frame in found.items()]
    if frames:
        fold_library_frames(marks, frames, frames[0], _FRAME)
    if own := [frame.start for frame in frames if not frame.library]:
        failure.add(Role.FRAMES, frames[0].start, own[-1])
        failure.locations = (own[-1],)
        failure.place = (own[-1], found[own[-1]]["place"])
    return failure
