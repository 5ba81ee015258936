"""pylint's text, colorized and parseable formats: a row for each message, under a heading for each module."""

from __future__ import annotations

import re
from collections.abc import Iterator

from fonn.adapters.grammar import Grammar
from fonn.adapters.marks import Lines, Marks
from fonn.adapters.shared.diagnostics import Diagnostic, mark_diagnostics, rank_summary
from fonn.adapters.shared.rows import runs
from fonn.adapters.shared.trouble import reports_trouble

CUES = ("************* Module ", "\nYour code has been rated at ")

_PLACE = r"(?P<place>\S.{0,500}?:\d+(?::\d+)?): "
_OPENING = re.compile(_PLACE + r"\[?(?P<code>[CRWEFI]\d{4})(?:: |\([a-z-]+\), [^\]]*\] )(?P<message>.*)").match
_WHOLE_ROW = Grammar(
    r"\S.{0,500}?:\d+:\d+: [CRWEFI]\d{4}: .* \([a-z0-9-]+\)",
    r"\S.{0,500}?:\d+: \[[CRWEFI]\d{4}\([a-z-]+\), [^\]]*\] .+",
)
_MODULE = Grammar(r"\*{13} Module \S+")
_ROWS = Grammar(_WHOLE_ROW, _MODULE)
_COPY = Grammar(r"==[\w.-]+:(?:\[\d+:\d+\]|\d+)")
_SOURCE = Grammar(
    _COPY,
    r"(?:def|async def|class|import|from) \w.*|@[\w.]+(?:\(.*)?|[\w.]+(?:: \S+)? = .*|[)\]}],?",
    free=r"\s.*",
)
_SUMMARY = Grammar(r"Your code has been rated at .*")
_LONGEST_EXCERPT = 500


def mark(marks: Marks, lines: Lines, words: frozenset[str]) -> None:
    found = list(_messages(lines))
    if not found:
        return
    mark_diagnostics(marks, lines, found, _ROWS)
    rank_summary(marks, lines, _SUMMARY)
    for one in found:
        if one.code == "R0801":
            _fold_duplicate_code(marks, lines, one)


def _messages(lines: Lines) -> Iterator[Diagnostic]:
    for index, line in enumerate(lines):
        if ": " not in line or not (row := _OPENING(line)):
            continue
        severity = "error" if row["code"][0] in "EF" else "warning"
        one = Diagnostic(index, row["place"], severity, row["message"], row["code"])
        # Each row names its file, so the heading can go with the row under it.
        if index and _MODULE(lines[index - 1]):
            one.start = index - 1
        if not _WHOLE_ROW(line) or one.code == "R0801":
            # The message goes on below, so its first line does not make it a repeat.
            one.dedup_key.append(f"row {index}")
        yield one


def _fold_duplicate_code(marks: Marks, lines: Lines, one: Diagnostic) -> None:
    """The copies' places stay, and the code's first and last line."""
    start = one.stop
    while start < len(lines) and _COPY(lines[start]):
        start += 1
    if start == one.stop:
        return
    for index in range(start, min(start + _LONGEST_EXCERPT, len(lines))):
        if _OPENING(lines[index]):
            return
        if lines[index].endswith(" (duplicate-code)"):
            marks.claim(one.stop, index + 1)
            for first, end, _ in runs(lines, start + 1, index, _is_source):
                marks.context(first, end, "source", _SOURCE, (one.place_line, start - 1))
            return


def _is_source(line: str) -> bool:
    return (line[0].isspace() or _SOURCE(line) is not None) and not reports_trouble(line)
