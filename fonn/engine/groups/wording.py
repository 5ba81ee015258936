"""What markers say of a group: its count, message and place, and its other variants."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence

from fonn.adapters.problem import file_of
from fonn.engine.groups.group import Group, Variant, is_diagnostic, numbers_of, place_of
from fonn.engine.groups.packing import Packer
from fonn.engine.render import LONGEST_NOTE, clipped

NEW_LINE = " ⏎ "
_LONGEST_PLACE = 120
_LONGEST_ENTRY = 220
_LONGEST_NAME_OF_A_VARIANT = 70
_SHARES_OF_THE_CHIEF_LINE, _FROM_THE_END = 2, 0.25
_IN = f"{NEW_LINE}statement: "
_LONGEST_ABOVE_AN_EXAMPLE = 200
_SHORTEST_KNOWN_END = 20
_SHORTEST_MESSAGE = 60


def counted(count: int, kind: str) -> str:
    return f"{count} {kind}" if count == 1 else f"{count} {kind}s"


def counts_of(groups: Iterable[Group]) -> str:
    """Such as `26 failures and 2 errors`."""
    counts: Counter[str] = Counter()
    for group in groups:
        counts[group.lead.first.kind] += group.count
    return " and ".join(counted(count, kind) for kind, count in counts.items())


def head(group: Group, title: str, since: str, longest: int, *, is_shown: bool = False, name: str = "") -> str:
    """Count, place and message. Above its example, a group of one repeats neither, and a larger one little."""
    lead = group.lead
    text = f"{title} is {counted(group.count, lead.first.kind)}"
    is_varied = any(
        (one.message, one.place) != (lead.message, lead.place) or not one.first.particulars
        for one in group.variants
        if one is not lead
    )
    if is_varied:
        text += f" {group.likeness}" if group.likeness else ", the same but for values"
    if since and group.is_new:
        text += f", new since {since}"
    if name:
        text += f" ({name})"
    if is_shown and group.count == 1:
        is_under_a_heading = lead.first.raised_at is not None and lead.place != lead.first.raised_at[1]
        return clipped(text + (_where(lead) if is_under_a_heading else ""), LONGEST_NOTE)
    if is_varied:
        text += f"; {len(lead.members)}"
        if since and lead.is_new and not group.is_new:
            text += f", new since {since},"
    text = (text + _where(lead) + _inner_place(lead)).removesuffix(",")
    lines = _message_lines(lead)
    # In a chain of exceptions the deepest cause follows what wraps it.
    chief = 1 if (lead.inner or lead.first.cause_lines) and len(lines) > 1 else 0
    if is_shown:
        stop = chief + 1
        # A line that ends in a colon only announces the next.
        if lines and lines[chief].endswith(":"):
            stop += 1
        lines, longest = lines[:stop], min(longest, _LONGEST_ABOVE_AN_EXAMPLE * (chief + 1))
    elif lead.first.particulars:
        lines.append(lead.first.particulars if is_varied else f"{len(lead.members)}× {lead.first.particulars}")
    return clipped(_with_message(text, lines, longest, chief), LONGEST_NOTE)


def with_statement(head_text: str, line: str) -> str:
    statement = re.sub(r"^\s*(?:[>➜→]\s+(?:\d+ ?[|▕]\s*)?)?", "", line).rstrip()
    room = min(LONGEST_NOTE - len(head_text) - len(_IN), _LONGEST_PLACE)
    if statement in head_text or room < min(len(statement), _SHORTEST_MESSAGE):
        return head_text
    return head_text + _IN + clipped(statement, room)


class Variants:
    """Writes a group's other variants, each with its count and only what the group's head does not say as well."""

    def __init__(self, title: str, lead: Variant, since: str) -> None:
        self._lead = lead
        self._since = since
        self._in_the_head = lead.lines
        self._said = set(self._in_the_head)
        self.packer = Packer(f"also in {title}: ")

    def add_unlike(self, variant: Variant) -> None:
        text = f"{len(variant.members)}×"
        if self._since and variant.is_new:
            text += f" new since {self._since}"
        is_named = len(variant.members) == 1 and 0 < len(variant.first.name) <= _LONGEST_NAME_OF_A_VARIANT
        name = f" ({variant.first.name})" if is_named else ""
        text += name
        if variant.place != self._lead.place:
            text += _where(variant)
        text += _inner_place(variant)
        lines = [line for line in variant.lines if line not in self._in_the_head]
        self._said.update(lines)
        self.packer.add(_with_message(text, lines, _LONGEST_ENTRY + len(name)))

    def add_near_copies(self, variants: Iterable[Variant], whole: Collection[Variant]) -> None:
        """By file. But for the `whole` ones, a line that ends as the head's does stops where that end starts."""
        by_file: dict[str, list[Variant]] = {"": []}
        for variant in variants:
            file = "" if variant.place == self._lead.place else short_place(file_of(variant.place))
            by_file.setdefault(file, []).append(variant)
        for file, found in by_file.items():
            for variant in found:
                count = len(variant.members)
                place, times = f":{numbers_of(variant.place)}" if file else "", f"{count}×" if count > 1 else ""
                entry = " ".join(filter(None, (place, times, self._news_in(variant, variant not in whole))))
                self.packer.add(entry or "1×", file=file)

    def _news_in(self, variant: Variant, is_brief: bool) -> str:
        other = [line for line in variant.lines if line not in self._in_the_head]
        lines = other[:1] + [line for line in other[1:] if line not in self._said]
        self._said.update(other[1:])
        ending = " …" if len(lines) < len(other) else ""
        if is_brief:
            lines = [_without_known_end(line, self._in_the_head) for line in lines]
        return _shortened(lines, _LONGEST_ENTRY if is_brief else _LONGEST_ENTRY + _LONGEST_PLACE) + ending


