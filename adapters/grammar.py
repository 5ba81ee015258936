"""The fixed patterns with which an adapter vouches for the lines that it hides."""

from __future__ import annotations

import re
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Protocol

    class Matcher(Protocol):
        def fullmatch(self, line: str, /) -> re.Match[str] | None: ...


LONGEST_ROW = 20_000
_NOTHING = "(?!)"
# Text that no tool prints as a row of its own. A grammar that takes any of it would take anything.
_STRANGERS = [
    margin + text
    for margin in ("", " ", "  ", "    ", "      ", "        ", "\t")
    for text in ("the pump seized; nobody knows why (yet)", "Lost 3 of 40 rows, and it's not over!")
]


class Grammar:
    """The rows of one kind that a tool prints. Calling it matches a whole line, less its trailing spaces.

    Declare it at the top level of a module, where no output exists yet: the guard accepts no other.
    It is compiled when first used.

    `rows` are patterns, or other grammars to take in. None of them may match any text whatever.
    `free` is the pattern of lines that only their neighbours identify, such as headings and source.
    `advice` is the tool's stock sentences, word for word, that read like errors and tell nothing about the run.
    """

    __slots__ = ("_advice", "_compiled", "_compiled_free", "_free", "_is_declared", "_is_sound", "_rows")

    has_titles = False
    """Whether its free lines are all titles, which a marker must quote even if they are not indented."""

    def __init__(self, *rows: str | Grammar, free: str = "", advice: tuple[str, ...] = ()) -> None:
        parts = [row for row in rows if isinstance(row, Grammar)]
        self._rows: list[str] = [row for row in rows if isinstance(row, str)]
        self._free: list[str] = [free] if free else []
        self._advice: frozenset[str] = frozenset(advice)
        for part in parts:
            self._rows += part._rows
            self._free += part._free
            self._advice |= part._advice
        self._compiled: Matcher | None = None
        self._compiled_free: Matcher | None = None
        self._is_sound: bool | None = None
        at_top_level = sys._getframe(1).f_code.co_name == "<module>"
        self._is_declared: bool = at_top_level and all(part._is_declared for part in parts)

    def __call__(self, line: str) -> re.Match[str] | None:
        if len(line) > LONGEST_ROW:
            return None
        return (self._compiled or self.pattern).fullmatch(line.rstrip())

    @property
    def pattern(self) -> Matcher:
        if self._compiled is None:
            self._compiled = _any_of([*self._rows, *map(re.escape, sorted(self._advice))])
        return self._compiled

    @property
    def free_pattern(self) -> Matcher:
        return self._compiled_free or _any_of(self._free)

    @property
    def is_sound(self) -> bool:
        """Whether it was declared before any output was seen, and takes no plain prose for a row."""
        if self._is_sound is None:
            self._is_sound = self._is_declared and not any(map(self, _STRANGERS))
        return self._is_sound

    def is_advice(self, line: str) -> bool:
        return line.rstrip() in self._advice


def _any_of(patterns: list[str]) -> re.Pattern[str]:
    return re.compile("|".join(f"(?:{pattern})" for pattern in dict.fromkeys(patterns)) or _NOTHING)
