"""The guard: checks each proposed fold against the lines themselves, and drops what it cannot verify."""

from __future__ import annotations

from collections.abc import Sequence

from fonn.adapters.marks import Fold, Kind, Lines, Marks
from fonn.adapters.shared.failures import without_addresses
from fonn.adapters.shared.rows import is_blank, mentions_trouble, shape
from fonn.engine.claims import Claims

_VISIBLE, _REPEATED, _CONTEXT, _GONE = range(4)
_STATE = {Kind.REPEAT: _REPEATED, Kind.CONTEXT: _CONTEXT, Kind.NOISE: _GONE, Kind.SIMILAR: _GONE}


def verified(lines: Lines, folds: Sequence[Fold], all_marks: Sequence[Marks]) -> list[Fold]:
    """The folds that hold, in order and without overlap. Of two that overlap, the earlier and then the longer wins."""
    claims = Claims(len(lines), all_marks)
    states = bytearray(len(lines))
    needed: set[int] = set()
    accepted: list[Fold] = []
    reach = 0
    for fold in sorted(folds, key=lambda fold: (fold.start, -fold.stop)):
        if fold.start < reach or not claims.allow(fold.adapter, fold.start, fold.stop):
            continue
        hides_anchor = fold.kind is not Kind.REPEAT and not needed.isdisjoint(range(fold.start, fold.stop))
        if not hides_anchor and _holds(fold, lines, states):
            states[fold.start : fold.stop] = bytes([_STATE[fold.kind]]) * (fold.stop - fold.start)
            needed.update((fold.stop,) if fold.kind is Kind.SIMILAR else fold.anchors)
            accepted.append(fold)
            reach = fold.stop
    return accepted


def _holds(fold: Fold, lines: Lines, states: bytearray) -> bool:
    if "\n" in fold.label or "\n" in fold.brief:
        return False
    if fold.kind is Kind.REPEAT:
        return _is_shown_earlier(fold, lines, states)
    if fold.kind is Kind.SIMILAR:
        return _is_between_its_like(fold, lines, states)
    if fold.kind is Kind.CONTEXT and not _anchors_stay(fold, states):
        return False
    rows = fold.rows
    return rows is not None and all(rows(line) or is_blank(line) for line in lines[fold.start : fold.stop])


def _anchors_stay(fold: Fold, states: bytearray) -> bool:
    return bool(fold.anchors) and all(
        0 <= line < len(states) and not fold.start <= line < fold.stop and states[line] <= _REPEATED
        for line in fold.anchors
    )


def _is_shown_earlier(fold: Fold, lines: Lines, states: bytearray) -> bool:
    """The earlier copy is visible, but for library frames or far source that folded inside it."""
    if fold.same_as is None or not 0 <= fold.same_as < fold.start:
        return False
    earlier = states[fold.same_as : min(fold.start, fold.same_as + fold.stop - fold.start)]
    if _GONE in earlier or min(earlier) > _REPEATED:
        return False
    shift = fold.start - fold.same_as
    return all(
        lines[index] == lines[index - shift]
        or without_addresses(lines[index]) == without_addresses(lines[index - shift])
        for index in range(fold.start, fold.stop)
    )


def _is_between_its_like(fold: Fold, lines: Lines, states: bytearray) -> bool:
    if fold.start == 0 or fold.stop == len(lines) or states[fold.start - 1] != _VISIBLE:
        return False
    shapes = {shape(line) for line in lines[fold.start - 1 : fold.stop + 1]}
    return len(shapes) == 1 and not mentions_trouble(shapes.pop())
