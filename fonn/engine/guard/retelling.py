"""Whether the lines that a fold depends on say what it hides, however the tool wraps or introduces that there."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import accumulate, islice

from fonn.adapters.shared.trouble import reports_in

_TOKEN = r"\w++|[^\w\s]"
_LEVEL = r"\[[A-Za-z]++ *+\]|[a-zA-Z]:|→"
# A test's id, a path or a class: tools spell these in their own way at each telling.
_NAME = r"(?:» )?\S*?(?:[^\W\d][.:/\\>]++\w|[a-z][A-Z]|(?<=» )\w)\S*+"
_INTRODUCES = rf"(?:{_LEVEL}|(?P<name>{_NAME}))(?:\s++|$)"
_LONGEST_NAME = 1_000
_MOST_INTRODUCING_WORDS = 8
_CUT_SHORT = ("...", "…")
_MOST_TRIES = 100


class Retelling:
    def __init__(self, anchors: Sequence[str], label: str = "") -> None:
        self._anchors = anchors
        self._label = label
        self._found_until = 0

    @cached_property
    def reports(self) -> dict[str, int]:
        """What the anchors report, and which of them does."""
        return {report: position for position, report in reports_in(self._anchors)}

    def says(self, lines: Sequence[str]) -> bool:
        """The same words in the same order, with no word of the same sentence before or after them."""
        # Blocks mostly come in the anchors' order, so the search goes on from the last one.
        for start in dict.fromkeys((self._found_until, 0)):
            stop = self._find(" ".join(lines), start)
            if stop is None and len(lines) > 1:
                stop = start
                for line in lines:
                    stop = None if stop is None else self._find(line, stop)
            if stop is not None:
                self._found_until = stop
                return True
        return False

    def tells(self, fact: str) -> bool:
        """The same, but for names: those that the label quotes, and those that introduce the message."""
        if any(self._differs_only_in_names(fact, report) for report in islice(self.reports, _MOST_TRIES)):
            return True
        start = 0
        for _ in range(_MOST_INTRODUCING_WORDS):
            if self.says([fact[start:]]):
                return True
            opening = re.match(_INTRODUCES, fact[start : start + _LONGEST_NAME])
            if not opening or not all(map(self._has_name, re.findall(r"\w+", opening["name"] or ""))):
                return False
            start += opening.end()
            if start == len(fact):
                return bool(opening["name"])
        return False

    def _differs_only_in_names(self, fact: str, report: str) -> bool:
        words, others = fact.split(" "), report.split(" ")
        if len(words) != len(others):
            return False
        return all(
            re.fullmatch(_NAME, word[:_LONGEST_NAME])
            and set(re.findall(r"\w+", word)).difference(re.findall(r"\w+", other)) <= self._quoted
            for word, other in zip(words, others, strict=True)
            if word != other
        )

    def _find(self, text: str, start: int) -> int | None:
        """Where the text ends, if it is there from `start` on."""
        is_cut = text.endswith(_CUT_SHORT)
        sought = " ".join(["", *re.findall(_TOKEN, text.rstrip(".…") if is_cut else text)]) + ("" if is_cut else " ")
        for _ in range(_MOST_TRIES):
            start = self._text.find(sought, start)
            if start < 0:
                break
            stop = start + len(sought) - 1
            if (start in self._edges or self._text[start - 1] == ":") and (is_cut or stop in self._edges):
                return stop
            start += 1
        return None

    def _has_name(self, name: str) -> bool:
        """An exception's class may be told without its ending."""
        return name in self._quoted or any(f" {name}{ending} " in self._text for ending in ("", "Exception", "Error"))

    @cached_property
    def _quoted(self) -> set[str]:
        return set(re.findall(r"\w+", self._label))

    @cached_property
    def _phrases(self) -> list[str]:
        phrases = (phrase for anchor in self._anchors for phrase in _phrases_of(anchor))
        return [" ".join(re.findall(_TOKEN, phrase)) for phrase in phrases if phrase.strip()]

    @cached_property
    def _text(self) -> str:
        """Each token has a space on either side."""
        return " ".join(["", *self._phrases, ""])

    @cached_property
    def _edges(self) -> set[int]:
        """The spaces of `_text` at which a phrase starts or ends."""
        return set(accumulate((len(phrase) + 1 for phrase in self._phrases), initial=0))


def _phrases_of(text: str) -> Iterator[str]:
    """Each word that introduces the text, and then its stretches between gaps, which part a margin from a message."""
    text = text.strip()
    for _ in range(_MOST_INTRODUCING_WORDS):
        opening = re.match(_INTRODUCES, text[:_LONGEST_NAME])
        if not opening:
            break
        yield opening[0]
        text = text[opening.end() :]
    yield from text.split("  ")
