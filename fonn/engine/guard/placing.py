"""Carrying a stream's fold to the lines of the whole output, where other streams may cut it into pieces."""

from __future__ import annotations

from collections.abc import Iterator

from fonn.adapters import registry
from fonn.adapters.marks import Fold, Kind
from fonn.adapters.shared.rows import is_blank
from fonn.engine import render
from fonn.engine.guard.refusal import Refusal
from fonn.engine.streams.stream import Stream

_WOULD_MISLEAD = "among another program's lines, its marker would mislead"


def in_the_original(fold: Fold, stream: Stream) -> list[Fold]:
    if stream.has_original_numbers and not stream.has_company:
        return [fold]
    pieces = list(_pieces(stream, fold.start, fold.stop))
    carried = [Fold(fold.adapter, fold.kind, *_span(stream, piece), fold.label) for piece in pieces]
    for part, piece in zip(carried, pieces, strict=True):
        part.is_listed = fold.is_listed
        if fold.quotes:
            texts = {stream.lines[line].strip() for line in piece}
            part.quotes = [quote for quote in fold.quotes if quote.strip() in texts]
    if fold.adapter == "blocks" and not _can_be_counted_off(stream, fold):
        raise Refusal(_WOULD_MISLEAD)
    if len(pieces) == 1:
        carried[0].count = fold.count
    elif fold.count == _rows(stream, range(fold.start, fold.stop)):
        for part, piece in zip(carried, pieces, strict=True):
            part.count = _rows(stream, piece)
    elif _tells_of_the_whole(fold.label):
        _name_once(stream, fold, carried, pieces)
    if stream.has_company:
        _say_whose(stream, carried, pieces)
    return carried


def _say_whose(stream: Stream, carried: list[Fold], pieces: list[range]) -> None:
    """Name the stream where a marker would seem to speak of another's lines."""
    for part, piece in zip(carried, pieces, strict=True):
        follows_its_own = piece.start > 0 and stream.numbers[piece.start - 1] == part.start - 1
        if part.kind is Kind.NOISE or follows_its_own:
            continue
        # Under another stream's line, "more identical lines" would speak of that line.
        if stream.name and part.count:
            part.label = f"{part.label} ({stream.name})"
        elif stream.name:
            part.label = f"{stream.name}: {part.label}"
        elif part.kind in (Kind.REPEAT, Kind.COUNTED) and part.adapter in registry.REDUCERS:
            raise Refusal(_WOULD_MISLEAD)


def _can_be_counted_off(stream: Stream, fold: Fold) -> bool:
    """A block's label counts lines as they are shown, so no other stream's may stand among them."""
    spans = [(fold.source.start, fold.source.stop), (fold.start, fold.stop)]
    if fold.source.stop == fold.start:
        spans = [(fold.source.start, fold.stop)]
    return all(stream.numbers[stop - 1] - stream.numbers[start] == stop - 1 - start for start, stop in spans)


def _tells_of_the_whole(label: str) -> bool:
    """Said of each piece, a number of failures or a list of them would read as that many more."""
    return render.quotes_names(label) or label[:1].isdigit()


def _name_once(stream: Stream, fold: Fold, carried: list[Fold], pieces: list[range]) -> None:
    """Leave a label that quotes names to the largest piece. Even that must pay for such a marker."""
    sizes = [sum(len(stream.lines[line]) + 1 for line in piece) for piece in pieces]
    largest = carried[sizes.index(max(sizes))]
    for part in carried:
        if part is not largest:
            part.label = f"part of the failures like {fold.refers_to}" if fold.twins else "part of a repeat"
    if max(sizes) <= 2 * (len(largest.label) + len(stream.name)):
        raise Refusal(_WOULD_MISLEAD)


def _rows(stream: Stream, span: range) -> int:
    return sum(1 for line in span if not is_blank(stream.lines[line]))


def _pieces(stream: Stream, start: int, stop: int) -> Iterator[range]:
    """Split a span of the stream wherever other lines interrupt it."""
    numbers = stream.numbers
    if numbers[stop - 1] - numbers[start] > stop - 1 - start:
        for line in range(start + 1, stop):
            if numbers[line] - numbers[line - 1] > 1:
                yield range(start, line)
                start = line
    yield range(start, stop)


def _span(stream: Stream, piece: range) -> tuple[int, int]:
    return stream.numbers[piece.start], stream.numbers[piece.stop - 1] + 1
