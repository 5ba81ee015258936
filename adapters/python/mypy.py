"""mypy: one line for each error, or wrapped and with source under `--pretty`."""

from __future__ import annotations

import re
from collections.abc import Iterator

from fonn.adapters.grammar import Grammar
from fonn.adapters.marks import Lines, Marks
from fonn.adapters.shared.code_frames import BARE_ROWS, has_bare_frame
from fonn.adapters.shared.diagnostics import Diagnostic, mark_diagnostics, rank_summary

CUES = (": error:",)

_ROW = Grammar(r"(\S.{0,500}?\.pyi?(?::\d+){0,4}): (error|note):(?: |$)(.*)")
_ROWS = Grammar(_ROW, BARE_ROWS)
_SUMMARY = Grammar(r"Found \d+ errors? in \d+ file.*", r"Success: no issues found.*")
_SCOPES = ("In function ", "In member ", "In class ", "At top level:")
_MAX_WRAPPED = 12


def mark(marks: Marks, lines: Lines, words: frozenset[str]) -> None:
    found = list(_diagnostics(lines))
    if found:
        mark_diagnostics(marks, lines, found, _ROWS)
        rank_summary(marks, lines, _SUMMARY)


def _row(line: str) -> re.Match[str] | None:
    return _ROW(line) if ": error:" in line or ": note:" in line else None


def _diagnostics(lines: Lines) -> Iterator[Diagnostic]:
    heading = None
    for index, line in enumerate(lines):
        if not (row := _row(line)):
            continue
        if row[2] == "error":
            one = _error(lines, index, row[1], row[3])
            one.heading = heading
            if heading == index - 1:
                one.start = index - 1
            _read_notes(lines, one)
            yield one
        elif row[3].startswith(_SCOPES):
            heading = index


def _error(lines: Lines, index: int, place: str, message: str) -> Diagnostic:
    source = _source_line(lines, index)
    if source is not None:
        message = " ".join(" ".join((message, *lines[index + 1 : source])).split())
    code = message[message.rfind("[") + 1 : -1] if message.endswith("]") else ""
    one = Diagnostic(index, place, "error", message, code if code.replace("-", "").isalpha() else "")
    if source is not None:
        one.headline += range(index + 1, source)
        one.stop = source + 2
    return one


def _source_line(lines: Lines, head: int) -> int | None:
    """Where `--pretty` shows the error's source."""
    for index in range(head + 1, min(head + _MAX_WRAPPED, len(lines))):
        if not lines[index] or _row(lines[index]):
            break
        if lines[index].startswith("    "):
            return index if has_bare_frame(lines, index) else None
    return None


def _read_notes(lines: Lines, one: Diagnostic) -> None:
    """Notes that follow belong to the error, but for the answers to `reveal_type`, which were asked for."""
    said: list[str] = []
    stop = one.stop
    while stop < len(lines) and (row := _row(lines[stop])) and row[2] == "note":
        if row[3].startswith(("Revealed ", *_SCOPES)):
            break
        said.append(row[3] if row[1] == one.place else lines[stop])
        stop += 1
    if said:
        one.add_note(one.stop, stop, "\n".join(said))
