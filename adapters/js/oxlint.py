"""oxlint: the default format with its framed source, and the one-line formats for agents and Unix tools."""

from __future__ import annotations

import re
from collections.abc import Iterator

from fonn.adapters.grammar import Grammar
from fonn.adapters.marks import Lines, Marks
from fonn.adapters.shared.diagnostics import Diagnostic, mark_diagnostics, rank_summary
from fonn.adapters.shared.underlines import names_what_is_underlined

CUES = (" ,-[", " ╭─[", " eslint(", " typescript(", " typescript-eslint(", " unicorn(", "/eslint(")

_PLACE = r"(?P<place>\S.{0,500}?:\d+:\d+)"
_RULE = r"[\w@/-]+\([\w/-]+\)"
_HEAD = Grammar(rf"  ([x×!⚠]) (?:({_RULE}): )?(\S.*)")
_OPENING = Grammar(r" ++(?:,-|╭─)\[(.+:\d+:\d+)\]")
_SOURCE = Grammar(r" *+(\d++) [|│].*")
_ANNOTATION = Grammar(r" {3,}+[:·](?: .*)?")
_CLOSING = Grammar(r" ++(?:`----|╰────)")
_NOTE = Grammar(r"  (?:help|note): .*")
_FOR_AGENTS = re.compile(rf"{_PLACE}: (?P<severity>error|warning) (?P<rule>{_RULE}): (?P<message>.+)").fullmatch
_FOR_UNIX = re.compile(rf"{_PLACE}: (?P<message>.+) \[(?P<severity>Error|Warning)/(?P<rule>{_RULE})\]").fullmatch
_ROWS = Grammar(
    _HEAD,
    _OPENING,
    _SOURCE,
    _ANNOTATION,
    _CLOSING,
    _NOTE,
    rf"\S.{{0,500}}?:\d+:\d+: (?:(?:error|warning) {_RULE}: .+|.+ \[(?:Error|Warning)/{_RULE}\])",
)
_SUMMARY = Grammar(r"Found \d+ warnings? and \d+ errors?\.|\d+ problems?")
_DRAWING = " :·^|`-─┬│╰"


def mark(marks: Marks, lines: Lines, words: frozenset[str]) -> None:
    found = list(_diagnostics(lines))
    if found:
        mark_diagnostics(marks, lines, found, _ROWS)
        rank_summary(marks, lines, _SUMMARY)


def _diagnostics(lines: Lines) -> Iterator[Diagnostic]:
    shown_rules: set[str] = set()
    for index, line in enumerate(lines):
        if ")" in line and ": " in line and (row := _FOR_AGENTS(line) or _FOR_UNIX(line)):
            one = Diagnostic(index, row["place"], row["severity"].lower(), row["message"], row["rule"])
            one.dedup_key.append(one.code)
            yield one
        elif index and line.endswith("]") and (opening := _OPENING(line)) and (head := _HEAD(lines[index - 1])):
            severity = "error" if head[1] in "x×" else "warning"
            one = Diagnostic(index - 1, opening[1], severity, head[3], head[2] or "")
            one.place_line, one.stop = index, index + 1
            one.headline.append(index)
            _read_body(lines, one, one.code in shown_rules)
            if one.code:
                shown_rules.add(one.code)
            yield one


def _read_body(lines: Lines, one: Diagnostic, rule_was_shown: bool) -> None:
    """A rule's first finding stays whole. A later one loses its source, if the message names what is underlined."""
    one.dedup_key.append(one.code)
    own_number = one.place.rsplit(":", 2)[1]
    underlined: list[int] = []
    start = one.stop
    while one.stop < len(lines) and (_SOURCE(lines[one.stop]) or _ANNOTATION(lines[one.stop])):
        if _ANNOTATION(lines[one.stop]):
            if label := lines[one.stop].lstrip(_DRAWING):
                one.dedup_key.append(label)
            if source := _SOURCE(lines[one.stop - 1]):
                underlined.append(one.stop - 1)
                if source[1] != own_number:
                    one.dedup_key.append(f"line {source[1]}")
        one.stop += 1
    if one.stop < len(lines) and _CLOSING(lines[one.stop]):
        one.stop += 1
    # A label such as "'x' is declared here" only points.
    adds_nothing = all(said.endswith(" here") for said in one.dedup_key[2:]) and len(underlined) == 1
    if rule_was_shown and adds_nothing and names_what_is_underlined(lines, underlined[0], one.dedup_key[0]):
        one.asides.append((start, one.stop, "source", 0))
    while one.stop < len(lines) and _NOTE(lines[one.stop]):
        one.dedup_key.append(lines[one.stop])
        one.stop += 1
        if one.stop < len(lines) and lines[one.stop].startswith("        "):
            # The note goes on, so what has been read of it does not make it a repeat.
            one.dedup_key.append(f"row {one.start}")
