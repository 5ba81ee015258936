"""webpack 5: the lists of assets and modules, then a block for each error and warning."""

from __future__ import annotations

from fonn.adapters.grammar import Grammar
from fonn.adapters.js.webpack_messages import BLOCK, SUMMARY, diagnostics
from fonn.adapters.marks import Lines, Marks
from fonn.adapters.shared.assets import asks_for_sizes, lesser_rows, size_in
from fonn.adapters.shared.diagnostics import mark_diagnostics, rank_summary
from fonn.adapters.shared.layout import with_text
from fonn.adapters.shared.rows import fold_rows, runs

CUES = (" [emitted]", " [built]", "\n @ ./", "\nwebpack 5.", "\nwebpack compiled ")

_SIZE = r"\d[\d.]*+ (?:bytes|[KMG]iB)"
# Rows that are flagged `[big]`, `[1 error]` or `[2 warnings]` do not match, and so stay.
_FLAG = r"\[(?!big\]|\d+ (?:error|warning))[^\]]*+\]|\([^)]*+\)|\{[^}]*+\}|\d+ (?:related )?(?:asset|module)s?"
_FLAGS = rf"(?>(?: (?:{_FLAG}))*)"
_ASSET = Grammar(rf" *+asset \S++ {_SIZE}{_FLAGS}")
_ASSETS = Grammar(_ASSET, rf" *+(?:assets by \w+ (?:\S++ )?|sourceMap \S++ ){_SIZE}{_FLAGS}", r" *+\+ \d+ assets?")
_MODULES = Grammar(
    rf" *+(?:(?:\w++ ){{0,2}}modules(?: by \w+ \S++)?|(?:\[\w++\] )?\S*[./]\S*+(?: \+ \d+ modules)?) {_SIZE}"
    rf"(?>(?: \(\w+\) {_SIZE})*){_FLAGS}",
    r" *+\+ \d+ (?:hidden )?modules?",
)
_PROGRESS = Grammar(r"<s> \[webpack\.Progress\] \d+%(?>(?: ++\S*[^\s:])*)")


def mark(marks: Marks, lines: Lines, words: frozenset[str]) -> None:
    found = list(diagnostics(lines, in_detail=any("error-details" in word for word in words)))
    summaries = rank_summary(marks, lines, lambda line: " compiled " in line and SUMMARY(line))
    if not summaries and not any(map(_is_webpacks, lines)):
        return
    mark_diagnostics(marks, lines, found, BLOCK)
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
