"""Biome: repeated findings and notes.

Versions 1 and 2 print a ruled header, then paragraphs that each have a sign, and perhaps source or a diff under them.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import pairwise

from fonn.adapters.grammar import Grammar
from fonn.adapters.marks import Lines, Marks, Tier
from fonn.adapters.problem import ERROR, WARNING
from fonn.adapters.shared.diagnostics import Diagnostic, mark_diagnostics, rank_summary
from fonn.adapters.shared.layout import end_of_text, with_text
from fonn.adapters.shared.totals import COUNT, read_total
from fonn.adapters.shared.trouble import reports_trouble

CUES = ("━━━\n\n  ",)

_HEAD = Grammar(r"(?:(\S.{0,500}?) )??([a-z][\w/]*+)(?>(?:  [A-Z]++ )*) ━{3,}+")
_SIGNED = Grammar(r"  ([×✖!⚠iℹ]) (\S.*)")
_SOURCE = Grammar(r"  [ >\d·]*+│.*| ++\.\.\.| ++\d+ more lines truncated")
_ROWS = Grammar(_HEAD, _SIGNED, _SOURCE, free=r"    +\S.*")
_MARKED = re.compile(r"  +> +(\d+) │").match
_CHANGED = re.compile(r" ++\d++ ++│ ([-+]) (.*)").match
_SIGNS_UNDER_A_LINE = re.compile(r" ++│[ +-]++").fullmatch
_WORDS = re.compile(r"[^\W_]+").findall
_SUMMARY = Grammar(
    r"(?:Checked|Formatted|Linted) \d+ files? in \d.*|Found \d+ (?:error|warning|info)s?\.",
    r"Diagnostics not shown: \d+\.|Skipped \d+ suggested fixes\.",
)
_SEVERITIES = {"×": "error", "✖": "error", "!": "warning", "⚠": "warning", "i": "info", "ℹ": "info"}
_FIXES = ("Safe fix: ", "Unsafe fix: ", "Suggested fix: ")


class _Paragraph:
    """A signed line with the lines that continue it, and the source or diff under it."""

    def __init__(self, lines: Lines, start: int, stop: int) -> None:
        self.start = start
        self.stop = end_of_text(lines, start, stop)
        filled = with_text(lines, start, stop)
        self.source = [index for index in filled if _SOURCE(lines[index])]
        self.words = [index for index in filled if not _SOURCE(lines[index])]
        self.text = " ".join(lines[index].strip() for index in self.words)[2:]
        self.marked = [row[1] for index in self.source if (row := _MARKED(lines[index]))]


def mark(marks: Marks, lines: Lines, words: frozenset[str]) -> None:
    found: list[Diagnostic] = []
    added_by_rule: dict[str, set[str]] = {}
    for head, place, rule, paragraphs in _reports(lines):
        marks.padding(head, head + 1)
        if not place:
            marks.rank(Tier.SUMMARY, paragraphs[0].words)
            continue
        one = _diagnostic(lines, head, place, rule, paragraphs)
        _keep_a_telling_fix(lines, one, paragraphs[-1], added_by_rule.setdefault(rule, set()))
        if rule == "format" and any("format" in word for word in words):
            # What the formatter would change is the answer that `biome format` was run for.
            one.dedup_key.append(f"row {head}")
        found.append(one)
    if found:
        mark_diagnostics(marks, lines, found, _ROWS)
        for index in rank_summary(marks, lines, _SUMMARY):
            read_total(marks, lines, index, rf"^Found {COUNT} error", ERROR)
            read_total(marks, lines, index, rf"^Found {COUNT} warning", WARNING)


def _reports(lines: Lines) -> Iterator[tuple[int, str, str, list[_Paragraph]]]:
    for index, line in enumerate(lines):
        if not line.endswith("━") or not (head := _HEAD(line)):
            continue
        stop = index + 1
        while stop < len(lines) and (not lines[stop].strip() or _belongs(lines[stop])):
            stop += 1
        starts = [row for row in range(index + 1, stop) if _SIGNED(lines[row])]
        if starts and with_text(lines, index + 1, stop)[0] == starts[0]:
            yield index, head[1] or "", head[2], [_Paragraph(lines, *span) for span in pairwise([*starts, stop])]


def _belongs(line: str) -> bool:
    return line.startswith("  ") and (bool(_SIGNED(line)) or not reports_trouble(line))


def _diagnostic(lines: Lines, head: int, place: str, rule: str, paragraphs: list[_Paragraph]) -> Diagnostic:
    message, *notes = paragraphs
    one = Diagnostic(head, place, _SEVERITIES[lines[message.start][2]], message.text, rule)
    one.stop = paragraphs[-1].stop
    one.headline += message.words
    one.dedup_key.append(rule)
    for note in notes:
        # A note that points at another line says something that the diagnostic's own place does not.
        elsewhere = [number for number in note.marked if number not in message.marked]
        one.dedup_key += [note.text, *elsewhere]
        if not note.source:
            one.notes.append((note.start, note.stop, note.text))
    return one


def _keep_a_telling_fix(lines: Lines, one: Diagnostic, fix: _Paragraph, added: set[str]) -> None:
    """A fix is plain if it adds no word but those in its messages and those that the rule's earlier fixes `added`."""
    if not fix.text.startswith(_FIXES):
        return
    words = {"-": set(_WORDS(" ".join(one.dedup_key))), "+": set()}
    for index in fix.source:
        if changed := _CHANGED(lines[index]):
            words[changed[1]].update(_WORDS(changed[2]))
        elif _SIGNS_UNDER_A_LINE(lines[index]):
            pairs = zip(lines[index - 1], lines[index], strict=False)
            words["+"].update(_WORDS("".join(letter if sign == "+" else " " for letter, sign in pairs)))
    if new_words := words["+"] - words["-"] - added:
        added.update(new_words)
        one.add_fix(fix.start, fix.stop, " ".join(sorted(new_words)))
