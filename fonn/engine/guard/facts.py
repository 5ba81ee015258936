"""Lines that no grammar may vouch for: what any adapter ranks as a fact, and what reports trouble."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property
from itertools import islice

from fonn.adapters.marks import Fold, Kind
from fonn.adapters.shared.trouble import failing_test_in, reports_in, reports_trouble
from fonn.engine.guard.refusal import Refusal
from fonn.engine.ledger import FACT, PROPOSED, Ledger
from fonn.engine.streams.stream import Stream

TYPE_CHECKING = False
if TYPE_CHECKING:
    from fonn.engine.guard.retelling import Retelling

# What a row has after the test's name: its time, its share of the run, or a remark on retries.
_AFTER_THE_NAME = r"(?:\s++(?:[\[(][^\])]*+[\])]|\d[\d.]*+ ?m?s)){1,3}$"
_CARETS = r"\[warn\] [ |]*+\^++ *+"
_NAMES_TRIED = 50
_Fact = tuple[int, str, str]
"""A line, the text of it that must not be lost, and the index in which other lines with that text are found."""
_BY_TEXT, _BY_NAME, _BY_REPORT = "text", "name", "report"


class Facts:
    """Such a line is hidden only if its text is quoted in the marker, or stays on another line: its witness."""

    def __init__(self, stream: Stream, ledger: Ledger) -> None:
        self._stream = stream
        self._lines = stream.lines
        self._ledger = ledger
        self._accounted_for: set[str] = set()
        self._answering_for_a_row: set[int] = set()
        self._answering_in_this_fold: set[int] = set()
        self._indexes: dict[str, dict[str, list[int]]] = {}

    def witnesses(self, fold: Fold, listed: Collection[str], *, of_trouble: bool) -> list[int]:
        """The lines that keep the fold's facts. This is the last check, since it notes those facts as kept.

        `listed` has the places that another marker gives for this fold.
        """
        facts = [fact for fact in self._facts_in(fold, of_trouble) if fact[1] not in self._accounted_for]
        facts = [fact for fact in facts if fact[1] not in listed]
        if not facts:
            return []
        from fonn.engine.guard.retelling import Retelling

        retelling = Retelling([self._lines[line] for line in fold.anchors], " ".join((fold.label, *listed)))
        found: dict[str, Iterable[int] | None] = {}
        self._answering_in_this_fold.clear()
        for _, text, index in facts:
            if text not in found:
                found[text] = self._keepers(fold, text, index, retelling)
        if lost := [line for line, text, _ in facts if found[text] is None]:
            raise Refusal("it is a fact or reports trouble, and no line that stays says the same", lost)
        self._accounted_for.update(found)
        self._answering_for_a_row |= self._answering_in_this_fold
        return sorted({line for keepers in found.values() for line in keepers or ()})

    def _facts_in(self, fold: Fold, of_trouble: bool) -> Iterator[_Fact]:
        lines, span = self._lines, range(fold.start, fold.stop)
        for offset in self._ledger.positions_with(self._stream.numbers_at(span), FACT):
            if text := _squeezed(lines[fold.start + offset]):
                yield fold.start + offset, text, _BY_TEXT
        for line in filter(self._names.__contains__, span):
            yield from ((line, name, _BY_NAME) for name in self._names[line])
        if of_trouble:
            for offset, report in reports_in(lines[fold.start : fold.stop]):
                line = fold.start + offset
                if not self._is_advice(fold, lines[line]) and not self._only_shows_source(fold, line):
                    yield line, report, _BY_REPORT

    def _keepers(self, fold: Fold, text: str, index: str, retelling: Retelling) -> Iterable[int] | None:
        """The lines that keep this text. None if it would be lost."""
        if _has_whole(fold.label, text):
            return ()
        # Most often the text is that of an anchor, and no other line need be searched.
        if index == _BY_REPORT and text in retelling.reports:
            return (fold.anchors[retelling.reports[text]],)
        if test := failing_test_in(text):
            witness = self._line_naming(test, fold)
            if witness is not None:
                return (witness,)
        witness = self._witness(fold, self._index(index).get(text, ()))
        is_wanted = witness is None or (witness > fold.start and self._is_proposed(witness))
        if is_wanted and fold.kind is Kind.CONTEXT and retelling.tells(text):
            return fold.anchors
        return None if witness is None else (witness,)

    def _is_advice(self, fold: Fold, line: str) -> bool:
        """A stock sentence may go, if the error that it follows stays."""
        is_advice = fold.rows is not None and fold.rows.is_advice(line)
        return is_advice and any(reports_trouble(self._lines[anchor]) for anchor in fold.anchors)

    def _only_shows_source(self, fold: Fold, line: int) -> bool:
        """sbt puts `[warn]` before a warning's source and carets too. The place that is listed stands for them."""
        if not fold.is_listed or not self._lines[line].startswith("[warn] "):
            return False
        is_underlined = any(re.fullmatch(_CARETS, text) for text in self._lines[line : min(line + 2, fold.stop)])
        return is_underlined and not reports_trouble(self._lines[line].removeprefix("[warn] "))

    def _witness(self, fold: Fold, holders: Iterable[int]) -> int | None:
        """One of them that can stay. A line that a later fold wants to hide is the last resort."""
        last = None
        for line in holders:
            if self._ledger.is_shown(self._stream.numbers[line]) and not fold.start <= line < fold.stop:
                if line < fold.start or not self._is_proposed(line):
                    return line
                last = line
        return last

    def _line_naming(self, test: str, fold: Fold) -> int | None:
        """A failing row may go where the test is named again with its failure. Each such name answers for one row."""
        title = re.sub(_AFTER_THE_NAME, "", test)
        candidates = self._lines_by_title.get(title, [])
        words = set() if candidates else set(_words(title))
        if not candidates:
            candidates = min((self._lines_by_word_of_name.get(word, []) for word in words), key=len, default=[])
        while candidates and candidates[-1] in self._answering_for_a_row:
            candidates.pop()
        for line in islice(reversed(candidates), _NAMES_TRIED):
            is_taken = line in self._answering_for_a_row or line in self._answering_in_this_fold
            is_free = not is_taken and not fold.start <= line < fold.stop
            has_the_words = not words or words <= set(_words(self._lines[line]))
            if is_free and has_the_words and self._ledger.is_told(self._stream.numbers[line]):
                self._answering_in_this_fold.add(line)
                return line
        return None

    def _is_proposed(self, line: int) -> bool:
        return self._ledger.has(self._stream.numbers[line], PROPOSED)

    @cached_property
    def _names(self) -> dict[int, list[str]]:
        """The names and places that a cut would quote, by their lines."""
        stream = self._stream
        names: dict[int, list[str]] = {}
        for marks in stream.marks:
            for quote in marks.quotes:
                if 0 <= quote.line < len(stream.lines) and self._ledger.gives_a_say(stream.numbers[quote.line], marks):
                    names.setdefault(quote.line, []).append(quote.text)
        return names

    @cached_property
    def _lines_by_title(self) -> dict[str, list[int]]:
        """A row under its suite's heading has only the last part of the test's name."""
        found: dict[str, list[int]] = {}
        for line in sorted(self._names, reverse=True):
            for name in self._names[line]:
                for title in {name, name.rpartition(" > ")[2], name.rpartition(" › ")[2]}:
                    found.setdefault(_squeezed(title), []).append(line)
        return found

    @cached_property
    def _lines_by_word_of_name(self) -> dict[str, list[int]]:
        """The shortest lines come last, and are tried first."""
        found: dict[str, list[int]] = {}
        for line in sorted(self._names, key=lambda line: -len(self._lines[line])):
            for word in set(_words(self._lines[line])):
                found.setdefault(word, []).append(line)
        return found

    def _index(self, index: str) -> dict[str, list[int]]:
        if index not in self._indexes:
            found = self._indexes.setdefault(index, {})
            for line, text in self._entries(index):
                found.setdefault(text, []).append(line)
        return self._indexes[index]

    def _entries(self, index: str) -> Iterable[tuple[int, str]]:
        if index == _BY_NAME:
            return ((line, name) for line in sorted(self._names) for name in self._names[line])
        return reports_in(self._lines) if index == _BY_REPORT else enumerate(map(_squeezed, self._lines))


def _squeezed(line: str) -> str:
    return " ".join(line.split())


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text[:2_000])


def _has_whole(label: str, text: str) -> bool:
    """`a.py:1` is no part of `a.py:12`."""
    start = label.find(text)
    while start >= 0:
        if not label[start - 1 : start].isalnum() and not label[start + len(text) : start + len(text) + 1].isalnum():
            return True
        start = label.find(text, start + 1)
    return False
