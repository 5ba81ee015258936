"""A label says briefly what is hidden. It gives no verdict, counts nothing else, and refers to one earlier thing."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Sequence

from fonn.adapters.marks import Fold, Kind, Lines, Marks
from fonn.adapters.shared.rows import per_line
from fonn.adapters.shared.worth import LONGEST_LABEL, LONGEST_MARKER
from fonn.engine import render
from fonn.engine.guard.refusal import Refusal

_VERDICTS = frozenset((
    "passed", "pass", "passes", "ok", "okay", "success", "succeeded", "succeeds", "successful", "successfully",
    "green", "clean", "good", "fine", "fixed", "works", "failed",
))  # fmt: skip
_NONE_OR_ALL = frozenset(("no", "none", "nothing", "zero", "all", "every", "everything"))
# What follows a number that counts the fold's own lines, or that ends a list of places.
_AFTER_A_NUMBER = frozenset(("more", "times", "line", "lines", "same", "again", "at", "listed", "with", "from"))
_POINTERS = ("as previous", "the previous", "last marker", "the marker above")


def check(fold: Fold, marks: Marks, lines: Lines) -> None:
    if not 0 <= fold.count <= fold.stop - fold.start:
        raise Refusal("the label counts more than the fold hides")
    if fold.kind is Kind.NOISE and any(map(str.isdigit, fold.label)):
        raise Refusal("the label has a number of its own")
    if "\n" in fold.label:
        raise Refusal("the label is not one line")
    own_words = fold.label.replace(fold.refers_to, "…") if fold.refers_to else fold.label
    if not _are_quotes(_statements(own_words), fold, lines):
        raise Refusal("the label gives a verdict or a total of its own")
    if not _are_quotes([pointer for pointer in _POINTERS if pointer in own_words], fold, lines):
        raise Refusal("the label points at a neighbour, and makes no sense by itself")
    if not _refers_to_one_thing(fold, marks):
        raise Refusal("the label does not single out one earlier thing")


def check_length(placed: Sequence[Fold]) -> None:
    """For folds in the original's lines, whose labels have their stream's name."""
    for fold in placed:
        if (fold.quotes or len(fold.label) > LONGEST_LABEL) and len(render.marker_of([fold]).text) > LONGEST_MARKER:
            raise Refusal(f"its marker would be longer than {LONGEST_MARKER} characters")


def _are_quotes(texts: list[str], fold: Fold, lines: Lines) -> bool:
    if not texts:
        return True
    quotable = [*lines[fold.start : fold.stop], *(lines[line] for line in (*fold.anchors, *fold.source))]
    whole = " ".join(quotable).lower()
    return all(text in whole for text in texts)


@per_line
def _statements(label: str) -> list[str]:
    """The words that speak of how a run went. A label may have them only as a quote, as of a test's name."""
    words = label.lower().split(" ")
    found = []
    for before, word, after in zip(["", *words], words, [*words[1:], ""], strict=False):
        after = after.rstrip(".,;:!")
        is_before_a_word = after.isalpha()
        if word.rstrip(".,;!") in _VERDICTS:
            # "Passed rows" says what is hidden. "Tests passed" says how they went.
            subject = before if before.isalpha() and before != "more" else ""
            if subject or not is_before_a_word:
                found.append(f"{subject} {word.rstrip('.,;!')}".lstrip())
        elif is_before_a_word and (word in _NONE_OR_ALL or (word.isdigit() and after not in _AFTER_A_NUMBER)):
            found.append(f"{word} {after}")
    return found


def _refers_to_one_thing(fold: Fold, marks: Marks) -> bool:
    name = fold.refers_to
    if not name:
        # The adapter may have forgotten to say what its "same error as X" refers to.
        name = fold.label.partition(" as ")[2]
        if not fold.label.startswith("same ") or name not in marks.names_at:
            return True
    return name in fold.label and bisect_left(marks.names_at.get(name, ()), fold.start) == 1
