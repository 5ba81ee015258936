"""webpack's errors and warnings: a header with the place, the message, then the chain of files that import it."""

from __future__ import annotations

import re
from collections.abc import Iterator

from fonn.adapters.grammar import Grammar
from fonn.adapters.js.js_frames import FRAME, is_frame, is_library
from fonn.adapters.marks import Lines, Marks
from fonn.adapters.problem import file_of
from fonn.adapters.shared.diagnostics import Diagnostic, mark_diagnostics
from fonn.adapters.shared.layout import end_of_text, with_text

_END = Grammar(
    r" *+(?:.{0,80}\()?webpack \d\S*?\)? compiled .*|webpack compiled .*",
    r"\d+ (?i:errors?|warnings?) (?:ha(?:s|ve) detailed information|in child) .*",
)
_HEAD = Grammar(r"(ERROR|WARNING)(?:\[\w+\])? in (\S.*)")
IMPORTER = Grammar(r" @ \S++(?>(?: ++\S*[^\s:])*)")
# ts-loader gives a better place than the header's.
_LOADERS_PLACE = Grammar(r"\[tsl\] (?:ERROR|WARNING) in (\S.*\(\d+,\d+\))")
_UNRESOLVED = Grammar(r"(Module not found: Error: Can't resolve '[^']++') in '[^']++'")
# Where the resolver looked. What it says of an alias or a package's exports is not among these rows.
_LOOKUP = Grammar(
    r"resolve '[^']++' in '[^']++'",
    r" ++(?:Parsed request is a module|resolve as module|single file module|no extension|as directory|(?>(?:\.\w++)+))",
    r" ++(?:after )?using description file: .*\)",
    r" ++(?:looking for modules in|existing directory|using path:) \S*[^\s:]",
    r" ++Field '\w+' doesn't contain a valid alias configuration| ++\S.* doesn't exist(?: or is not a directory)?",
    r" ++\S.* is not a file",
)
_BESIDE_THE_MESSAGE = Grammar(
    _LOADERS_PLACE, IMPORTER, _LOOKUP, r"\.\.?[/\\]\S+ \d+:\d+-\d+(?::\d+)?", r" *+(?:> *+)?\d*+ *+\|.*"
)
_BLOCK = Grammar(_HEAD, _BESIDE_THE_MESSAGE, _UNRESOLVED, FRAME)
_CODE = re.compile(r"(TS\d+): ").match
_NAMES_A_FILE = re.compile(r"(?=\S*[./\\])\S++(?: \d+:\d+(?:-[\d:]+)?)?").fullmatch
_COLUMNS = re.compile(r"(?<=\d)-[\d:]++$").sub
_LONGEST_MESSAGE = 8


def mark(marks: Marks, lines: Lines, words: frozenset[str]) -> None:
    in_detail = any("error-details" in word for word in words)
    mark_diagnostics(marks, lines, list(_diagnostics(lines, in_detail)), _BLOCK)


def _diagnostics(lines: Lines, in_detail: bool) -> Iterator[Diagnostic]:
    """`in_detail` says that the lookups and importers were asked for."""
    edges = [index for index, line in enumerate(lines) if line and (_HEAD(line) or _END(line))]
    for start, limit in zip(edges, [*edges[1:], None], strict=False):
        # Sass's own adapter knows which of its warnings are a dependency's.
        is_from_sass = start + 2 < len(lines) and lines[start + 2].startswith("Deprecation Warning on line ")
        if not is_from_sass and (head := _HEAD(lines[start])):
            one = _diagnostic(lines, start, _end_of_block(lines, start, limit), head)
            if in_detail:
                one.dedup_key.append(f"row {start}")
            else:
                one.asides = list(_asides(lines, range(start + 1, one.stop)))
            yield one


def _end_of_block(lines: Lines, start: int, limit: int | None) -> int:
    """A message may hold empty lines. Where nothing of webpack's follows, the first of them is taken for its end."""
    if limit is not None:
        return end_of_text(lines, start, limit)
    return next((index for index in range(start, len(lines)) if not lines[index]), start + 1)


def _diagnostic(lines: Lines, start: int, stop: int, head: re.Match[str]) -> Diagnostic:
    body = with_text(lines, start + 1, stop)
    said = [index for index in body if not _BESIDE_THE_MESSAGE(lines[index])]
    message = lines[said[0]].strip() if said else head[2]
    if unresolved := _UNRESOLVED(message):
        # The folder that it was looked for from is that of the place.
        message = unresolved[1]
    one = Diagnostic(start, head[2], head[1].lower(), message)
    one.stop = stop
    one.dedup_key += [lines[index] for index in said[1:]]
    for index in body:
        if place := _LOADERS_PLACE(lines[index]):
            one.place, one.place_line = place[1], index
    one.path = file_of(_COLUMNS("", one.place))
    if code := _CODE(message):
        one.code = code[1]
    words = [index for index in said if not is_frame(lines[index])]
    if len(words) > _LONGEST_MESSAGE or not _NAMES_A_FILE(head[2]):
        one.dedup_key.append(f"row {start}")
    one.headline = sorted({start, one.place_line, *words[:_LONGEST_MESSAGE]})
    return one


def _asides(lines: Lines, body: range) -> Iterator[tuple[int, int, str, int]]:
    """The nearest importer stays, and the frame that raised."""
    for index in body:
        line, above = lines[index], lines[index - 1]
        if _LOOKUP(line):
            yield index, index + 1, "lookup rows", 1
        elif IMPORTER(line) and IMPORTER(above):
            yield index, index + 1, "more importers", 1
        elif is_frame(line) and is_frame(above) and is_library(line):
            yield index, index + 1, "library frames", 1
