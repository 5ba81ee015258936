"""ruff check, flake8: repeated findings, their source and plain fixes.

It reads the full format, new and old, and the concise one, which is also flake8's, but not `grouped`.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from fonn.adapters.grammar import Grammar
from fonn.adapters.marks import Lines, Marks
from fonn.adapters.problem import ERROR
from fonn.adapters.shared import code_frames
from fonn.adapters.shared.diagnostics import Diagnostic, mark_diagnostics, rank_summary
from fonn.adapters.shared.totals import COUNT, read_total

CUES = (" --> ", " fixable with ", " errors.\n", ": E501 ", ": E402 ", ": F4", ": F8", ": UP0", ": I001 ")

_RULE = r"([A-Z]{1,5}\d{3,4}(?= )|[a-z]+(?:-[a-z0-9]+){1,12}(?=: )):? (.*)"
_HEAD = Grammar(_RULE)
_CONCISE = Grammar(r"(\S.{0,500}?\.(?:pyi?|ipynb:cell \d+):\d+:\d+): " + _RULE)
_ROWS = Grammar(_HEAD, _CONCISE, code_frames.GUTTER_ROWS)
_SUMMARY = Grammar(r"Found \d+ errors?(?:\.| \(\d+ fixed.*)", r"\[\*\] \d+ fixable.*", r"No fixes available.*")
_PREVIEW_ROW = re.compile(r" *\d* +([-+]) (.*)").match
_WORD = re.compile(r"\w+")


def mark(marks: Marks, lines: Lines, words: frozenset[str]) -> None:
    found = list(_diagnostics(lines))
    if found:
        mark_diagnostics(marks, lines, found, _ROWS)
        for index in rank_summary(marks, lines, _SUMMARY):
            read_total(marks, lines, index, rf"{COUNT} (?:errors?\.|remaining\))", ERROR)


def _diagnostics(lines: Lines) -> Iterator[Diagnostic]:
    words_added_by_rule: dict[str, set[str]] = {}
    reach = 0
    for index, line in enumerate(lines):
        if index >= reach and line and (one := _opening(lines, index)):
            one.dedup_key.append(one.code)
            rule_was_shown = one.code in words_added_by_rule
            added = words_added_by_rule.setdefault(one.code, set())
            if one.stop < len(lines) and code_frames.GUTTER(lines[one.stop]):
                _read_body(lines, one, added, rule_was_shown)
            reach = one.stop
            yield one


def _opening(lines: Lines, index: int) -> Diagnostic | None:
    line = lines[index]
    if "py" in line and ": " in line and (concise := _CONCISE(line)):
        return Diagnostic(index, concise[1], "error", concise[3], concise[2])
    if index + 1 < len(lines) and (arrow := code_frames.ARROW(lines[index + 1])) and (head := _HEAD(line)):
        one = Diagnostic(index, arrow[1], "error", head[2], head[1])
        one.place_line, one.stop = index + 1, index + 2
        one.headline.append(one.place_line)
        return one
    return None


def _read_body(lines: Lines, one: Diagnostic, added: set[str], rule_was_shown: bool) -> None:
    """The first finding of a rule stays whole. Later ones lose the source around their line, and a plain fix.

    A fix is plain if it adds no word but those in its message and those that the rule's earlier fixes `added`.
    """
    frame, *notes = code_frames.read_body(lines, one)
    one.dedup_key += [*code_frames.said_in(lines, frame), *code_frames.other_places(lines, frame, one.place)]
    if rule_was_shown:
        one.asides += [(far.start, far.stop, "source", 0) for far in _needless_source(lines, frame, one.dedup_key[0])]
    for note in notes:
        said = code_frames.said_in(lines, note)
        one.dedup_key += said
        has_preview = len(said) == 1 and len(note) > 1 and lines[note.start].startswith("help: ")
        if has_preview and (new_words := _added_words(lines, note, [one.dedup_key[0], *said]) - added):
            added.update(new_words)
            one.add_fix(note.start, note.stop, code_frames.edit_in(lines, note, one.place))
        elif has_preview and rule_was_shown:
            one.asides.append((note.start + 1, note.stop, "fix preview", 0))
            continue
        one.notes.append((note.start, note.stop, code_frames.text_of(lines, note)))


def _added_words(lines: Lines, preview: range, said: list[str]) -> set[str]:
    words: dict[str, set[str]] = {"-": set(_WORD.findall(" ".join(said))), "+": set()}
    for index in preview:
        if row := _PREVIEW_ROW(lines[index]):
            words[row[1]].update(_WORD.findall(row[2]))
    return words["+"] - words["-"]


def _needless_source(lines: Lines, frame: range, message: str) -> list[range]:
    """The rows around a single underlined line; or the whole frame, if the message quotes what is underlined."""
    marked = [index for index in frame if not (row := code_frames.GUTTER(lines[index])) or _is_annotation(row)]
    if len(marked) != 1 or "_" in lines[marked[0]].partition("^")[0]:
        return []
    carets = lines[marked[0]]
    underlined = lines[marked[0] - 1][carets.find("^") : len(carets)]
    if carets.endswith("^") and (f"`{underlined}`" in message or f".{underlined}`" in message):
        return [frame]
    return [range(frame.start, marked[0] - 1), range(marked[0] + 1, frame.stop)]


def _is_annotation(row: re.Match[str]) -> bool:
    return not row[1] and row.end() < len(row.string.rstrip())
