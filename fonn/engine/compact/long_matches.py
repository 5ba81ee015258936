"""Excerpts of a search's matches that are too long to show, as in a minified file."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from itertools import islice, zip_longest

from fonn.engine import patches
from fonn.engine.compact.outline import Outline
from fonn.engine.render import GAP, LONGEST_NOTE, Marker, Note

_LONG = 1_000
_MOST_OF_A_LINE = 5
_MOST_LINES = 100
_BEFORE_A_MATCH = 80
_AFTER_THE_PATH = 16
_LONGEST_OPENING = 150
_MOST_WORDS = 8


def excerpts(outline: Outline, room: int, measure: Callable[[str], int]) -> list[Note]:
    """Each file gets one before any gets a second."""
    if not outline.patterns:
        return []
    by_file = ([(line, file.path) for line in file.span if len(outline.lines[line]) > _LONG] for file in outline.files)
    long = islice(filter(None, (one for turn in zip_longest(*filter(None, by_file)) for one in turn)), _MOST_LINES)
    by_line = (islice(_of_line(outline, line, path), _MOST_OF_A_LINE) for line, path in long)
    notes = []
    for note in filter(None, (note for turn in zip_longest(*by_line) for note in turn)):
        room -= size_of(note, measure)
        if room < 0:
            break
        notes.append(note)
    return notes


def size_of(note: Note, measure: Callable[[str], int]) -> int:
    return measure(Marker(0, 0, note.text).text) + 1


def _of_line(outline: Outline, line: int, path: str) -> Iterator[Note]:
    """The text around each match in turn, or else the line's start."""
    text = patches.without_colour(outline.lines[line]).rstrip("\r")
    done = min(len(path) + _AFTER_THE_PATH, _LONGEST_OPENING)
    label = f"part of line {line + 1}: "
    lead = text[:done]
    sought = next((word for word in _literals(outline) if word.search(text, len(path))), re.compile(""))
    found = sought.search(text, len(path))
    while found and done < len(text):
        start = max(done, found.start() - _BEFORE_A_MATCH)
        opening = label + lead + (GAP if start > done else "") if lead else label + GAP.lstrip()
        done = start + LONGEST_NOTE - len(opening) - len(GAP)
        yield Note(line, opening + text[start:done] + (GAP.rstrip() if done < len(text) else ""), is_after=False)
        lead, found = "", sought.search(text, done)


def _literals(outline: Outline) -> Iterator[re.Pattern[str]]:
    """Each tool has its own dialect of patterns, so only their plain text is looked for, the longest first."""
    words = [word for pattern in outline.patterns for word in re.findall(r"\w{3,}", re.sub(r"\\.", " ", pattern))]
    for word in sorted(filter(None, (*outline.patterns, *words)), key=len, reverse=True)[:_MOST_WORDS]:
        yield re.compile(re.escape(word), re.IGNORECASE)
