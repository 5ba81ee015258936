"""A label says what is hidden. It gives no verdict, counts nothing but that, and refers to one earlier thing."""

from __future__ import annotations

from bisect import bisect_left

from fonn.adapters.marks import Fold, Kind, Lines, Marks
from fonn.adapters.shared.rows import per_line
from fonn.engine.guard.refusal import Refusal

_VERDICTS = frozenset((
    "passed", "pass", "passes", "ok", "okay", "success", "succeeded", "succeeds", "successful", "successfully",
    "green", "clean", "good", "fine", "fixed", "works", "failed",
))  # fmt: skip
_NONE_OR_ALL = frozenset(("no", "none", "nothing", "zero", "all", "every", "everything"))
# What follows a number that counts the fold's own lines, or that ends a list of places.
_AFTER_A_NUMBER = frozenset(("more", "times", "line", "lines", "same", "again", "at", "listed", "with", "from"))


def check(fold: Fold, marks: Marks, lines: Lines) -> None:
    if not 0 <= fold.count <= fold.stop - fold.start:
        raise Refusal("the label counts more than the fold hides")
    if fold.kind is Kind.NOISE and any(map(str.isdigit, fold.label)):
        raise Refusal("the label has a number of its own")
    for label in {fold.label, fold.brief}:
        if "\n" in label:
            raise Refusal("the label is not one line")
        if statements := _statements(label.replace(fold.refers_to, "…") if fold.refers_to else label):
            quotable = [*lines[fold.start : fold.stop], *(lines[line] for line in (*fold.anchors, *fold.source))]
            text = " ".join(quotable).lower()
            if not all(statement in text for statement in statements):
                raise Refusal("the label gives a verdict or a total of its own")
    if not _refers_to_one_thing(fold, marks):
        raise Refusal("the label does not single out one earlier thing")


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
