"""Dart Sass, also inside bundlers: repeated warnings, dependencies' details.

It prints a message, perhaps a suggestion and source, then the chain of imports.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from fonn.adapters.grammar import Grammar
from fonn.adapters.js.webpack import IMPORTER
from fonn.adapters.marks import Lines, Marks, Tier
from fonn.adapters.shared.diagnostics import Diagnostic, mark_diagnostics
from fonn.adapters.shared.layout import with_text
from fonn.adapters.shared.trouble import reports_trouble

CUES = ("  root stylesheet\n", "https://sass-lang.com/d/")

_HEAD = Grammar(r"(?:(?i:deprecation warning|warning)|Error)(?: \[([a-z0-9-]+)\])?: (\S.*)")
_FRAME = Grammar(r" {0,4}(\S.{0,500}? \d+:\d+)  ++(?:root stylesheet|@\w+|[\w.-]+\(\))")
_SOURCE = Grammar(r" *+\d*+ *+[│|].*| ++[╷╵,']| ++┌──> \S+|\.\.\. *+[│|]")
_LINK = Grammar(r"More info(?: and automated migrator)?: https://sass-lang\.com/\S+")
_SUGGESTION = Grammar(r"(?:Suggestions?|Recommendation): \S.*|(?:color|math|map|list|string|meta)\.[\w-]+\(.*\)")
# webpack's sass-loader puts the place first and the message under it, between webpack's own header and importers.
_PLACE_FIRST = Grammar(r"(?i:deprecation warning) on line \d+, column \d+ of \S.*:")
_WEBPACKS_HEAD = Grammar(r"WARNING(?:\[\w+\])? in \S.*")
_WRAPPING = Grammar(_PLACE_FIRST, _WEBPACKS_HEAD, IMPORTER, r"Module Warning \(from \S+\):")
_BESIDE_THE_MESSAGE = Grammar(_FRAME, _SOURCE, _LINK, _SUGGESTION, _WRAPPING)
_ROWS = Grammar(_HEAD, _BESIDE_THE_MESSAGE)
_OMITTED = Grammar(r"(?i:warning): \d+ repetitive deprecation warnings omitted\.")
_IN_A_DEPENDENCY = re.compile(r"(?:^|[ /\\])node_modules[/\\]").search
_LONGEST_BLOCK = 60


class _Block:
    """One message as printed. `words` are the lines of the message itself."""

    def __init__(self, lines: Lines, start: int, stop: int) -> None:
        self.start = start
        self.stop = stop
        filled = with_text(lines, start, stop)
        self.words = [index for index in filled if not _BESIDE_THE_MESSAGE(lines[index])] or [start]
        self.headline = sorted({start, *self.words})
        self.suggestions = [index for index in filled if _SUGGESTION(lines[index])]
        self.frames = {index: frame[1] for index in filled if (frame := _FRAME(lines[index]))}
        self.own_frames = [index for index, place in self.frames.items() if not _IN_A_DEPENDENCY(place)]
        self.place_line = min(self.frames, default=start)
        self.place = self.frames.get(self.place_line, "")


def mark(marks: Marks, lines: Lines, words: frozenset[str]) -> None:
    found: list[Diagnostic] = []
    firsts: dict[tuple[str, ...], _Block] = {}
    for block in _blocks(lines):
        one = _diagnostic(lines, block)
        first = firsts.setdefault(tuple(lines[index] for index in block.headline), block)
        is_ours = one.severity == "error" or block.place_line in block.own_frames
        if first is not block and not is_ours:
            _fold_again(marks, block, first)
            continue
        if is_ours:
            one.headline = sorted({*one.headline, block.place_line})
        if block.place and not is_ours:
            end = min(block.own_frames, default=block.stop)
            one.asides.append((block.words[-1] + 1, end, f"details at {block.place}", 0))
        elif first is not block:
            one.asides.append((max(block.words + block.suggestions) + 1, block.place_line, "source", 0))
        found.append(one)
    mark_diagnostics(marks, lines, found, _ROWS)
    for index, line in enumerate(lines):
        if line.endswith(" omitted.") and _OMITTED(line):
            marks.rank(Tier.WARNING, (index,))


def _blocks(lines: Lines) -> Iterator[_Block]:
    reach = 0
    for index, line in enumerate(lines):
        if index < reach or not line.startswith(("D", "W", "E")) or not (_HEAD(line) or _PLACE_FIRST(line)):
            continue
        if stop := _end_of_block(lines, index):
            is_wrapped = index >= reach + 2 and _WEBPACKS_HEAD(lines[index - 2]) and _WRAPPING(lines[index - 1])
            yield _Block(lines, index - 2 if is_wrapped else index, stop)
            reach = stop


def _end_of_block(lines: Lines, start: int) -> int | None:
    """A block ends with its frames. One about the JavaScript API has no place, and ends with its link."""
    for index in range(start + 1, min(start + _LONGEST_BLOCK, len(lines))):
        line = lines[index]
        if _FRAME(line):
            stop = index + 1
            while stop < len(lines) and (_FRAME(lines[stop]) or IMPORTER(lines[stop])):
                stop += 1
            return stop
        if line.endswith("/d/legacy-js-api") and _LINK(line):
            return index + 1
        if _HEAD(line) or _PLACE_FIRST(line) or reports_trouble(line):
            break
    return None


def _diagnostic(lines: Lines, block: _Block) -> Diagnostic:
    first_line = lines[block.words[0]]
    head = _HEAD(first_line)
    severity = "error" if first_line.startswith("Error") else "warning"
    one = Diagnostic(block.start, block.place, severity, head[2] if head else first_line)
    if head and head[1]:
        one.code = head[1]
    one.stop, one.place_line, one.headline = block.stop, block.place_line, block.headline
    one.dedup_key += [lines[index] for index in (*block.words[1:], *block.suggestions)]
    return one


def _fold_again(marks: Marks, block: _Block, first: _Block) -> None:
    """Nobody can act on a dependency's warning at each of its places. The project's line that led there is named."""
    label = "repeated warnings"
    if block.own_frames:
        label = f"repeated in dependencies of {block.frames[block.own_frames[0]]}"
    marks.claim(block.start, block.stop)
    marks.context(block.start, block.stop, label, _ROWS, first.headline, 1)
