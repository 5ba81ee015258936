"""Lines that no grammar may vouch for: what any adapter ranks as a fact, and what reports trouble."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property

from fonn.adapters.grammar import Grammar
from fonn.adapters.marks import Fold, Kind, Lines, Marks, Tier
from fonn.adapters.shared.trouble import report_in, reports_trouble, troubled
from fonn.engine.claims import Claims
from fonn.engine.guard.ledger import Ledger

_WORD = re.compile(r"\w++")
_LEVEL_TAG = re.compile(r"^\[[A-Za-z]++ *+\]")


def _squeezed(line: str) -> str:
    return " ".join(line.split())


class _Retelling:
    """What a fold's label and anchors say."""

    def __init__(self, fold: Fold, lines: Lines) -> None:
        self._fold = fold
        self._lines = lines
        self._position = 0

    def quotes(self, fact: str) -> bool:
        """A label quotes in the order of the lines, so the search goes on from the last quote."""
        position = self._fold.label.find(fact, self._position)
        self._position = max(position, self._position)
        return position >= 0 or fact in self._fold.label

    def has_words_of(self, fact: str) -> bool:
        """A tool may wrap, reorder or cut short what it tells again."""
        words = _WORD.findall(_LEVEL_TAG.sub("", fact))
        if self._fold.kind is not Kind.CONTEXT or not words:
            return False
        return all(word in self._words or self._starts_a_word(word) for word in words)

    @cached_property
    def _words(self) -> set[str]:
        texts = (self._fold.label, *(self._lines[line] for line in self._fold.anchors))
        return {word for text in texts for word in _WORD.findall(text)}

    def _starts_a_word(self, start: str) -> bool:
        return not start.isdigit() and any(word.startswith(start) for word in self._words)


class Facts:
    """Such a line is hidden only if its text is quoted in the marker, or stays on another line: its witness."""

    def __init__(
        self, lines: Lines, folds: Sequence[Fold], all_marks: Sequence[Marks], claims: Claims, ledger: Ledger
    ) -> None:
        self._lines = lines
        self._folds = folds
        self._ledger = ledger
        self._accounted_for: set[str] = set()
        self._ranked: set[int] = set()
        self._names: dict[int, list[str]] = {}
        self._lines_naming: dict[str, list[int]] = {}
        # Inside another's claim an adapter has no say: it may have taken a test's own output for its tool's.
        for marks in all_marks:
            for tier, unit in marks.ranks:
                if tier < Tier.EXAMPLE and unit and claims.allow(marks.adapter, unit[0], unit[0] + 1):
                    self._ranked.update(unit)
            for quote in marks.quotes:
                if claims.allow(marks.adapter, quote.line, quote.line + 1):
                    self._names.setdefault(quote.line, []).append(quote.text)
                    self._lines_naming.setdefault(quote.text, []).append(quote.line)

    def witnesses(self, fold: Fold, *, of_trouble: bool) -> list[int] | None:
        """The lines that keep the fold's facts, or None if one would be lost."""
        facts = {text: places for text, places in self._facts_in(fold, of_trouble) if text not in self._accounted_for}
        if not facts:
            return []
        found: set[int] = set()
        retelling = _Retelling(fold, self._lines)
        for text, places in facts.items():
            if retelling.quotes(text):
                continue
            staying = [line for line in places if self._ledger.is_visible(line) and not fold.start <= line < fold.stop]
            # A line that a later fold wants to hide is the last resort.
            witness = next((line for line in staying if line < fold.start or not self._wanted[line]), None)
            if witness is not None:
                found.add(witness)
            elif retelling.has_words_of(text):
                found.update(fold.anchors)
            elif staying:
                found.add(staying[-1])
            else:
                return None
        self._accounted_for.update(facts)
        return sorted(found)

    def _facts_in(self, fold: Fold, of_trouble: bool) -> Iterator[tuple[str, list[int]]]:
        """Each fact that the fold hides, with all the lines that hold it."""
        lines, span = self._lines, range(fold.start, fold.stop)
        for line in self._ranked.intersection(span):
            if text := _squeezed(lines[line]):
                yield text, self._lines_with_text[text]
        for line in sorted(self._names.keys() & span):
            for name in self._names[line]:
                yield name, self._lines_naming[name]
        troubles = troubled(lines[fold.start : fold.stop]) if of_trouble else ()
        for report in dict.fromkeys(report_in(line) for line in troubles if not self._is_advice(fold, line)):
            yield report, self._lines_reporting[report]

    def _is_advice(self, fold: Fold, line: str) -> bool:
        """A stock sentence may go, if the error that it follows stays."""
        if not (isinstance(fold.rows, Grammar) and fold.rows.is_advice(line)):
            return False
        return any(reports_trouble(self._lines[anchor]) for anchor in fold.anchors)

    @cached_property
    def _wanted(self) -> bytearray:
        wanted = bytearray(len(self._lines))
        for fold in self._folds:
            if 0 <= fold.start < fold.stop <= len(wanted):
                wanted[fold.start : fold.stop] = b"\1" * (fold.stop - fold.start)
        return wanted

    @cached_property
    def _lines_with_text(self) -> dict[str, list[int]]:
        return _index(self._lines, _squeezed)

    @cached_property
    def _lines_reporting(self) -> dict[str, list[int]]:
        return _index(self._lines, report_in)


def _index(lines: Iterable[str], key: Callable[[str], str]) -> dict[str, list[int]]:
    found: dict[str, list[int]] = {}
    for index, line in enumerate(lines):
        if line and (text := key(line)):
            found.setdefault(text, []).append(index)
    return found
