"""Under the first diagnostic with a message, the count and the places of the others that have it."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Sequence

from fonn.adapters.problem import Problem
from fonn.engine.groups.group import place_of
from fonn.engine.groups.roll import Form, Roll
from fonn.engine.groups.wording import short_place
from fonn.engine.render import Marker, Note, with_notes


def with_places_listed(markers: Sequence[Marker], problems: Sequence[Problem]) -> list[Marker]:
    folds = [fold for marker in markers for fold in marker.folds if fold.is_listed]
    starts = [fold.start for fold in folds]

    def is_hidden(problem: Problem) -> bool:
        line = problem.raised_at[0] if problem.raised_at else problem.span[-1]
        index = bisect_right(starts, line) - 1
        return index >= 0 and line < folds[index].stop

    alike: dict[int, list[Problem]] = {}
    for problem in problems:
        if problem.listed_at is not None:
            alike.setdefault(problem.listed_at, []).append(problem)
    notes = []
    for line, members in alike.items():
        if any(map(is_hidden, members)):
            notes += [Note(line, text, is_after=True) for text in _texts(members)]
    return with_notes(markers, notes)


def _texts(repeats: Sequence[Problem]) -> list[str]:
    if len(repeats) == 1 and (place := place_of(repeats[0])):
        return [f"repeated at {short_place(place)}"]
    roll, title = Roll(repeats, ""), f"repeated {len(repeats)}×"
    return roll.texts(title, 0, roll.size, Form.WHOLE_NAMES) or [title]
