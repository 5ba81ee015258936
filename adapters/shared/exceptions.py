"""Exceptions in a log, in any language. Each telling is a problem, and a copy's marker says which one it repeats."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence

from fonn.adapters.marks import Lines, Marks
from fonn.adapters.problem import EXCEPTION, Location, Problem, file_of
from fonn.adapters.shared.rows import is_log_row

Search = Callable[[str], re.Match[str] | None]
_LONGEST_MESSAGE = 160
_LONGEST_PLACE = 70


def exception_at(
    lines: Lines,
    span: range,
    told: Sequence[int],
    cause: Sequence[int],
    place: Location | None,
    names_exception: Search | None = None,
) -> Problem:
    """Where a log's row holds the exception, its message starts at the word that `names_exception` finds."""
    texts = [lines[index].strip() for index in told]
    if names_exception and is_log_row(texts[0]) and (found := names_exception(texts[0][:500])):
        texts[0] = texts[0][texts[0].rfind(" ", 0, found.start()) + 1 :]
    file = file_of(place[1]) if place else ""
    return Problem(EXCEPTION, span, "\n".join(texts), told, cause_lines=cause, file=file, raised_at=place)


class Copies:
    """Folds each span that equals an earlier one, if a name tells that one from all others."""

    def __init__(self, marks: Marks, lines: Lines, label: str, count: int = 0) -> None:
        self._marks = marks
        self._lines = lines
        self._label = label
        self._count = count
        self._firsts: dict[tuple[str, ...], tuple[int, list[str]]] = {}

    def add(self, span: range, names: Iterable[str]) -> None:
        """Add spans in order. `names` are ever longer, and are read only for a first copy."""
        text = tuple(self._lines[span.start : span.stop])
        if text not in self._firsts:
            labels = [f"{self._label} {name}" for name in dict.fromkeys(names)]
            self._firsts[text] = (span.start, labels)
            for label in labels:
                self._marks.register_name(label, span.start)
            return
        first, labels = self._firsts[text]
        if label := next((label for label in labels if len(self._marks.names_at[label]) == 1), ""):
            self._marks.repeat(span.start, span.stop, first, label, count=self._count, refers_to=label)


def whole_exceptions(marks: Marks, lines: Lines) -> Copies:
    """For spans that hold the messages too. They are counted, so that copies in a row add up in one marker."""
    return Copies(marks, lines, "more of the exception", count=1)


def names_by_place(places: Iterable[str], message: str = "") -> Iterator[str]:
    """The first place is where it was raised. Each other may tell two traces with that one apart."""
    message = message.strip()
    if len(message) > _LONGEST_MESSAGE:
        message = message[:_LONGEST_MESSAGE] + "…"
    name = ""
    for place in places:
        short = place.replace('", line ', ":").replace(":line ", ":")[-_LONGEST_PLACE:]
        if name:
            yield f"{name} from {short}"
        else:
            name = f'"{message}" at {short}' if message else f"at {short}"
            yield name
