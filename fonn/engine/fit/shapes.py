"""How usual a line is: its template, and where it stands among the lines of that template."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence

from fonn.adapters.marks import Lines
from fonn.adapters.shared.rows import without_digits
from fonn.adapters.shared.trouble import mentions_trouble

_LOOKED_AT = 300
# A word that fewer different lines have is a value, such as a name or a path.
_FEWEST_FOR_A_KEYWORD = 8
# Templates with the same first word and length are a family. A word is fixed if this share of them has it there.
_FEWEST_IN_A_FAMILY = 16
_FIXED = 0.25
_WORD = r"[^\s,=\"'()\[\]{}]+"


class Shapes:
    """Lines share a shape when they differ only in numbers, and in words that few other lines have."""

    def __init__(self, lines: Lines, numbers: Sequence[int]) -> None:
        outlines = without_digits([lines[number][:_LOOKED_AT] for number in numbers]) if numbers else []
        templates = _templates(set(outlines))
        self.groups: dict[str, list[int]] = {}
        """The numbers of each shape's lines, in order."""
        self.novel: set[int] = set()
        """The lines that differ from all earlier ones in more than their numbers."""
        seen: set[str] = set()
        for number, outline in zip(numbers, outlines, strict=True):
            self.groups.setdefault(templates[outline], []).append(number)
            if outline not in seen:
                seen.add(outline)
                self.novel.add(number)


def _templates(outlines: set[str]) -> dict[str, str]:
    find_words = re.compile(_WORD).findall
    words_of = {outline: find_words(outline) for outline in outlines}
    uses: Counter[str] = Counter()
    for words in words_of.values():
        uses.update(set(words))
    keywords = {word for word, count in uses.items() if count >= _FEWEST_FOR_A_KEYWORD or _is_a_verdict(word)}
    templates = {outline: _template(outline, words, keywords) for outline, words in words_of.items()}
    usual = {template for outline, template in templates.items() if _is_usual(words_of[outline], keywords)}
    wider = _wider_templates(usual)
    return {outline: wider.get(template, template) for outline, template in templates.items()}


def _is_usual(words: list[str], keywords: set[str]) -> bool:
    return all(word in keywords or not word.rstrip(".:;!?").isalpha() for word in words)


def _wider_templates(templates: set[str]) -> dict[str, str]:
    """Values that come again and again, such as the names of modules, split one template into a great many."""
    families: dict[tuple[str, int], list[list[str]]] = {}
    for template in templates:
        words = template.split(" ")
        families.setdefault((words[0], len(words)), []).append(words)
    wider = {}
    for family in families.values():
        if len(family) < _FEWEST_IN_A_FAMILY:
            continue
        uses = Counter(place for words in family for place in enumerate(words))
        fixed = {place for place, count in uses.items() if count >= len(family) * _FIXED or _is_a_verdict(place[1])}
        for words in family:
            wider[" ".join(words)] = " ".join(place[1] if place in fixed else "*" for place in enumerate(words))
    return wider


def _is_a_verdict(word: str) -> bool:
    """The one row that says "failed" has another shape than the many that say "passed"."""
    return len(word) < 12 and word.rstrip(":!").isalpha() and mentions_trouble(word)


def _template(outline: str, words: list[str], keywords: set[str]) -> str:
    template: list[str] = []
    prose = 0
    for word in words:
        if word in keywords:
            template.append(word)
            continue
        if word.rstrip(".:;!?").isalpha():
            prose += 1
        if template[-1:] != ["*"]:
            template.append("*")
    # Several unusual plain words make a sentence of its own, and not a row with a value in it.
    joined = " ".join(template)
    if prose > 2 or (prose and not any(map(str.isalpha, joined))):
        return outline
    return joined
