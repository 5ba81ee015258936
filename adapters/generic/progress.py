"""Progress bars that print a line at each step: tqdm, Keras, wget and curl. The last line of each bar stays."""

from __future__ import annotations

from itertools import groupby

from fonn.adapters.grammar import Grammar
from fonn.adapters.marks import Lines, Marks
from fonn.adapters.shared.layout import with_text

CUES = ("%|", "] - ETA: ", "K ........", "Dload  Upload")

# Each names the bar that a row belongs to: its description, its total, or nothing.
_BARS = Grammar(
    r"(?P<tqdm>[^|%]{0,120}?) {0,3}\d{1,3}%\|[^|]{0,300}\| *[\d.]+\w{0,3}/[\d.]+\w{0,3} \[[\d:]+<[^\]]{0,300}\] *|"
    r" *\d+/(?P<keras>\d+) \[[=>.]{10,80}\] - ETA: [^\r]{0,300}|"
    r" *\d+K(?P<wget>)(?: [., ]{8,10}){1,8} {0,80}\d{1,3}% +[\d.,]+[KMGT]?[ =][\w.,]+|"
    r" {0,2}\d{1,3}(?P<curl>)(?: +[\d.]+[kMG]?){7}(?: +[-\d]{1,2}:[-\d]{2}:[-\d]{2}){3} +[\d.]+[kMG]?"
)


def mark(marks: Marks, lines: Lines, words: frozenset[str]) -> None:
    rows = with_text(lines, 0, len(lines))
    for bar, group in groupby(rows, lambda index: _bar(lines[index])):
        if bar:
            drawn = list(group)
            for before, index in zip([drawn[0] - 1, *drawn], drawn[:-1], strict=False):
                if not _is_finished(lines[index]):
                    marks.noise(before + 1, index + 1, "progress rows", _BARS, 1)


def _bar(line: str) -> tuple[str, str] | None:
    found = _BARS(line) if len(line) < 1_000 else None
    return (found.lastgroup, found[found.lastgroup].strip()) if found and found.lastgroup else None


def _is_finished(line: str) -> bool:
    """Each epoch may draw a bar of the same name, and end it with its own figures."""
    return "100%|" in line
