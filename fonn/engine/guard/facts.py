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
        # The marker may carry either label.
        self._labels = [
            (label, {word.rstrip(",;") for word in label.split()}) for label in (fold.label, fold.brief) if label
        ]

    def quotes(self, fact: str) -> bool:
        return bool(self._labels) and all(fact in words or fact in label for label, words in self._labels)

    def anchor_with(self, report: str) -> int | None:
        """Most often the text is that of an anchor, and no other line need be searched."""
        return self._anchors_by_report.get(report)

    @cached_property
    def _anchors_by_report(self) -> dict[str, int]:
        return {report_in(self._lines[line]): line for line in self._fold.anchors}

    def has_words_of(self, fact: str) -> bool:
        """A tool may wrap, reorder or cut short what it tells again."""
        words = _WORD.findall(_LEVEL_TAG.sub("", fact))
        if self._fold.kind is not Kind.CONTEXT or not words:
            return False
        return all(word in self._words or self._starts_a_word(word) for word in words)

    @cached_property
    def _words(self) -> set[str]:
        texts = (self._fold.brief or self._fold.label, *(self._lines[line] for line in self._fold.anchors))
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
        facts = {text: find for text, find in self._facts_in(fold, of_trouble) if text not in self._accounted_for}
        if not facts:
            return []
        found: set[int] = set()
        retelling = _Retelling(fold, self._lines)
        for text, lines_holding in facts.items():
            if retelling.quotes(text):
                continue
            if (anchor := retelling.anchor_with(text)) is not None:
                found.add(anchor)
                continue
            witness = self._witness(fold, lines_holding(text))
            is_wanted = witness is None or (witness > fold.start and self._wanted[witness])
            if is_wanted and retelling.has_words_of(text):
                found.update(fold.anchors)
            elif witness is not None:
                found.add(witness)
            else:
                return None
        self._accounted_for.update(facts)
        return sorted(found)

    def _facts_in(self, fold: Fold, of_trouble: bool) -> Iterator[tuple[str, Callable[[str], list[int]]]]:
        """Each fact that the fold hides, and how to find all the lines that hold it."""
        lines, span = self._lines, range(fold.start, fold.stop)
        for line in self._ranked.intersection(span):
            if text := _squeezed(lines[line]):
                yield text, self._lines_with_text
        for line in self._names.keys() & span:
            for name in self._names[line]:
                yield name, self._lines_naming.__getitem__
        if of_trouble:
            for text in troubled(lines[fold.start : fold.stop]):
                if not self._is_advice(fold, text):
                    yield report_in(text), self._lines_reporting

    def _is_advice(self, fold: Fold, line: str) -> bool:
        """A stock sentence may go, if the error that it follows stays."""
        if not (isinstance(fold.rows, Grammar) and fold.rows.is_advice(line)):
            return False
        return any(reports_trouble(self._lines[anchor]) for anchor in fold.anchors)

    def _witness(self, fold: Fold, holders: list[int]) -> int | None:
        """One of them that can stay. A line that a later fold wants to hide is the last resort."""
        staying = [line for line in holders if self._ledger.is_visible(line) and not fold.start <= line < fold.stop]
        unwanted = (line for line in staying if line < fold.start or not self._wanted[line])
        return next(unwanted, max(staying, default=None))

    def _lines_with_text(self, text: str) -> list[int]:
        return self._by_text[text]

    def _lines_reporting(self, report: str) -> list[int]:
        return self._by_report[report]

    @cached_property
    def _wanted(self) -> bytearray:
        wanted = bytearray(len(self._lines))
        for fold in self._folds:
            if 0 <= fold.start < fold.stop <= len(wanted):
                wanted[fold.start : fold.stop] = b"\1" * (fold.stop - fold.start)
        return wanted

    @cached_property
    def _by_text(self) -> dict[str, list[int]]:
        return _index(self._lines, _squeezed)

    @cached_property
    def _by_report(self) -> dict[str, list[int]]:
        return _index(self._lines, report_in)


def _index(lines: Iterable[str], key: Callable[[str], str]) -> dict[str, list[int]]:
    found: dict[str, list[int]] = {}
    for index, line in enumerate(lines):
        if line and (text := key(line)):
            found.setdefault(text, []).append(index)
    return found
