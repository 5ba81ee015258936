"""Failures that repeat an earlier one in all but their name, as a data provider's or a broken set-up's do.

A run of them becomes one marker that quotes their names, in place of a header and a marker for each.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from fonn.adapters.marks import Lines, Marks
from fonn.adapters.shared.failures import Failure, mark_failures
from fonn.adapters.shared.layout import end_of_text

NAMES_PER_MARKER = 50
_SHORTEST_RANGE = 4


class NamedFailure(Failure):
    """A failure with a header of one line. Nothing that the header says may be missing from these fields."""

    def __init__(self, label: str, start: int, stop: int, title: str, prefix: str = "", kind: str = "") -> None:
        super().__init__(label, start, stop)
        self.title = title
        """The test's name and data."""
        self.prefix = prefix
        """Its class, with the separator that joins the two."""
        self.kind = kind
        """What the header says about the failure itself, such as the exception's class."""
        self.is_listed = False
        """Whether a row that stays has its name, in a list of the failing tests in this same order."""


def mark_failures_and_twins(
    marks: Marks, lines: Lines, failures: Sequence[NamedFailure], at_any_place: bool = False
) -> None:
    """With `at_any_place`, twins may differ in the test's own `file:line` too, which the marker then quotes."""
    originals: dict[tuple[str, ...], NamedFailure] = {}
    runs: list[tuple[NamedFailure, list[NamedFailure]]] = []
    for failure in failures:
        body = _body(lines, failure)
        text = list(lines[body.start : body.stop])
        line, place = failure.place
        if at_any_place and line in body:
            text[line - body.start] = lines[line].replace(place, "\n")
        original = originals.setdefault((failure.kind, *text), failure) if body else failure
        if original is failure:
            continue
        if runs and runs[-1][0] is original and _adjoins(lines, runs[-1][1], failure):
            runs[-1][1].append(failure)
        else:
            runs.append((original, [failure]))
    for original, twins in runs:
        _fold(marks, lines, original, twins, at_any_place)
    # The smaller folds that this proposes for twins give way to those above.
    mark_failures(marks, lines, failures)


def with_prefixes(names: Iterable[tuple[str, str]]) -> Iterator[str]:
    """The first name of each class whole, and those that follow it without the class."""
    previous = ""
    for prefix, title in names:
        yield title if prefix == previous else prefix + title
        previous = prefix


def _is_separator(line: str) -> bool:
    return not line.strip("─ ")


def _body(lines: Lines, failure: Failure) -> range:
    return range(failure.start + 1, end_of_text(lines, failure.start + 1, failure.stop))


def _adjoins(lines: Lines, twins: list[NamedFailure], failure: Failure) -> bool:
    between = range(twins[-1].stop, failure.start)
    return len(twins) < NAMES_PER_MARKER and all(_is_separator(lines[index]) for index in between)


def _fold(marks: Marks, lines: Lines, original: NamedFailure, twins: list[NamedFailure], at_any_place: bool) -> None:
    body, shown = _body(lines, twins[-1]), _body(lines, original)
    has_moved = at_any_place and any(twin.place[1] != original.place[1] for twin in twins)
    if len(twins) == 1:
        if not has_moved:
            marks.repeat(body.start, body.stop, shown.start, f"same failure as {original.label}")
        return
    known = {*lines[shown.start : shown.stop], *(lines[twin.start] for twin in twins)}
    if has_moved:
        known.update(lines[twin.place[0]] for twin in twins)
        groups = groupby(zip(twins, _names(twins), strict=True), lambda named: named[0].place[1])
        places = "; ".join(f"at {place} in{_listing(list(group))}" for place, group in groups)
        label = f"same error as {original.label} {places}"
    else:
        label = f"same failure as {original.label} in{_listing(list(zip(twins, _names(twins), strict=True)))}"
    marks.context(
        twins[0].start, body.stop, label, lambda line: line in known or _is_separator(line), (original.start,)
    )


def _names(twins: Sequence[NamedFailure]) -> Iterator[str]:
    return with_prefixes((twin.prefix, twin.title) for twin in twins)


def _listing(named: Sequence[tuple[NamedFailure, str]]) -> str:
    """Tests that are listed above need not all be named again."""
    (first, first_name), (_, last_name) = named[0], named[-1]
    if len(named) >= _SHORTEST_RANGE and all(twin.is_listed and twin.prefix == first.prefix for twin, _ in named):
        return f' the {len(named)} failing tests from "{first_name}" to "{last_name}"'
    return ": " + " | ".join(name for _, name in named)
