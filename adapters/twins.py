"""Failures that repeat an earlier one in all but their name, as a data provider's or a broken set-up's do.

A run of them becomes one marker that quotes their names, in place of a header and a marker for each.
"""

from __future__ import annotations

from collections.abc import Sequence

from fonn.adapters.failures import Failure, mark_failures
from fonn.adapters.marks import Lines, Marks

_NAMES_PER_MARKER = 50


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


def mark_failures_and_twins(marks: Marks, lines: Lines, failures: Sequence[NamedFailure]) -> None:
    originals: dict[tuple[str, ...], NamedFailure] = {}
    runs: list[tuple[NamedFailure, list[NamedFailure]]] = []
    for failure in failures:
        body = _body(lines, failure)
        original = originals.setdefault((failure.kind, *lines[body.start : body.stop]), failure) if body else failure
        if original is failure:
            continue
        if runs and runs[-1][0] is original and _adjoins(lines, runs[-1][1], failure):
            runs[-1][1].append(failure)
        else:
            runs.append((original, [failure]))
    for original, twins in runs:
        _fold(marks, lines, original, twins)
    # The smaller folds that this proposes for twins give way to those above.
    mark_failures(marks, lines, failures)


def _is_separator(line: str) -> bool:
    return not line.strip("─ ")


def _body(lines: Lines, failure: Failure) -> range:
    stop = failure.stop
    while stop > failure.start + 1 and not lines[stop - 1].strip():
        stop -= 1
    return range(failure.start + 1, stop)


def _adjoins(lines: Lines, twins: list[NamedFailure], failure: Failure) -> bool:
    between = range(twins[-1].stop, failure.start)
    return len(twins) < _NAMES_PER_MARKER and all(_is_separator(lines[index]) for index in between)


def _fold(marks: Marks, lines: Lines, original: NamedFailure, twins: list[NamedFailure]) -> None:
    body, shown = _body(lines, twins[-1]), _body(lines, original)
    if len(twins) == 1:
        marks.repeat(body.start, body.stop, shown.start, f"same failure as {original.label}")
        return
    has_one_class = all(twin.prefix == original.prefix for twin in twins)
    names = " | ".join(twin.title if has_one_class else twin.prefix + twin.title for twin in twins)
    known = {*lines[shown.start : shown.stop], *(lines[twin.start] for twin in twins)}
    label = f"same failure as {original.label} in: {names}"
    marks.context(
        twins[0].start, body.stop, label, lambda line: line in known or _is_separator(line), (original.start,)
    )
