"""An order of variants in which each says as much as it can that those before it have not said."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from heapq import heapify, heappop, heappush

from fonn.engine.groups import keys
from fonn.engine.groups.group import Variant, is_diagnostic

_NEW_SINCE_THE_LAST_RUN = 100.0
_KIND, _SHAPE, _LENGTH, _FILE, _PLACE, _ALL_WORDS = 2.0, 3.0, 2.0, 3.0, 0.5, 4.0
UNLIKE = 2.0
"""The novelty from which a variant is more than a near copy."""
_LOOKED_AT = 400
_MANY = 4
_Traits = dict[tuple[str, str], float]


def most_novel_first(variants: Sequence[Variant], told: Iterable[Variant], most: int) -> dict[Variant, float]:
    """At most `most` of them, each with its novelty. One bug fails many tests alike, and another unlike."""
    told = list(told)
    uses = Counter(word for variant in (*told, *variants) for word in set(variant.shape.split()))
    known = {trait for variant in told for trait in (*_traits(variant, uses), *_like_lengths(variant, uses))}
    traits = [_traits(variant, uses) for variant in variants]

    def entry(index: int) -> tuple[float, int, int]:
        novelty = sum(weight for trait, weight in traits[index].items() if trait not in known)
        if variants[index].is_new:
            novelty += _NEW_SINCE_THE_LAST_RUN
        return -round(novelty, 3), -len(variants[index].members), index

    # Novelty only ever falls, so an entry that is still first once it is brought up to date is the best.
    waiting = [entry(index) for index in range(len(variants))]
    heapify(waiting)
    order: dict[Variant, float] = {}
    while waiting and len(order) < most:
        current = entry(heappop(waiting)[2])
        if waiting and current > waiting[0]:
            heappush(waiting, current)
        else:
            order[variants[current[2]]] = -current[0]
            known.update(traits[current[2]], _like_lengths(variants[current[2]], uses))
    return order


def _traits(variant: Variant, uses: Counter[str]) -> _Traits:
    text = variant.shape if is_diagnostic(variant.first) else variant.message
    words = set(re.findall(r"[^\W\d]\w+", text[:_LOOKED_AT]))
    traits = {("word", word): _ALL_WORDS / len(words) for word in sorted(words)}
    traits["kind", variant.first.code or keys.kind(variant.shape)] = _KIND
    shape = _without_a_lone_word(variant.shape, uses)
    traits["shape", shape] = _SHAPE
    # Values of quite another size mostly come from other code.
    traits["length", f"{_length_class(variant)} {shape}"] = _LENGTH
    # One wrong declaration gives errors in many files, where a test in another file tests other code.
    traits["file", variant.file] = _PLACE if is_diagnostic(variant.first) else _FILE
    traits["place", variant.place] = _PLACE
    if variant.first.particulars:
        # Another caller or variable is likely another bug, and another size is not.
        traits["particulars", re.sub(r"(?<![\w:])\d[\w,]*", "", variant.first.particulars)] = UNLIKE
    return traits


def _length_class(variant: Variant) -> int:
    """Two classes apart is twice as long."""
    return (len(variant.message) ** 2).bit_length()


def _like_lengths(variant: Variant, uses: Counter[str]) -> list[tuple[str, str]]:
    shape = _without_a_lone_word(variant.shape, uses)
    return [("length", f"{_length_class(variant) + step} {shape}") for step in (-1, 1)]


def _without_a_lone_word(shape: str, uses: Counter[str]) -> str:
    """Where many messages differ in one word, that word is a value, though nothing quotes it."""
    words = shape.split()
    rare = [word for word in words if uses[word] < _MANY]
    if len(rare) != 1 or len(words) < _MANY:
        return shape
    return " ".join("*" if word == rare[0] else word for word in words)
