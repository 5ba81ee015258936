"""Terraform and OpenTofu: rows of refreshing and waiting fold, and a plan's changes stay whole."""

from __future__ import annotations

import re

from fonn.adapters.grammar import Grammar
from fonn.adapters.marks import Lines, Marks, Tier
from fonn.adapters.ops.terraform_diagnostics import mark_terraform_diagnostics
from fonn.adapters.shared.diagnostics import rank_summary
from fonn.adapters.shared.steps import Steps

CUES = (
    ": Refreshing state...",
    " elapsed]\n",
    " complete after ",
    " to destroy.\n",
    " will perform the following actions:",
    ".tf line ",
    "\n╷\n",
    "\nInitializing provider plugins",
)

_ADDRESS = r'[\w-]++(?>(?:\.[\w-]++|\[(?:\d++|"[^"]*+")\])+)(?: \(deposed object \w++\))?'
_ID = r"(?: \[[\w-]++=[^\]]*+\]++)?"
_REFRESH = Grammar(rf"{_ADDRESS}: (?:Refreshing state\.\.\.|Read complete after \w++){_ID}")
_UNDER_WAY = Grammar(
    rf"(?P<busy>{_ADDRESS}): (?:(?:Creating|Modifying|Destroying|Reading|Opening|Closing)\.\.\.{_ID}|"
    r"Still [a-z]++\.\.\. \[(?:[\w-]++=.{0,500}, )?\w++ elapsed\])"
)
_ENDED = re.compile(rf"({_ADDRESS}): [A-Z][a-z]+ complete after ").match
_INSTALLING = Grammar(
    r'- Finding (?:latest version of \S++|\S++ versions matching "[^"]++"\.\.\.)|- Installing \S++ v\S++',
    r"- Reusing previous version of \S++ from the dependency lock file",
    r"Initializing (?:the backend|modules|provider plugins(?: found in the configuration)?)\.\.\.",
    r"(?:Acquiring|Releasing) state lock\. This may take a few moments\.\.\.",
)
_PROGRESS = Grammar(_REFRESH, _UNDER_WAY, _INSTALLING)
_TOTALS = Grammar(
    r"Plan: \d++ to \w++(?>(?:, \d++ to \w++)*)\.|(?:Apply|Destroy) complete! Resources: \d[\w ,]++\.",
    r"No changes\. [\w ]++\.|Planning failed\. [\w ]++\.|(?:Terraform|OpenTofu) has been successfully initialized!",
)
_CHANGE = re.compile(r"  # (\S.* (?:will be|must be|has|is tainted, so must be) [a-z].*)").fullmatch
_LOSES_DATA = re.compile(r" (?:destroyed|replaced|deleted)\b").search


def mark(marks: Marks, lines: Lines, words: frozenset[str]) -> None:
    totals = rank_summary(marks, lines, _TOTALS)
    _mark_changes(marks, lines)
    mark_terraform_diagnostics(marks, lines)
    steps = Steps(lines)
    unfinished: dict[str, int] = {}
    installing = None
    for index, line in enumerate(lines):
        if ended := _ENDED(line):
            unfinished.pop(ended[1], None)
        if _REFRESH(line):
            steps.add(index, "refresh rows")
        elif under_way := _UNDER_WAY(line):
            steps.add(index, "progress rows")
            unfinished[under_way["busy"]] = index
        elif _INSTALLING(line):
            steps.add(index, "progress rows")
            installing = index
        elif line.startswith("- Installed ") or _TOTALS(line):
            installing = None
        else:
            steps.keep_before_trouble(installing, index)
    # The last row of a resource that never finished says how long it was waited for.
    for index in unfinished.values():
        steps.keep(index)
        marks.rank(Tier.LESSER_MESSAGE, (index,))
    steps.keep_last(totals[-1] if totals else None)
    steps.fold(marks, _PROGRESS)


def _mark_changes(marks: Marks, lines: Lines) -> None:
    """Keep every other fold out of each change. Under a budget, what is destroyed comes first."""
    starts = {index: head[1] for index, line in enumerate(lines) if (head := _CHANGE(line))}
    for (start, change), limit in zip(starts.items(), [*list(starts)[1:], len(lines)], strict=False):
        stop = _end_of_change(lines, start, limit)
        marks.claim(start, stop)
        if _LOSES_DATA(change):
            marks.rank(Tier.MESSAGE, (start,))
            marks.rank(Tier.EXAMPLE, range(start, stop))
        else:
            marks.quote(start, change)
            marks.rank(Tier.REST, range(start, stop))


def _end_of_change(lines: Lines, start: int, limit: int) -> int:
    """A change ends at its closing brace, or where `head` cut it. Only a replacement's sign reaches the margin."""
    for index in range(start + 1, limit):
        if lines[index] == "    }":
            return index + 1
        if lines[index] and not lines[index].startswith((" ", "-/+ ", "+/- ")):
            return index
    return limit
