"""Pyright and basedpyright: a file's path, then an indented row for each diagnostic, with its reasons below."""

from __future__ import annotations

import re
from collections.abc import Iterator

from fonn.adapters.grammar import Grammar
from fonn.adapters.marks import Lines, Marks
from fonn.adapters.shared.diagnostics import Diagnostic, mark_diagnostics, rank_summary

CUES = (" - error: ", " - warning: ")

_HEAD = Grammar(r"  ((\S.{0,500}?\.pyi?):\d+:\d+) - (error|warning|information|note): (.+)")
# Reasons are indented with no-break spaces, but for a few that start at the row's own depth.
_REASON = Grammar(r"  \xa0+\S.*")
_ROWS = Grammar(_HEAD, _REASON, r"(?:/|[A-Za-z]:\\).*\.pyi?")
_RULE = re.compile(r" \((report[A-Z]\w+)\)$").search
_SUMMARY = Grammar(r"\d+ errors?, \d+ warnings?, \d+ (?:informations?|notes?)")


def mark(marks: Marks, lines: Lines, words: frozenset[str]) -> None:
    found = list(_diagnostics(lines))
    if found:
        mark_diagnostics(marks, lines, found, _ROWS)
        rank_summary(marks, lines, _SUMMARY)


def _diagnostics(lines: Lines) -> Iterator[Diagnostic]:
    for index, line in enumerate(lines):
        if " - " not in line or not (head := _HEAD(line)):
            continue
        place, file, severity, message = head.groups()
        one = Diagnostic(index, place, severity, message)
        # Each row names its file, so the heading can go with the row under it.
        if index and lines[index - 1] == file and _ROWS(file):
            one.start = index - 1
        _read_reasons(lines, one)
        if rule := _RULE(lines[one.stop - 1]):
            one.code = rule[1]
        if severity in ("information", "note"):
            # The answers to `reveal_type` were asked for.
            one.dedup_key.append(f"row {index}")
        yield one


def _read_reasons(lines: Lines, one: Diagnostic) -> None:
    """The rule's name closes a diagnostic. The first reason is often what tells it from others."""
    while one.stop < len(lines) and not _RULE(lines[one.stop - 1]):
        line = lines[one.stop]
        if not line.startswith("  ") or _HEAD(line):
            return
        if len(one.headline) == 1 or not _REASON(line):
            one.headline.append(one.stop)
        one.dedup_key.append(line)
        one.stop += 1
