"""ESLint's default format, stylish: a file's name, then a padded row for each problem."""

from __future__ import annotations

import re

from fonn.adapters.grammar import Grammar
from fonn.adapters.marks import Lines, Marks, Tier
from fonn.adapters.shared.diagnostics import Diagnostic, mark_diagnostics, rank_summary
from fonn.adapters.shared.layout import has_own_spacing

CUES = ("  error  ", "  warning  ")

_ROW = Grammar(r"  ++(\d++:\d++) ++(error|warning)  ++(\S.*)")
_RULE = re.compile(r"[@\w/.-]+").fullmatch
_SUMMARY = Grammar(r"✖ \d+ problems? \(.*", r"  \d+ errors? and \d+ warnings? potentially fixable.*")


def mark(marks: Marks, lines: Lines, words: frozenset[str]) -> None:
    found: list[Diagnostic] = []
    files: list[int] = []
    with_errors: set[int] = set()
    for index, line in enumerate(lines):
        if line.startswith("  ") and (row := _ROW(line)):
            if index and lines[index - 1][:1].strip() and (index == 1 or not lines[index - 2]):
                files.append(index - 1)
            found.append(one := _problem(index, row))
            one.path = lines[files[-1]] if files else ""
            one.headline = files[-1:] + one.headline
            if one.severity == "error":
                with_errors.update(files[-1:])
            if one.code and not has_own_spacing(one.dedup_key[0]):
                marks.padding(index, index + 1, gaps=True)
    if found:
        rank_summary(marks, lines, _SUMMARY)
        mark_diagnostics(marks, lines, found, _ROW)
        # A row's location means nothing without its file.
        for index in files:
            marks.rank(Tier.MESSAGE if index in with_errors else Tier.WARNING, (index,))


def _problem(index: int, row: re.Match[str]) -> Diagnostic:
    place, severity, text = row.groups()
    message, _, rule = text.rstrip().rpartition("  ")
    if message and _RULE(rule):
        one = Diagnostic(index, place, severity, message.rstrip(), rule)
        one.dedup_key.append(rule)
    else:
        # With no rule at its end, the message may go on over more lines, so it is never taken for a repeat.
        one = Diagnostic(index, place, severity, text)
        one.dedup_key.append(f"row {index}")
    return one
