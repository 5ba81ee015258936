"""Whether a part of a run, such as what `tail` let through, already tells a group."""

from __future__ import annotations

import re

from fonn.adapters.problem import VIA, Problem
from fonn.engine.groups.group import WITHIN, Group, Variant, is_diagnostic


def squeezed(line: str) -> str:
    """A kept line may have less padding than the one that was printed."""
    return " ".join(line.split()).strip("=-_ ")


def is_shown_in(text: str, group: Group) -> bool:
    """`text` has one space for each run of white space."""
    return all(_is_shown(text, variant) for variant in group.variants)


def _is_shown(text: str, variant: Variant) -> bool:
    """One failing test stands for all with its message and place, but each of a diagnostic's places needs a fix."""
    if not all(" ".join(line.removeprefix(WITHIN).split()) in text for line in variant.message.split("\n")):
        return False
    if not all(word in text for word in re.findall(r"[\w.:]+", variant.first.particulars.replace(VIA, ""))):
        return False
    if is_diagnostic(variant.first):
        return all(_has_place(text, one) and one.file in text for one in variant.members)
    if not variant.first.raised_at:
        return any(one.name in text for one in variant.members)
    return _has_place(text, variant.first)


def _has_place(text: str, problem: Problem) -> bool:
    place = problem.raised_at[1] if problem.raised_at else ""
    start = text.find(place)
    while start >= 0 and text[start + len(place) : start + len(place) + 1].isdigit():
        start = text.find(place, start + 1)
    return start >= 0
