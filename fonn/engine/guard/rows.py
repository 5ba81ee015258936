"""Whether a fixed grammar vouches for each line of a fold."""

from __future__ import annotations

from fonn.adapters.grammar import LONGEST_ROW, Grammar
from fonn.adapters.marks import Fold, Kind, Lines

# How far free text may go on, outside its fold, before the row that vouches for it.
_REACH = 200
_LONGEST_RETELLING = 20_000


def vouch(fold: Fold, lines: Lines) -> list[int] | None:
    """Each line is blank, a row, free text beside a row, or told again by the anchors. Returns those that retell."""
    grammar = fold.rows
    if fold.kind is Kind.NOISE and any(map(str.isdigit, fold.label)):
        return None
    if grammar is not None and not (isinstance(grammar, Grammar) and grammar.is_sound):
        return None
    others = _not_rows(grammar, lines, fold.start, fold.stop)
    if others and grammar is not None:
        others = _not_free(grammar, lines, others, fold.anchors)
    if not others:
        return []
    return list(fold.anchors) if _are_retold(lines, others, fold.anchors) else None


def _not_rows(grammar: Grammar | None, lines: Lines, start: int, stop: int) -> list[int]:
    texts = list(map(str.rstrip, lines[start:stop]))
    if grammar is None:
        return [index for index, text in enumerate(texts, start) if text]
    is_row = grammar.pattern.fullmatch
    return [index for index, text in enumerate(texts, start) if text and (len(text) > LONGEST_ROW or not is_row(text))]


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


def _are_retold(lines: Lines, others: list[int], anchors: tuple[int, ...]) -> bool:
    told = [" ".join(lines[line].split()) for line in anchors]
    whole_lines, text = set(told), " ".join(told)[:_LONGEST_RETELLING]
    return all(line in whole_lines or line in text for line in (" ".join(lines[index].split()) for index in others))
