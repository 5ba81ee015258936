"""RSpec: dots and example rows, repeated failures, and frames in gems."""

from __future__ import annotations

import re

from fonn.adapters.grammar import Grammar
from fonn.adapters.marks import Lines, Marks, Tier
from fonn.adapters.problem import FAILURE
from fonn.adapters.ruby import rspec_documentation
from fonn.adapters.ruby.rspec_failures import mark_failures_in
from fonn.adapters.shared.cuts import is_cut_notice
from fonn.adapters.shared.rows import fold_rows
from fonn.adapters.shared.totals import COUNT, read_total

CUES = ("Failure/Error:", " seconds to load)\n")

_TOTALS = re.compile(r"(\d{1,9}) examples?, (\d+) failures?(, \d+ pending)?").match
_PROGRESS = Grammar(r"[.F*]++")
_SECTIONS = ("Failures:", "Pending: (Failures listed here", "Deprecation Warnings:", "Finished in ", "Top ")
_ASKS_FOR_FRAMES = ("-b", "--backtrace")


def mark(marks: Marks, lines: Lines, words: frozenset[str]) -> None:
    folds_frames = words.isdisjoint(_ASKS_FOR_FRAMES)
    start = 0
    for index in range(1, len(lines)):
        if lines[index - 1].startswith("Finished in ") and (totals := _TOTALS(lines[index])):
            marks.rank(Tier.SUMMARY, (index,))
            read_total(marks, lines, index, rf"{COUNT} (?:failure|errors? occurred)", FAILURE)
            headers = mark_failures_in(marks, lines, range(start, index), folds_frames)
            if "--dry-run" not in words:
                _mark_examples(marks, lines, range(start, index), totals, headers)
            start = index + 1
    mark_failures_in(marks, lines, range(start, len(lines)), folds_frames)


def _mark_examples(marks: Marks, lines: Lines, run: range, totals: re.Match[str], headers: dict[int, int]) -> None:
    """Dots and prose are RSpec's only if they add up to its count of examples. A piece of a run may have fewer dots."""
    end = next((index for index in run if _is_section(lines, index)), run.stop)
    cuts = [index for index in range(run.start, end) if is_cut_notice(lines[index])]
    is_piece = bool(cuts) or (run.start == 0 and lines[0].startswith(("  ", ".")))
    if is_piece and not lines[end].startswith(_first_section(totals)):
        # That heading was cut off, so what follows the cut is no longer the rows.
        end = min(cuts, default=run.start)
    span, total = range(run.start, end), int(totals[1])
    dots = sum(len(line.rstrip()) for line in lines[span.start : span.stop] if _PROGRESS(line))
    if dots == total or (is_piece and total > dots > len(span)):
        fold_rows(marks, lines, span.start, span.stop, _PROGRESS, "progress rows")
    elif not is_piece:
        rspec_documentation.Tree(lines, span).mark(marks, total, run.stop, headers)


def _first_section(totals: re.Match[str]) -> tuple[str, ...]:
    if totals[3]:
        return ("Pending: ",)
    return _SECTIONS if totals[2] == "0" else ("Failures:",)


def _is_section(lines: Lines, index: int) -> bool:
    return lines[index].startswith(_SECTIONS) and (index == 0 or not lines[index - 1])
