"""A table's `[[rows]]`: routine lines, which fold into a count unless one of the section's keys keeps them."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise

from fonn.adapters.grammar import Grammar
from fonn.adapters.marks import Marks
from fonn.adapters.shared.layout import indent, with_text
from fonn.adapters.shared.steps import Steps, before_trouble
from fonn.adapters.tables.patterns import Output, group

TYPE_CHECKING = False
if TYPE_CHECKING:
    import re

    from fonn.adapters.tables.patterns import Entry


def fold_routine_rows(marks: Marks, output: Output, table: Entry, grammar: Grammar, words: frozenset[str]) -> None:
    lines = output.lines
    # Inside a failure, the same row is something that a test printed.
    claimed = {index for start, stop in marks.claims for index in range(start, stop)}
    found = [(entry, output.find(entry["match"])) for entry in table["rows"]]
    rows = {index for _, matches in found for index in matches} - claimed
    totals = output.find(table.get("totals", ()))
    labels: dict[int, str] = {}
    headings: set[int] = set()
    troubled: list[int] | None = None
    for entry, matches in found:
        folding = [index for index in _allowed(output, entry, matches, words) if index in rows] if matches else []
        if not folding:
            continue
        kept = set(folding[:1] if "first" in entry["keep"] else ())
        if "last" in entry["keep"] and max(rows, default=0) > max(totals, default=-1):
            kept.add(max(rows, default=0))
        if "before_trouble" in entry["keep"]:
            if troubled is None:
                troubled = list(
                    before_trouble(lines, rows, harmless={*totals, *output.find(table.get("warnings", ()))})
                )
            kept.update(troubled)
        if "before_output" in entry["keep"]:
            kept.update(_before_output(output, rows, {*totals, *claimed, *output.find(entry.get("before", ()))}))
        if "heading" in entry["keep"]:
            headings.update(folding)
        labels = {index: entry["label"] for index in folding if index not in kept} | labels
    steps = Steps(lines)
    for index in _without_needed_headings(output, labels, headings) if headings else labels:
        steps.add(index, labels[index])
    steps.fold(marks, grammar)


def _allowed(output: Output, entry: Entry, rows: dict[int, re.Match[str]], words: frozenset[str]) -> Iterator[int]:
    """The rows that the section's conditions let fold. A condition with no `id` holds for the rows of every id."""
    asking = filter(None, map(output.any_of(entry.get("asked_by", ())).fullmatch, words))
    spared = {group(match, "id") for match in (*asking, *output.find(entry.get("unless", ())).values())}
    if "" in spared:
        return
    openers, closers = output.find(entry.get("after", ())), output.find(entry.get("until", ()))
    last_at = {group(match, "id"): index for index, match in output.find(entry.get("before", ())).items()}
    if not spared and "after" not in entry and "before" not in entry:
        yield from rows
        return
    opened = set() if "after" in entry else {""}
    for index in sorted({*rows, *openers, *closers}):
        if index in openers:
            opened.add(group(openers[index], "id"))
        elif index in closers:
            opened.clear()
        if index in rows:
            ids = {"", group(rows[index], "id")}
            is_followed = "before" not in entry or any(last_at.get(one, 0) > index for one in ids)
            if is_followed and ids & opened and not ids & spared:
                yield index


def _before_output(output: Output, rows: set[int], own: set[int]) -> Iterator[int]:
    """The rows that are followed by text which is not the table's own, such as what a passing test printed."""
    filled = with_text(output.lines, 0, len(output.lines))
    for index, below in pairwise(filled):
        if index in rows and below not in rows and below not in own:
            yield index


def _without_needed_headings(output: Output, labels: dict[int, str], headings: set[int]) -> Iterator[int]:
    """A heading stays if a line that is indented under it does."""
    staying_depth = 0
    for index in range(len(output.lines) - 1, min(labels, default=len(output.lines)) - 1, -1):
        line = output.lines[index]
        if index in labels and (index not in headings or indent(line) >= staying_depth):
            yield index
        else:
            staying_depth = indent(line) if line.strip() else 0
