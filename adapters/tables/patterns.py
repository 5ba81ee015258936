"""Matching a table's patterns: against one output's lines, and as a grammar for the guard."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from fonn.adapters.grammar import LONGEST_ROW, Grammar
from fonn.adapters.marks import Lines, Marks

TYPE_CHECKING = False
if TYPE_CHECKING:
    import re
    from collections.abc import Mapping
    from typing import Any, Protocol

    from fonn.adapters.grammar import Matcher

    class Compiled(Matcher, Protocol):
        @property
        def groupindex(self) -> Mapping[str, int]: ...

    Entry = dict[str, Any]
    """A table, or one of its sections, as `schema.checked` returns it."""
    Compile = Callable[[str], Compiled]
    Mark = Callable[[Marks, Lines, frozenset[str]], None]


class AnyOf:
    """Patterns that are tried in order. Each is compiled when it is first reached, and may name its own groups."""

    def __init__(self, patterns: Sequence[str], compile: Compile) -> None:
        self._patterns = patterns
        self._compile = compile

    def fullmatch(self, line: str, /) -> re.Match[str] | None:
        for pattern in self._patterns:
            if match := self._compile(pattern).fullmatch(line):
                return match
        return None


class TableGrammar(Grammar):
    """A table's grammar counts as declared, because `Table` makes it from the table alone and before it gets lines."""

    def __init__(self, rows: Sequence[str], free: Sequence[str], compile: Compile, has_titles: bool = False) -> None:
        super().__init__()
        self.has_titles = has_titles
        self._compiled, self._compiled_free = AnyOf(rows, compile), AnyOf(free, compile)
        self._is_declared = True


class Output:
    """The lines that a table reads. A pattern matches a whole line, less its trailing spaces, and no blank one."""

    def __init__(self, lines: Lines, compile: Compile) -> None:
        self.lines = lines
        self._texts = [line.rstrip() if len(line) <= LONGEST_ROW else "" for line in lines]
        self._compile = compile
        self._found: dict[str, dict[int, re.Match[str]]] = {}

    def find(self, patterns: Sequence[str]) -> dict[int, re.Match[str]]:
        """Each line that matches, from the top down, with the match of the first pattern that does."""
        found: dict[int, re.Match[str]] = {}
        for pattern in reversed(patterns):
            if pattern not in self._found:
                self._found[pattern] = self._scan(pattern, self._texts)
            found |= self._found[pattern]
        return found if len(patterns) == 1 else dict(sorted(found.items()))

    def has(self, patterns: Sequence[str]) -> bool:
        return any(any(map(self._compile(pattern).fullmatch, filter(None, self._texts))) for pattern in patterns)

    def match(self, patterns: Sequence[str], index: int) -> re.Match[str] | None:
        text = self._texts[index] if index < len(self._texts) else ""
        return self.any_of(patterns).fullmatch(text) if text else None

    def any_of(self, patterns: Sequence[str]) -> AnyOf:
        """For text that is no line of the output."""
        return AnyOf(patterns, self._compile)

    def heads(self, sections: Sequence[Entry]) -> dict[int, tuple[Entry, re.Match[str]]]:
        """Each line that a section's `match` takes, from the top down, with the first such section.

        Where the section has a `second`, the next line must match that.
        """
        heads: dict[int, tuple[Entry, re.Match[str]]] = {}
        texts = self._texts.copy()
        for entry in sections:
            for pattern in entry["match"]:
                for index, match in (self._scan(pattern, texts) if heads else self.find([pattern])).items():
                    if "second" not in entry or self.match(entry["second"], index + 1):
                        heads[index], texts[index] = (entry, match), ""
        return dict(sorted(heads.items()))

    def _scan(self, pattern: str, texts: list[str]) -> dict[int, re.Match[str]]:
        is_match = self._compile(pattern).fullmatch
        return {index: match for index, text in enumerate(texts) if text and (match := is_match(text))}


def group(match: re.Match[str], name: str) -> str:
    """What a named group took. Nothing, if the pattern has no such group."""
    return (name in match.re.groupindex and match[name]) or ""