def short_place(place: str) -> str:
    return clipped(place, _LONGEST_PLACE, from_end=1)


def _without_known_end(line: str, said: Sequence[str]) -> str:
    """All but the first word of what ends one of the head's lines too."""
    known = max(_length_of_common_end(line, other) for other in said)
    end = re.match(r"\S* \S+ ", line[len(line) - known :])
    if end is None or known - end.end() < _SHORTEST_KNOWN_END:
        return line
    return line[: len(line) - known + end.end()] + "…"


def _length_of_common_end(one: str, other: str) -> int:
    length = 0
    for mine, theirs in zip(reversed(one), reversed(other), strict=False):
        if mine != theirs:
            break
        length += 1
    return length


def _where(variant: Variant) -> str:
    if not variant.place:
        return ""
    place = _quoted_place(variant.place)
    if is_diagnostic(variant.first) and any(place_of(one) != variant.place for one in variant.members):
        return f", first at {place}"
    return f" at {place}"


def _inner_place(variant: Variant) -> str:
    place = variant.inner.place() if variant.inner else ""
    if not place or variant.place.endswith(place) or (variant.place and place.endswith(variant.place)):
        return ""
    return f" (the error within it {'first ' if len(variant.members) > 1 else ''}at {_quoted_place(place)})"


def _quoted_place(place: str) -> str:
    """Python's closes a quote."""
    return f'"{short_place(place)}' if '", line ' in place else short_place(place)


def _message_lines(variant: Variant) -> list[str]:
    lines = variant.message.split("\n") if variant.message else []
    code = variant.first.code.rpartition("  ")[2]
    if code and " " not in code and lines and code not in lines[0]:
        lines[0] = f"{code} {lines[0]}"
    return lines


def _with_message(text: str, lines: Sequence[str], longest: int, chief: int = 0) -> str:
    if not lines:
        return text
    room = min(max(longest - len(text), _SHORTEST_MESSAGE), LONGEST_NOTE - len(text)) - len(": ")
    return f"{text}: {_shortened(lines, room, chief)}"


def _shortened(lines: Sequence[str], room: int, chief: int = 0) -> str:
    """Short lines stay whole, so that a dumped value does not push out the next line. `chief` gets the most room."""
    shown = list(lines[: max(room // 30, 2)])
    ending = "" if len(shown) == len(lines) else f"{NEW_LINE}…"
    room -= len(ending) + len(NEW_LINE) * (len(shown) - 1)
    shares = [_SHARES_OF_THE_CHIEF_LINE if index == chief else 1 for index in range(len(shown))]
    shares_left = sum(shares)
    for index in sorted(range(len(shown)), key=lambda index: len(shown[index]) / shares[index]):
        shown[index] = clipped(shown[index], room * shares[index] // shares_left, _FROM_THE_END)
        room, shares_left = room - len(shown[index]), shares_left - shares[index]
    return NEW_LINE.join(shown) + ending
