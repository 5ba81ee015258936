"""Folds of text that was already shown: word for word, or but for what the marker quotes."""

from __future__ import annotations

from fonn.adapters.marks import Fold, Lines, Twin
from fonn.adapters.shared.rebuilding import (
    follows_from,
    is_named_in,
    only_counts,
    substance,
    without_addresses,
    without_folder,
    without_hashes,
)
from fonn.engine.guard.refusal import Refusal
from fonn.engine.ledger import GONE, REPEATED, WITNESS, Ledger
from fonn.engine.streams.stream import Stream


def check_repeat(fold: Fold, stream: Stream, ledger: Ledger) -> list[int]:
    """The earlier copy is shown, but for library frames or far source that folded inside it."""
    lines, numbers, source = stream.lines, stream.numbers, fold.source
    if not 0 <= source.start < fold.start:
        raise Refusal("the fold repeats nothing above it")
    fates = ledger.fates(stream.numbers_at(source))
    if GONE in fates or min(fates) > REPEATED:
        raise Refusal("the earlier copy is hidden")
    witnesses = {
        lines[fold.start + offset] for offset in ledger.positions_with(numbers[fold.start : fold.stop], WITNESS)
    }
    if witnesses and not witnesses <= {
        *fold.quotes,
        *(lines[line] for line in source if ledger.is_told(numbers[line])),
    }:
        raise Refusal("another fold depends on a line that the earlier copy does not show")
    hidden, shown = lines[fold.start : fold.stop], lines[source.start : source.start + fold.stop - fold.start]
    if fold.quotes:
        copy = lines[source.start : source.stop]
        shown = [*copy, *(line for quote in fold.quotes for line in (quote, *copy))]
    if fold.changes:
        hidden, shown = list(map(without_hashes, hidden)), [without_hashes(_changed(line, fold)) for line in shown]
    if hidden != shown and list(map(without_addresses, hidden)) != list(map(without_addresses, shown)):
        raise Refusal("the earlier text differs")
    return []


def _changed(line: str, fold: Fold) -> str:
    for old, new in fold.changes:
        if not new.strip() or new.strip() not in fold.label:
            raise Refusal("the label does not quote what differs")
        line = line.replace(old, new)
    return line


def check_twins(fold: Fold, stream: Stream, ledger: Ledger) -> list[int]:
    """Rebuild each twin from the one before it. Returns the rows that name those which the marker does not."""
    lines, numbers, known = stream.lines, stream.numbers, fold.model
    if known is None or not fold.refers_to or not 0 <= known.span.start < known.span.stop <= fold.start:
        raise Refusal("the fold names no failure above it")
    shown = {lines[line] for line in known.span if ledger.is_told(numbers[line])}
    if not any(map(substance, shown)):
        raise Refusal("the earlier failure is hidden")
    hidden = {lines[line] for line in known.span} - shown
    witnesses = ledger.positions_with(numbers[fold.start : fold.stop], WITNESS)
    if any(lines[fold.start + offset] in hidden for offset in witnesses):
        raise Refusal("another fold depends on a line that the earlier failure does not show")
    position = fold.start
    for twin in fold.twins:
        adjoins = all(only_counts(line, twin.progress) for line in lines[position : twin.span.start])
        if not position <= twin.span.start < twin.span.stop or not adjoins:
            raise Refusal("other text stands between the failures")
        if not _is_named(twin, fold, stream, ledger) or not _is_rebuilt(twin, known, fold, lines):
            raise Refusal("a failure differs in more than the marker quotes")
        known, position = twin, twin.span.stop
    return [twin.listed_at for twin in fold.twins if twin.listed_at is not None]


def _is_named(twin: Twin, fold: Fold, stream: Stream, ledger: Ledger) -> bool:
    row = twin.listed_at
    if row is None:
        return twin.name in fold.label
    is_outside = 0 <= row < fold.start or fold.stop <= row < len(stream.lines)
    return is_outside and ledger.is_shown(stream.numbers[row]) and is_named_in(stream.lines[row], twin)


def _has_place(label: str, twin: Twin, known: Twin) -> bool:
    return twin.place in label or f"; at {without_folder(twin.place, known.place)}:" in label


def _is_rebuilt(twin: Twin, known: Twin, fold: Fold, lines: Lines) -> bool:
    is_quoted = twin.values in fold.label and (twin.place == known.place or _has_place(fold.label, twin, known))
    is_inside = all(line in twin.span for line in twin.source | twin.arguments)
    return is_quoted and is_inside and follows_from(lines, twin, known)
