"""Under the first diagnostic with a message, the count and the places of the hidden ones that have it too."""

from __future__ import annotations

from collections.abc import Sequence

from fonn.adapters.marks import Lines
from fonn.adapters.problem import Problem
from fonn.adapters.shared.layout import all_blank
from fonn.adapters.shared.worth import LONGEST_LABEL
from fonn.engine.groups.group import place_of
from fonn.engine.groups.roll import Form, Roll
from fonn.engine.render import Marker, Note, with_notes


def with_places_listed(markers: Sequence[Marker], problems: Sequence[Problem], bare: Lines) -> list[Marker]:
    hiding = _by_line(markers)
    firsts = {problem.span[-1]: problem for problem in problems}
    notes = []
    relabelled: dict[Marker, Marker] = {}
    for end, repeats in hidden_repeats(markers, problems).items():
        # What is under the list must be that diagnostic, even where its end is hidden among another stream's lines.
        own_lines = firsts[end].span if end in firsts else ()
        line = next((line for line in reversed(own_lines) if line not in hiding and bare[line].strip()), end)
        texts = _texts(repeats)
        marker = hiding.get(repeats[0].span[-1])
        if marker and _can_carry(marker, texts, repeats) and all_blank(bare, line + 1, marker.start):
            relabelled[marker] = Marker(marker.start, marker.stop, texts[0], marker.folds)
        else:
            notes += [Note(line, text, is_after=True) for text in texts]
    return with_notes([relabelled.get(marker, marker) for marker in markers], notes)


def hidden_repeats(markers: Sequence[Marker], problems: Sequence[Problem]) -> dict[int, list[Problem]]:
    """By the last line of the diagnostic that they repeat."""
    folds = (fold for marker in markers for fold in marker.folds if fold.is_listed)
    hidden = {line for fold in folds for line in range(fold.start, fold.stop)}
    found: dict[int, list[Problem]] = {}
    for problem in problems:
        if problem.listed_at is not None and not hidden.isdisjoint(problem.span):
            found.setdefault(problem.listed_at, []).append(problem)
    return found


def _by_line(markers: Sequence[Marker]) -> dict[int, Marker]:
    return {line: marker for marker in markers for line in range(marker.start, marker.stop)}


def _can_carry(marker: Marker, texts: Sequence[str], repeats: Sequence[Problem]) -> bool:
    """Whether it hides nothing but some of these repeats, so that it can be their list as well."""
    if len(texts) > 1 or len(texts[0]) > LONGEST_LABEL or not all(one.is_listed and one.count for one in marker.folds):
        return False
    return sum(fold.count for fold in marker.folds) == sum(one.span[-1] < marker.stop for one in repeats)


def _texts(repeats: Sequence[Problem]) -> list[str]:
    if len(repeats) == 1 and (place := place_of(repeats[0])):
        return [f"repeated at {place}"]
    roll, title = Roll(repeats, "", has_whole_paths=True), f"repeated {len(repeats)}×"
    texts = roll.texts(title, 0, roll.size, Form.WHOLE_NAMES) or [title]
    # The count of the only file is that of the title.
    return [texts[0].replace(f"{title}: {len(repeats)} in ", f"{title} in ", 1), *texts[1:]]
