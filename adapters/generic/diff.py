"""A unified diff inside other output. Nothing in it folds, however it repeats or whatever it quotes."""

import re

from fonn.adapters.marks import Lines, Marks

_HUNK = re.compile(r"@@ -\d+(?:,(\d{1,9}))? \+\d+(?:,(\d{1,9}))? @@")


def mark(marks: Marks, lines: Lines, words: frozenset[str]) -> None:
    index = 0
    while index < len(lines):
        hunk = _HUNK.match(lines[index])
        start, index = index, index + 1
        if hunk:
            old, new = int(hunk[1] or 1), int(hunk[2] or 1)
            while (
                (old > 0 or new > 0) and index < len(lines) and (sign := lines[index][:1]) in ("", " ", "+", "-", "\\")
            ):
                old, new, index = old - (sign in " -"), new - (sign in " +"), index + 1
            marks.claim(start, index)
