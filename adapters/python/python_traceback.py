"""Tracebacks in any output: library frames, recursion, repeats."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from fonn.adapters.marks import Lines, Marks, Tier
from fonn.adapters.problem import Problem
from fonn.adapters.python.python_frames import CHAIN_LINKS, Traceback, fold_frames, location_of, tracebacks
from fonn.adapters.shared.exceptions import Copies, exception_at, names_by_place, whole_exceptions
from fonn.adapters.shared.layout import shared_length, with_text
from fonn.adapters.shared.rows import is_blank, is_log_row, shape

CUES = ('  File "',)

_LONGEST_MESSAGE = 100
# A link has a blank line on either side.
_LINES_OF_A_LINK = 3
_Chain = list[Traceback]
"""The deepest cause comes first."""


def mark(marks: Marks, lines: Lines, words: frozenset[str]) -> None:
    found = list(tracebacks(lines, 0, len(lines)))
    raised = [traceback for traceback in found if traceback.has_message(lines, len(lines))]
    exceptions = whole_exceptions(marks, lines)
    for chain, span in _with_spans(lines, _chains(lines, raised)):
        marks.problems.append(_problem(lines, chain, span))
        if not is_log_row(lines[span.start]):
            exceptions.add(span, names_by_place(_places(lines, chain), lines[chain[0].stop]))
    # These give way to the fold of a whole exception.
    frames = Copies(marks, lines, "same frames as above")
    for traceback in raised:
        start = traceback.frames[0].start if is_log_row(lines[traceback.start]) else traceback.start
        frames.add(range(start, traceback.stop), names_by_place(_places(lines, [traceback])))
    for traceback in found:
        fold_frames(marks, lines, traceback)
    _rank(marks, lines, raised)


def _chains(lines: Lines, raised: Sequence[Traceback]) -> list[_Chain]:
    chains: list[_Chain] = []
    for traceback in raised:
        gap = traceback.start - _LINES_OF_A_LINK - chains[-1][-1].stop if chains else 0
        if 0 < gap <= _LONGEST_MESSAGE and lines[traceback.start - 2].endswith(CHAIN_LINKS):
            chains[-1].append(traceback)
        else:
            chains.append([traceback])
    return chains


def _with_spans(lines: Lines, chains: Sequence[_Chain]) -> Iterator[tuple[_Chain, range]]:
    """Nothing shows where the last message ends. Further lines count as its own if they follow each of its copies."""
    limits = [*(chain[0].start for chain in chains[1:]), len(lines)]
    texts = [tuple(lines[chain[0].start : chain[-1].stop + 1]) for chain in chains]
    following: dict[tuple[str, ...], list[Lines]] = {}
    for chain, text, limit in zip(chains, texts, limits, strict=False):
        following.setdefault(text, []).append(_lines_after(lines, chain, limit, is_first=text not in following))
    further = {
        text: min((shared_length(first, other) for other in others), default=0)
        for text, (first, *others) in following.items()
    }
    for chain, text in zip(chains, texts, strict=True):
        yield chain, range(chain[0].start, chain[-1].stop + 1 + further[text])


def _lines_after(lines: Lines, chain: _Chain, limit: int, is_first: bool) -> Lines:
    """They end at a log's next row, or at one like that which introduced the first copy."""
    start = stop = chain[-1].stop + 1
    introduction = shape(lines[chain[0].start - 1]) if is_first and chain[0].start else None
    while stop < min(limit, start + _LONGEST_MESSAGE):
        if is_blank(lines[stop]) or is_log_row(lines[stop]) or (introduction and shape(lines[stop]) == introduction):
            break
        stop += 1
    return lines[start:stop]


def _places(lines: Lines, chain: _Chain) -> Iterator[str]:
    """The project's, from the innermost, and then all."""
    for traceback in chain:
        yield from (location_of(lines, frame)[1] for frame in reversed(traceback.own_frames()))
    for traceback in chain:
        yield from (location_of(lines, frame)[1] for frame in reversed(traceback.frames))


def _problem(lines: Lines, chain: _Chain, span: range) -> Problem:
    cause = with_text(lines, chain[0].stop, chain[1].start - _LINES_OF_A_LINK) if len(chain) > 1 else []
    told = sorted({*cause, *(traceback.stop for traceback in chain)})
    deepest = next((traceback for traceback in chain if traceback.own_frames()), chain[0])
    return exception_at(lines, span, told, cause, location_of(lines, deepest.innermost_frame()))


def _rank(marks: Marks, lines: Lines, raised: Sequence[Traceback]) -> None:
    texts: set[tuple[str, ...]] = set()
    messages: set[str] = set()
    for traceback in raised:
        text = tuple(lines[traceback.start : traceback.stop + 1])
        if text[-1] not in messages:
            unit = {traceback.innermost_frame().start, traceback.frames[-1].start, traceback.stop}
            marks.rank(Tier.MESSAGE, sorted(unit))
        if text not in texts:
            marks.rank(Tier.EXAMPLE, range(traceback.start, traceback.stop + 1))
        texts.add(text)
        messages.add(text[-1])
