"""A unified diff inside other output. Nothing in it folds, however it repeats or whatever it quotes."""

from fonn.adapters.marks import Lines, Marks
from fonn.adapters.shared.hunks import hunks_in


def mark(marks: Marks, lines: Lines, words: frozenset[str]) -> None:
    for hunk in hunks_in(lines, range(len(lines))):
        marks.claim(hunk.start, hunk.stop)
