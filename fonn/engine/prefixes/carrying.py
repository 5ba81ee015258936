"""Carrying what was found in one stream back to the lines of the whole output."""

from __future__ import annotations

from collections.abc import Iterator

from fonn.adapters import registry
from fonn.adapters.marks import Fold, Kind, Marks, Place
from fonn.adapters.shared.rows import is_blank
from fonn.engine import render
from fonn.engine.prefixes.streams import Stream


def carry_marks(stream: Stream, inner: Marks, outer: Marks) -> None:
    """All but the folds, which are carried once the guard has passed them."""
    numbers = stream.numbers
    known = range(len(numbers))
    for start, stop in inner.claims:
        for piece in _pieces(stream, start, stop):
            outer.claim(*_span(stream, piece))
    for start, stop, gaps in inner.padded:
        for piece in _pieces(stream, start, stop):
            outer.padding(*_span(stream, piece), gaps)
    for tier, unit in inner.ranks:
        outer.rank(tier, [numbers[line] for line in unit if line in known])
    for quote in inner.quotes:
        if quote.line in known:
            place = None
            if quote.place and quote.place.line in known:
                place = Place(numbers[quote.place.line], quote.place.text)
            header = [numbers[line] for line in quote.header if line in known]
            outer.quote(numbers[quote.line], quote.text, quote.cause, place, header)


def carry_fold(stream: Stream, fold: Fold, has_company: bool) -> list[Fold]:
    """The fold in as many pieces as other streams cut it into. `has_company` says whether there are any."""
    pieces = list(_pieces(stream, fold.start, fold.stop))
    carried = [Fold(fold.adapter, fold.kind, *_span(stream, piece), fold.label) for piece in pieces]
    if fold.adapter == "blocks" and not _can_be_counted_off(stream, fold):
        return []
    if len(pieces) == 1:
        carried[0].count = fold.count
    elif fold.count == _rows(stream, range(fold.start, fold.stop)):
        for part, piece in zip(carried, pieces, strict=True):
            part.count = _rows(stream, piece)
    elif _tells_of_the_whole(fold.label) and not _name_once(stream, carried, pieces):
        return []
    if not has_company:
        for part in carried:
            part.brief = fold.brief
        return carried
    return carried if _say_whose(stream, carried, pieces) else []


def _say_whose(stream: Stream, carried: list[Fold], pieces: list[range]) -> bool:
    """Name the stream where a marker would seem to speak of another's lines. False if it has no name to give."""
    # "As previous" is left behind, since the previous failure may be another stream's.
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
            return False
    return True


def _can_be_counted_off(stream: Stream, fold: Fold) -> bool:
    """A block's label counts lines as they are shown, so no other stream's may stand among them."""
    source = fold.same_as or 0
    length = fold.stop - fold.start
    spans = [(source, source + length), (fold.start, fold.stop)]
    if source + length >= fold.start:
        spans = [(source, fold.stop)]
    return all(stream.numbers[stop - 1] - stream.numbers[start] == stop - 1 - start for start, stop in spans)


def _tells_of_the_whole(label: str) -> bool:
    """Said of each piece, a number of failures or a list of them would read as that many more."""
    return render.quotes_names(label) or label[:1].isdigit()


def _name_once(stream: Stream, carried: list[Fold], pieces: list[range]) -> bool:
    """Leave a label that quotes names to the largest piece. False if even that would not pay for such a marker."""
    sizes = [sum(len(stream.lines[line]) + 1 for line in piece) for piece in pieces]
    largest = carried[sizes.index(max(sizes))]
    for part in carried:
        if part is not largest:
            part.label = "more of the failures that a marker names"
    return max(sizes) > 2 * (len(largest.label) + len(stream.name))


def _rows(stream: Stream, span: range) -> int:
    return sum(1 for line in span if not is_blank(stream.lines[line]))


def _pieces(stream: Stream, start: int, stop: int) -> Iterator[range]:
    """Split a span of the stream wherever other lines interrupt it."""
    numbers = stream.numbers
    start, stop = max(start, 0), min(stop, len(numbers))
    if start >= stop:
        return
    if numbers[stop - 1] - numbers[start] > stop - 1 - start:
        for line in range(start + 1, stop):
            if numbers[line] - numbers[line - 1] > 1:
                yield range(start, line)
                start = line
    yield range(start, stop)


def _span(stream: Stream, piece: range) -> tuple[int, int]:
    return stream.numbers[piece.start], stream.numbers[piece.stop - 1] + 1
