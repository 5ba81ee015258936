"""The adapters' step: each stream is described once, and what is said of it is entered in the ledger."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from fonn.adapters import registry
from fonn.adapters.marks import Fold, Kind, Marks, Tier
from fonn.adapters.shared.worth import marker_pays
from fonn.engine import ledger as states
from fonn.engine.ledger import Ledger
from fonn.engine.streams.stream import Stream
from fonn.settings import Settings
from fonn.settings.formats import in_force


class AdapterOptions:
    """Which adapters may run, and how."""

    def __init__(self, settings: Settings, words: frozenset[str], reducers: Sequence[str]) -> None:
        self.formats = in_force(settings)
        self.words = words
        self.disabled = settings.disabled
        self.reducers = [name for name in reducers if name not in settings.disabled]
        self.strict = settings.level == "strict"


def run_formats(streams: Sequence[Stream], options: AdapterOptions) -> None:
    for stream in streams:
        _run_formats_on(stream, options)
        if stream.set_up_steps and registry.CI_STEPS not in options.disabled:
            stream.marks.append(registry.run_reducer(registry.CI_STEPS, stream.lines, stream.set_up_steps))
    for stream in streams:
        if stream.inner:
            stream.marks = [marks for marks in stream.marks if not _misreads_a_prefix(marks, stream)]
        if options.strict:
            for marks in stream.marks:
                marks.folds = [fold for fold in marks.folds if _is_strict(fold, stream)]


def _run_formats_on(stream: Stream, options: AdapterOptions) -> None:
    """An adapter gets its inner streams' lines too, since a failure may have printed them. They do not wake it."""
    lines, others = stream.lines, stream.others_numbers()
    own = lines
    if others:
        own = [line for number, line in zip(stream.numbers, lines, strict=True) if number not in others]
    waiting = [name for name in options.formats.suggested_by(own) if name not in options.disabled]
    while waiting:
        marks = options.formats.run(waiting.pop(0), lines, options.words)
        stream.marks.append(marks)
        # Most of a failing run is its failures. An adapter whose cues are all inside them would have no say.
        if waiting and 2 * sum(stop - start for start, stop in marks.claims) > len(lines):
            still_suggested = options.formats.suggested_by(_outside(marks.claims, lines))
            waiting = [name for name in waiting if name in still_suggested]


def _outside(claims: Sequence[tuple[int, int]], lines: list[str]) -> list[str]:
    outside: list[str] = []
    reach = 0
    for start, stop in sorted(claims):
        outside += lines[reach:start]
        reach = max(reach, stop)
    return outside + lines[reach:]


def enter(stream: Stream, all_marks: Sequence[Marks], ledger: Ledger) -> None:
    """Of two claims that overlap, the earlier and then the longer wins, and an outer stream's is entered first."""
    claims = [(range(start, stop), marks) for marks in all_marks for start, stop in marks.claims]
    for span, marks in sorted(claims, key=lambda claim: (claim[0].start, -claim[0].stop)):
        ledger.claim(stream.numbers_at(span), marks)
    for marks in all_marks:
        for tier, unit in marks.ranks:
            # Inside another's claim an adapter may have taken a test's own output for its tool's.
            if (numbers := stream.numbers_at(unit)) and ledger.gives_a_say(numbers[0], marks):
                ledger.flag(numbers, states.FACT if tier < Tier.EXAMPLE else states.DESCRIBED)
        for span in _joined((fold.start, fold.stop) for fold in marks.folds):
            ledger.flag(stream.numbers_at(span), states.PROPOSED)
        for span in _joined((fold.source.start, fold.source.stop) for fold in marks.folds):
            ledger.flag(stream.numbers_at(span), states.DESCRIBED)
        needed = [*(quote.line for quote in marks.quotes), *(line for fold in marks.folds for line in fold.anchors)]
        ledger.flag(stream.numbers_at(needed), states.DESCRIBED)


def _joined(spans: Iterable[tuple[int, int]]) -> Iterator[range]:
    """In order, with those that touch or overlap as one."""
    first = reach = 0
    for start, stop in sorted(spans):
        if start > reach:
            yield range(first, reach)
            first = start
        if stop > reach:
            reach = stop
    yield range(first, reach)


def run_reducers(streams: Sequence[Stream], options: AdapterOptions, ledger: Ledger) -> None:
    """The folds that know no tool get the lines of which nothing has been said, each line in its innermost stream."""
    for stream in reversed(streams):
        if not stream.is_plain:
            continue
        spans = _unspoken(stream, ledger)
        for name in options.reducers if spans else ():
            marks = registry.run_reducer(name, stream.lines, spans)
            # A fold that is too small for its marker would only be in the way of the next reducer.
            marks.folds = [fold for fold in marks.folds if marker_pays(stream.lines, fold.start, fold.stop, fold.label)]
            if marks.folds:
                stream.marks.append(marks)
                enter(stream, [marks], ledger)
                spans = _unspoken(stream, ledger)
        ledger.flag(stream.numbers, states.DESCRIBED)


def _unspoken(stream: Stream, ledger: Ledger) -> list[range]:
    return ledger.spans_without(stream.numbers, states.ANYTHING)


def _misreads_a_prefix(marks: Marks, outer: Stream) -> bool:
    """A compiler's adapter takes `web-1  | a.c` for a file's name. What it says of the stream's own lines counts."""
    starts = outer.numbers_at(_starts_of(marks))
    prefixed: set[int] = set()
    for inner in outer.inner if starts else ():
        if any(other.adapter == marks.adapter and _starts_of(other) for other in inner.marks):
            prefixed.update(inner.numbers)
    return 2 * sum(start in prefixed for start in starts) > len(starts)


def _starts_of(marks: Marks) -> list[int]:
    """The first line of each thing that an adapter has recognised."""
    starts = [start for start, _ in marks.claims]
    starts += (fold.start for fold in marks.folds)
    starts += (quote.line for quote in marks.quotes)
    return starts or [unit[0] for _, unit in marks.ranks if unit]


def _is_strict(fold: Fold, stream: Stream) -> bool:
    """The strict level takes only noise, and a repeat of the text just above it."""
    if fold.kind is Kind.REPEAT:
        return not any(line.strip() for line in stream.lines[fold.source.stop : fold.start])
    return fold.kind is Kind.NOISE
