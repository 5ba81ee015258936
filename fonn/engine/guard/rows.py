"""Whether a fixed grammar vouches for each line of a fold."""

from __future__ import annotations

import re
from itertools import groupby

from fonn.adapters.grammar import LONGEST_ROW, Grammar
from fonn.adapters.marks import LONGEST_QUOTES, Fold, Kind, Lines
from fonn.adapters.shared.trouble import mentions_trouble
from fonn.engine.guard import values
from fonn.engine.guard.refusal import Refusal

# How far free text may go on, outside its fold, before the row that vouches for it.
_REACH = 200


def check(fold: Fold, lines: Lines) -> list[int]:
    """Each line is blank, a row, free text beside a row, or told again by the anchors. Returns those that retell."""
    grammar = fold.rows
    if grammar is not None and not (isinstance(grammar, Grammar) and grammar.is_sound):
        raise Refusal("the pattern of its rows is not fixed, or takes any text")
    others = _not_rows(grammar, lines, fold.start, fold.stop)
    if fold.is_restated:
        others = _not_restated(fold, lines, others)
    strangers = _not_free(grammar, lines, others, fold.anchors) if others and grammar else others
    compared = values.rows_of_diffs(fold, lines)
    is_quoting = fold.kind is Kind.NOISE and not _is_counted_by_the_tool(fold, lines)
    headings = others if grammar and grammar.has_titles else [line for line in others if lines[line][0].isspace()]
    doubtful = {*strangers, *compared, *(headings if is_quoting else ())}
    untold = set(_not_retold(lines, sorted(doubtful), fold.anchors))
    if staying := untold.intersection(strangers):
        raise Refusal("it is none of the format's rows", sorted(staying))
    if staying := untold.intersection(compared):
        raise Refusal("it is part of a diff", sorted(staying))
    _quote_headings(fold, lines, sorted(untold))
    return list(fold.anchors) if len(untold) < len(doubtful) else []


def _not_rows(grammar: Grammar | None, lines: Lines, start: int, stop: int) -> list[int]:
    texts = list(map(str.rstrip, lines[start:stop]))
    if grammar is None:
        return [index for index, text in enumerate(texts, start) if text]
    is_row = grammar.pattern.fullmatch
    return [index for index, text in enumerate(texts, start) if text and (len(text) > LONGEST_ROW or not is_row(text))]


def _not_restated(fold: Fold, lines: Lines, others: list[int]) -> list[int]:
    from fonn.adapters.shared.restating import difference, words_of

    earlier = [words_of(lines[line]) for line in fold.anchors]
    known = set(map(tuple, earlier))
    quoted = _spaced(fold.label)

    def is_restated(words: list[str]) -> bool:
        return tuple(words) in known or any(_spaced(difference(words, other)) in quoted for other in earlier)

    return [line for line in others if not is_restated(words_of(lines[line]))]


def _spaced(text: str) -> str:
    """Each word between two spaces, so that `12` is found neither in `112` nor in `a.c:12`."""
    return f" {' '.join(re.sub(r'[()|;]|,(?![0-9])', ' ', text).split())} "


def _not_free(grammar: Grammar, lines: Lines, others: list[int], anchors: tuple[int, ...]) -> list[int]:
    """Free text counts next to a row. If indented, it counts in a block that touches a row or has one as anchor."""
    is_free = grammar.free_pattern.fullmatch
    is_anchored = any(grammar(lines[line]) for line in anchors)
    strangers = []
    vouched_until = 0
    for index in others:
        line = lines[index]
        if not is_free(line.rstrip()):
            strangers.append(index)
        elif not line[0].isspace():
            if not any(map(grammar, (*lines[max(index - 1, 0) : index], *lines[index + 1 : index + 2]))):
                strangers.append(index)
        elif not is_anchored and index >= vouched_until:
            below = _end_of_block(grammar, lines, range(index, min(others[-1] + _REACH, len(lines))))
            above = _end_of_block(grammar, lines, range(index, max(index - _REACH, -1), -1))
            if not any(edge is not None and grammar(lines[edge]) for edge in (above, below)):
                return others
            vouched_until = len(lines) if below is None else below
    return strangers


def _end_of_block(grammar: Grammar, lines: Lines, way: range) -> int | None:
    """The first line along the way that is a row, or is not indented."""
    return next((index for index in way if lines[index][:1].strip() or grammar(lines[index])), None)


def _not_retold(lines: Lines, positions: list[int], anchors: tuple[int, ...]) -> list[int]:
    """Lines that follow each other are taken together too, since a tool may wrap its text elsewhere."""
    if not positions or not anchors:
        return positions
    from fonn.engine.guard.retelling import Retelling

    retelling = Retelling([lines[line] for line in anchors])
    blocks = [[line for _, line in run] for _, run in groupby(enumerate(positions), lambda pair: pair[1] - pair[0])]
    return [line for block in blocks if not retelling.says([lines[at] for at in block]) for line in block]


def _is_counted_by_the_tool(fold: Fold, lines: Lines) -> bool:
    """Bare titles have no sign of their own. They count as rows where the tool's totals, which stay, stand for them."""
    return fold.count == fold.stop - fold.start and any(fold.rows and fold.rows(lines[line]) for line in fold.anchors)


def _quote_headings(fold: Fold, lines: Lines, free: list[int]) -> None:
    """No pattern tells a suite's heading from another process's line at the same indent, so the marker quotes both."""
    quotes: dict[str, None] = {}
    room = LONGEST_QUOTES
    staying = []
    for index in free:
        text = lines[index].strip()
        if text in quotes:
            continue
        room -= len(text) + len(" | ")
        # A budget may cut the marker, and would give room to such a line.
        if room < 0 or mentions_trouble(text):
            staying.append(index)
            quotes, room = {}, LONGEST_QUOTES
        else:
            quotes[text] = None
    if staying:
        raise Refusal("it may be another process's line, and mentions trouble or is too long to quote", staying)
    fold.quotes = list(quotes)
