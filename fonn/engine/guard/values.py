"""What a reader compares sign by sign: the rows of a diff, and the values in an assertion."""

from __future__ import annotations

import re

from fonn.adapters.marks import Fold, Lines
from fonn.adapters.shared.hunks import hunks_in

# A diff with no heading is known by a row of each sign, in one column and at most this far apart.
_NEAR = 40
_QUOTED = r"""'[^']*+'|"[^"]*+"|`[^`]*+`"""
_OPENS_A_COMPARISON = ("E   ", "- ", "+ ", "? ")
_COMPARES = ("assert ", "xpected:", "ctual:", "eceived:", " == ", " != ")


def rows_of_diffs(fold: Fold, lines: Lines) -> list[int]:
    """Those of the fold's lines that belong to a diff."""
    texts = map(str.lstrip, lines[fold.start : fold.stop])
    signed = [index for index, text in enumerate(texts, fold.start) if text[:1] in "+-@" and text]
    if not signed:
        return []
    near = range(max(fold.start - _NEAR, 0), min(fold.stop + _NEAR, len(lines)))
    in_hunks = {line for hunk in hunks_in(lines, near) for line in hunk}
    signs = {_sign(lines[index]) for index in near}
    opposites = {sign.translate({ord("+"): "-", ord("-"): "+"}) for sign in signs if sign}
    in_hunks.update(index for index in signed if _sign(lines[index]) in opposites)
    return sorted(in_hunks.intersection(range(fold.start, fold.stop)))


def _sign(line: str) -> str:
    """With its indent. A rule, an arrow or a flag such as `--verbose` is no sign."""
    text = line.lstrip()
    return line[: len(line) - len(text) + 1] if text[:1] in ("+", "-") and text[1:2] not in ("+", "-", ">") else ""


def are_unchanged(line: str, shrunk: str) -> bool:
    """Whether shrinking a line's padding has left the values in it as they were."""
    if line == shrunk:
        return True
    if not {"'", '"', "`"}.isdisjoint(line) and re.findall(_QUOTED, line) != re.findall(_QUOTED, shrunk):
        return False
    return not line.lstrip().startswith(_OPENS_A_COMPARISON) and not any(map(line.__contains__, _COMPARES))
