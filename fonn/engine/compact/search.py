"""Search hits under their file, as `rg --heading` prints them: a path, its rows, and a blank line before the next."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from fonn.adapters.marks import Lines
from fonn.engine import patches
from fonn.engine.compact.outline import File, Outline, Section

_GAP = "--"
_LONGEST_PATH = 1_000
_NUMBERED_HIT = re.compile(r"((?:[A-Za-z]:\\)?[^\s:\x1b][^:\x1b]*+):\d+:")
# Without a number to go by, only a word with a folder or an ending is taken for a path.
_PLAIN_HIT = re.compile(r"((?:[A-Za-z]:\\)?(?=[^\s:]*[./\\])[^\s:\x1b]++):")
_CONTEXT_NUMBER = re.compile(r"-(?=\d+-)")
_CONTEXT_ROW = re.compile(r"\d+-")


class Hit:
    """A line of a search's output that names its file."""

    __slots__ = ("is_context", "path")

    def __init__(self, path: str, is_context: bool) -> None:
        self.path = path
        self.is_context = is_context


def hits_in(lines: Lines, numbered: bool) -> list[Hit | None]:
    pattern = _NUMBERED_HIT if numbered else _PLAIN_HIT
    named = [found[1] if (found := pattern.match(line, 0, _LONGEST_PATH)) else "" for line in lines]
    known = set(named)
    hits: list[Hit | None] = []
    for line, path in zip(lines, named, strict=True):
        # Context comes first: in `a.py-7-see b.py:9: here`, the file is a.py.
        context_of = _file_of_context(line[: len(path) or _LONGEST_PATH], known) if numbered else ""
        if context_of:
            hits.append(Hit(context_of, is_context=True))
        elif path:
            hits.append(Hit(path, is_context=False))
        else:
            hits.append(None)
    return hits


def _file_of_context(line: str, known: set[str]) -> str:
    paths = (line[: dash.start()] for dash in _CONTEXT_NUMBER.finditer(line))
    return next((path for path in paths if path in known), "")


def group(lines: Lines, hits: Sequence[Hit | None]) -> list[str | None]:
    """A line that names no file, such as a complaint, stands alone like a heading without rows."""
    shown: list[str | None] = []
    heading = None
    for index, (line, hit) in enumerate(zip(lines, hits, strict=True)):
        following = hits[index + 1] if index + 1 < len(hits) else None
        blank_line = "\n" if shown else ""
        if line == _GAP and heading and following:
            shown.append(line if following.path == heading else None)
        elif hit is None:
            shown.append(blank_line + line)
            heading = None
        elif hit.path == heading:
            shown.append(line[len(heading) + 1 :])
        else:
            heading = hit.path
            shown.append(f"{blank_line}{heading}\n{line[len(heading) + 1 :]}")
    return shown


def rebuild(rows: Lines, numbered: bool) -> list[str]:
    blocks = list(_blocks(rows))
    # With context, a search puts a gap between two files as well.
    has_context = numbered and any(row == _GAP or _CONTEXT_ROW.match(row) for _, block in blocks for row in block)
    lines: list[str] = []
    follows_a_file = False
    for heading, block in blocks:
        if not block:
            lines.append(heading)
        elif follows_a_file and has_context:
            lines.append(_GAP)
        follows_a_file = bool(block)
        for row in block:
            if numbered and row == _GAP:
                lines.append(row)
            elif numbered and _CONTEXT_ROW.match(row):
                lines.append(f"{heading}-{row}")
            else:
                lines.append(f"{heading}:{row}")
    return lines


def _blocks(rows: Lines) -> Iterator[tuple[str, Lines]]:
    start = 0
    while start < len(rows):
        stop = start + 1
        while stop < len(rows) and rows[stop]:
            stop += 1
        yield rows[start], rows[start + 1 : stop]
        start = stop + 1


def outline(lines: Lines, numbered: bool, patterns: Sequence[str]) -> Outline | None:
    """A line that names no file goes with the file before it."""
    hits = hits_in([patches.without_colour(line) for line in lines], numbered)
    starts: list[tuple[int, str]] = []
    for number, hit in enumerate(hits):
        if hit and (not starts or hit.path != starts[-1][1]):
            starts.append((number, hit.path))
    if not starts:
        return None
    section = Section()
    section.other_text.append(range(starts[0][0]))
    by_path: dict[str, File] = {}
    for (start, path), (stop, _) in pairwise((*starts, (len(lines), ""))):
        span = range(start, stop)
        count = sum(1 for hit in hits[start:stop] if hit and not hit.is_context)
        section.files.append(File(path, span, span, (count,)))
        if earlier := by_path.get(path):
            span, count = range(earlier.span.start, stop), earlier.counts[0] + count
        by_path[path] = File(path, span, (), (count,))
    found = Outline("search", lines, [section], lambda counts: str(counts[0]))
    found.listed, found.lists_lines = list(by_path.values()), False
    found.patterns = patterns
    return found
