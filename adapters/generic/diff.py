"""A unified diff inside other output. Nothing in it folds, however it repeats or whatever it quotes."""

from fonn.adapters.marks import Lines, Marks
from fonn.adapters.shared.hunks import HEADING, end_of_hunk


def mark(marks: Marks, lines: Lines, words: frozenset[str]) -> None:
    index = 0
    while index < len(lines):
        if HEADING.match(lines[index]):
            start, index = index, end_of_hunk(lines, index)
            marks.claim(start, index)
        else:
            index += 1
