"""A bundler's table of what it wrote. The largest files are what anyone reads it for."""

from __future__ import annotations

import re
from collections.abc import Mapping

_SIZE = re.compile(r"(?<= )(\d[\d,]*+(?:\.\d++)?) (bytes|B|[kKMG]i?B)\b").search
_UNITS = {"b": 1, "k": 1e3, "m": 1e6, "g": 1e9}
_ASKS = re.compile(r"(?i)analy[sz]e|size|stats|report|profile|verbose").search
_SHORT_TABLE = 8
_LARGEST_SHOWN = 3


def size_in(row: str) -> float:
    """The first size in a row, roughly in bytes, or 0."""
    size = _SIZE(row)
    return float(size[1].replace(",", "")) * _UNITS[size[2][0].lower()] if size else 0


def asks_for_sizes(words: frozenset[str]) -> bool:
    return any(map(_ASKS, words))


def lesser_rows(sizes: Mapping[int, float]) -> list[int]:
    """Of one table's rows, by line number, those that may fold: none of a short table, and never the largest."""
    if len(sizes) <= _SHORT_TABLE:
        return []
    largest = sorted(sizes, key=sizes.__getitem__, reverse=True)[:_LARGEST_SHOWN]
    return [index for index in sizes if index not in largest or not sizes[index]]
