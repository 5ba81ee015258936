"""webpack 5: the lists of assets and modules, then a block for each error and warning."""

from __future__ import annotations

import re
from collections.abc import Iterator

from fonn.adapters.grammar import Grammar
from fonn.adapters.marks import Lines, Marks
from fonn.adapters.shared.assets import asks_for_sizes, lesser_rows, size_in
from fonn.adapters.shared.diagnostics import Diagnostic, mark_diagnostics, rank_summary
from fonn.adapters.shared.layout import end_of_text, with_text
from fonn.adapters.shared.rows import fold_rows, runs

_SIZE = r"\d[\d.]*+ (?:bytes|[KMG]iB)"
# Rows that are flagged `[big]`, `[1 error]` or `[2 warnings]` do not match, and so stay.
_FLAGS = (
    r"(?: (?:\[(?!big\]|\d+ (?:error|warning))[^\]]*+\]|\([^)]*+\)|\{[^}]*+\}|\d+ (?:related )?(?:asset|module)s?))*+"
)
_ASSET = Grammar(rf" *+asset \S++ {_SIZE}{_FLAGS}")
_ASSETS = Grammar(_ASSET, rf" *+(?:assets by \w+ (?:\S++ )?|sourceMap \S++ ){_SIZE}{_FLAGS}", r" *+\+ \d+ assets?")
_MODULES = Grammar(
    rf" *+(?:(?:\w++ ){{0,2}}modules(?: by \w+ \S++)?|(?:\[\w++\] )?\S*[./]\S*+(?: \+ \d+ modules)?) {_SIZE}"
    rf"(?: \(\w+\) {_SIZE})*+{_FLAGS}",
    r" *+\+ \d+ (?:hidden )?modules?",
)
_PROGRESS = Grammar(r"<s> \[webpack\.Progress\] \d+%(?: ++\S*[^\s:])*+")
_SUMMARY = Grammar(r" *+(?:.{0,80}\()?webpack \d\S*?\)? compiled .*|webpack compiled .*")
_END = Grammar(_SUMMARY, r"\d+ (?:errors?|warnings?|ERRORS?|WARNINGS?) (?:ha(?:s|ve) detailed information|in child) .*")

IMPORTER = Grammar(r" @ \S++(?: ++\S*[^\s:])*+")
_HEAD = Grammar(r"(ERROR|WARNING)(?:\[\w+\])? in (\S.*)")
# Loaders give a better place than the header's.
_LOADERS_PLACE = Grammar(r"\[tsl\] (?:ERROR|WARNING) in (\S.*\(\d+,\d+\))")
_BESIDE_THE_MESSAGE = Grammar(
    _LOADERS_PLACE,
    r"\.\.?[/\\]\S+ \d+:\d+-\d+(?::\d+)?",
    IMPORTER,
    r" *+(?:> *+)?\d*+ *+\|.*",
)
_BLOCK = Grammar(_HEAD, _BESIDE_THE_MESSAGE)
_CODE = re.compile(r"\s*+(TS\d+): ").match
_NAMES_A_FILE = re.compile(r"\S*[./\\]\S*(?: \d+:\d+(?:-[\d:]+)?)?").fullmatch
_LONGEST_MESSAGE = 8


def mark(marks: Marks, lines: Lines, words: frozenset[str]) -> None:
    found = list(_diagnostics(lines))
    summaries = rank_summary(marks, lines, lambda line: " compiled " in line and _SUMMARY(line))
    if not summaries and not any(map(_is_webpacks, lines)):
        return
    mark_diagnostics(marks, lines, found, _BLOCK)
    if asks_for_sizes(words):
        return
    quoted = {index for one in found for index in range(one.start, one.stop)}
    own = ["(a line of a message)" if index in quoted else line for index, line in enumerate(lines)]
    fold_rows(marks, own, 0, len(own), _PROGRESS, "progress rows", keep_last=0 if summaries else 1)
    fold_rows(marks, own, 0, len(own), _MODULES, "rows of modules")
    _fold_assets(marks, own)


def _is_webpacks(line: str) -> bool:
    """Anyone's log may say "ERROR in", but only webpack lists modules, or follows it with the chain of importers."""
    return " [emitted]" in line or " [built]" in line or line.startswith(" @ ./")


def _fold_assets(marks: Marks, lines: Lines) -> None:
    rows = [index for start, stop, _ in runs(lines, 0, len(lines), _ASSETS) for index in with_text(lines, start, stop)]
    sizes = {index: size_in(lines[index]) if _ASSET(lines[index]) else 0 for index in rows}
    for index in lesser_rows(sizes):
        marks.noise(index, index + 1, "rows of smaller assets", _ASSETS, 1)


def _diagnostics(lines: Lines) -> Iterator[Diagnostic]:
    edges = [index for index, line in enumerate(lines) if line and (_HEAD(line) or _END(line))]
    for start, limit in zip(edges, [*edges[1:], None], strict=False):
        # Sass's own adapter knows which of its warnings are a dependency's.
        is_from_sass = start + 2 < len(lines) and lines[start + 2].startswith("Deprecation Warning on line ")
        if not is_from_sass and (head := _HEAD(lines[start])):
            yield _diagnostic(lines, start, _end_of_block(lines, start, limit), head)


def _end_of_block(lines: Lines, start: int, limit: int | None) -> int:
    """A message may hold empty lines. Where nothing of webpack's follows, the first of them is taken for its end."""
    if limit is not None:
        return end_of_text(lines, start, limit)
    return next((index for index in range(start, len(lines)) if not lines[index]), start + 1)


def _diagnostic(lines: Lines, start: int, stop: int, head: re.Match[str]) -> Diagnostic:
    body = with_text(lines, start + 1, stop)
    said = [index for index in body if not _BESIDE_THE_MESSAGE(lines[index])]
    one = Diagnostic(start, head[2], head[1].lower(), lines[said[0]].strip() if said else head[2])
    one.stop = stop
    one.says += [lines[index] for index in said[1:]]
    for index in body:
        if place := _LOADERS_PLACE(lines[index]):
            one.place, one.place_line = place[1], index
    if code := _CODE(one.says[0]):
        one.code = code[1]
    if len(said) > _LONGEST_MESSAGE or not _NAMES_A_FILE(head[2]):
        one.says.append(f"row {start}")
    one.headline = sorted({start, one.place_line, *said[:_LONGEST_MESSAGE]})
    return one
