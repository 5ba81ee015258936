"""Folds of text that was already shown: word for word, or but for what the marker quotes."""

from __future__ import annotations

from fonn.adapters.marks import Fold, Lines
from fonn.adapters.shared.rebuilding import follows_from, is_named_in, substance, without_addresses
from fonn.engine.guard.ledger import GONE, REPEATED, Ledger


def is_shown_earlier(fold: Fold, lines: Lines, ledger: Ledger) -> bool:
    """The earlier copy is visible, but for library frames or far source that folded inside it."""
    if fold.same_as is None or not 0 <= fold.same_as < fold.start:
        return False
    shift = fold.start - fold.same_as
    earlier = ledger.states[fold.same_as : min(fold.start, fold.stop - shift)]
    if GONE in earlier or min(earlier) > REPEATED:
        return False
    if not all(ledger.is_told(line - shift) for line in ledger.witnesses_in(fold.start, fold.stop)):
        return False
    hidden, shown = lines[fold.start : fold.stop], lines[fold.same_as : fold.stop - shift]
    return hidden == shown or list(map(without_addresses, hidden)) == list(map(without_addresses, shown))


def rows_that_name(fold: Fold, lines: Lines, ledger: Ledger) -> list[int] | None:
    """Rebuild each twin from the one before it. Returns the rows that name those which the marker does not."""
    model = known = fold.model
    if (
        model is None
        or known is None
        or not fold.refers_to
        or not 0 <= model.span.start < model.span.stop <= fold.start
    ):
        return None
    shown = {lines[line] for line in model.span if ledger.is_told(line)}
    if not any(map(substance, shown)):
        return None
    hidden = {lines[line] for line in model.span} - shown
    if any(lines[line] in hidden for line in ledger.witnesses_in(fold.start, fold.stop)):
        return None
    rows = []
    position = fold.start
    for twin in fold.twins:
        span = twin.span
        if not position <= span.start < span.stop <= fold.stop or any(map(substance, lines[position : span.start])):
            return None
        if twin.listed_at is None:
            is_named = twin.name in fold.label
        else:
            is_outside = not fold.start <= twin.listed_at < fold.stop
            is_named = is_outside and ledger.is_visible(twin.listed_at) and is_named_in(lines[twin.listed_at], twin)
            rows.append(twin.listed_at)
        is_quoted = is_named and twin.values in fold.label and (twin.place == known.place or twin.place in fold.label)
        if not (
            is_quoted
            and all(line in span for line in twin.source | twin.arguments)
            and follows_from(lines, twin, known)
        ):
            return None
        known, position = twin, span.stop
    return rows if position == fold.stop else None
