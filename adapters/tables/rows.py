"""A table's `[[rows]]`: routine lines, which fold into a count unless one of the section's keys keeps them."""

from __future__ import annotations

import re
from bisect import bisect
from collections.abc import Container, Iterator
from itertools import groupby, pairwise

from fonn.adapters.grammar import Grammar
from fonn.adapters.marks import Marks, Tier
from fonn.adapters.shared.layout import indent, with_text
from fonn.adapters.shared.steps import before_trouble, fold_steps
from fonn.adapters.tables.patterns import Output, group

TYPE_CHECKING = False
if TYPE_CHECKING:
    from fonn.adapters.tables.patterns import Entry

_SIZE = r"(?<= )(\d[\d,]*+(?:\.\d++)?) (bytes|B|[kKMG]i?B)\b"
_UNITS = {"b": 1, "k": 1e3, "m": 1e6, "g": 1e9}
_LARGEST_SHOWN = 3


def fold_routine_rows(marks: Marks, output: Output, table: Entry, grammar: Grammar, words: frozenset[str]) -> None:
    # Inside a failure, the same row is something that a test printed.
    claimed = {index for start, stop in marks.claims for index in range(start, stop)}
    rows = {index for entry in table["rows"] for index in output.find(entry["match"])} - claimed
    chosen: list[tuple[Entry, set[int]]] = []
    for entry in table["rows"]:
        matches = output.find(entry["match"])
        allowed = rows.intersection(_allowed(output, entry, matches, words) if matches else ())
        if allowed:
            chosen.append((entry, allowed.difference(_kept(output, table, entry, sorted(allowed), rows, claimed))))
        if "before" in entry:
            # What began and never ended shows where a run hung.
            for index in sorted(rows.intersection(matches) - allowed):
                if group(matches[index], "id"):
                    marks.rank(Tier.WARNING, (index,))
    routine = {index for entry, folding in chosen if len(folding) >= entry.get("fewest", 0) for index in folding}
    titles = {index for entry, _ in chosen for index in _quiet_titles(output, table, entry, routine, rows | claimed)}
    quiet = claimed | routine | titles
    # A failure needs its heading, even if a later run prints the same one.
    quiet.difference_update(problem.span[0] for problem in marks.problems if problem.name)
    taken: set[int] = set()
    labels: dict[int, str] = {}
    headings: set[int] = set()
    for entry, folding in chosen:
        folding -= taken
        if "heads_until" in entry:
            folding.difference_update(_headings_over_news(output, entry, quiet))
        taken |= folding
        if len(folding) >= entry.get("fewest", 0):
            labels.update(dict.fromkeys(folding, str(entry["label"])))
        if "heading" in entry["keep"]:
            headings |= folding
    if headings:
        labels = {index: labels[index] for index in _without_needed_headings(output, labels, headings)}
    fold_steps(marks, output.lines, _with_titles(labels, titles), grammar, titles)


def _with_titles(labels: dict[int, str], titles: set[int]) -> dict[int, str]:
    """A title folds under the label of the row below it."""
    for title in sorted(titles, reverse=True):
        if title + 1 in labels:
            labels[title] = labels[title + 1]
    return labels


def _quiet_titles(output: Output, table: Entry, entry: Entry, routine: set[int], tests: set[int]) -> set[int]:
    """The titles under which every line folds. A title's lines end at the next one that is no further in."""
    if "titles" not in entry:
        return set()
    lines = output.lines
    titles: set[int] = set()
    for index in sorted(output.find(entry["titles"]).keys() - tests, reverse=True):
        is_over_a_title = index + 1 in titles and indent(lines[index]) < indent(lines[index + 1])
        if is_over_a_title or (index + 1 in tests and indent(lines[index]) <= indent(lines[index + 1])):
            titles.add(index)
    headings = [pattern for other in table["rows"] if "heads_until" in other for pattern in other["match"]]
    ends = output.find([*entry.get("until", ()), *headings])
    quiet: set[int] = set()
    above: list[int] = []
    for index in with_text(lines, min(titles, default=len(lines)), len(lines)):
        if index in titles:
            above = [title for title in above if indent(lines[title]) < indent(lines[index])] + [index]
            quiet.add(index)
        elif index in ends:
            above = []
        elif index not in routine:
            quiet.difference_update(above)
    return quiet


def _kept(
    output: Output, table: Entry, entry: Entry, allowed: list[int], rows: set[int], claimed: set[int]
) -> Iterator[int]:
    """The rows that the section's `keep` names. `rows` are those of all sections."""
    totals = list(output.find(table.get("totals", ())))
    if "first" in entry["keep"]:
        yield allowed[0]
    if "last" in entry["keep"] and max(rows) > max(totals, default=-1):
        yield max(rows)
    if "before_trouble" in entry["keep"]:
        harmless = {*totals, *output.find(table.get("warnings", ()))}
        yield from before_trouble(output.lines, allowed, rows, harmless)
    if "before_output" in entry["keep"]:
        yield from _before_output(output, rows, {*totals, *claimed, *output.find(entry.get("before", ()))})
    if "largest" in entry["keep"]:
        for _, run in groupby(allowed, lambda index: bisect(totals, index)):
            sizes = {index: size for index in run if (size := _size_in(output.lines[index]))}
            yield from sorted(sizes, key=sizes.__getitem__, reverse=True)[:_LARGEST_SHOWN]


def _size_in(row: str) -> float:
    """The first size in a row, roughly in bytes, or 0."""
    size = re.search(_SIZE, row)
    return float(size[1].replace(",", "")) * _UNITS[size[2][0].lower()] if size else 0


def _headings_over_news(output: Output, entry: Entry, quiet: Container[int]) -> Iterator[int]:
    """The headings under which a line stays or no `before` comes, and one whose part never ends."""
    edges = sorted({*output.find(entry["match"]), *output.find(entry["heads_until"])})
    awaited = output.find(entry.get("before", ()))
    for start, stop in pairwise(edges):
        under = with_text(output.lines, start + 1, stop)
        if any(index not in quiet for index in under) or (
            "before" in entry and awaited.keys().isdisjoint([*under, stop])
        ):
            yield start
    yield edges[-1]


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
