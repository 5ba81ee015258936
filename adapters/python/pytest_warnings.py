"""pytest's warnings summary: groups of tests, each followed by the warning that they gave."""

from __future__ import annotations

from collections.abc import Iterator

from fonn.adapters.grammar import Grammar
from fonn.adapters.marks import Lines, Marks, Tier
from fonn.adapters.problem import file_name
from fonn.adapters.python.pytest_sections import DOCS_LINK, Section, Sign, sign_of
from fonn.adapters.python.python_paths import is_library
from fonn.adapters.shared.rows import is_blank
from fonn.adapters.shared.trouble import reports_trouble

_WARNING = Grammar(r"  (\S.{0,1000}?:\d+): (\w+: .*)")
_ORIGIN = Grammar(
    r"(?:[A-Za-z]:\\)?[^\s:]+(?:::[^\s\[]++(?:\[.*\])?|:\d+|(?::\d+)?: \d+ (?:tests? with )?warnings?|\.py)"
)
_GROUP = Grammar(_ORIGIN, _WARNING, free=r"  .*")


def mark_warnings(marks: Marks, lines: Lines, section: Section) -> None:
    """Each distinct warning stays whole, with one test. In the project's files, so does each place that gives it."""
    first_with: dict[tuple[str, ...], int] = {}
    shown: set[str] = set()
    above: int | None = None
    start = section.start + 1 if sign_of(lines[section.start]) is Sign.WARNINGS else section.start
    for origins, index, stop in _groups(lines, start, section.stop):
        warning = _WARNING(lines[index])
        if not warning:
            above = None
            continue
        has_source = stop - index > 1 and lines[stop - 1].startswith("    ") and not reports_trouble(lines[stop - 1])
        text_stop = stop - 1 if has_source else stop
        first = first_with.setdefault((warning[2], *lines[index + 1 : text_stop]), index)
        if first == index:
            label = _further_origins(lines[origins:index])
            marks.context(origins + 1, index, label, _ORIGIN, (index,), index - origins - 1)
            marks.rank(Tier.WARNING, (index,))
            above = first
        elif lines[index] in shown or is_library(warning[1]):
            marks.context(origins, stop, "repeated warnings", _GROUP, (first,), 1)
            # After another warning, even a folded one, "also at" could mean either.
            if first != above:
                above = None
        elif first == above:
            category, place = warning[2].partition(":")[0], lines[first].strip().partition(": ")[0]
            marks.context(origins, stop, f"{category} of {file_name(place)} also at {warning[1]}", _GROUP, (first,))
        else:
            marks.context(origins, index, "tests that warned", _ORIGIN, (index,))
            label = "source" if text_stop == index + 1 else "rest of a repeated warning"
            marks.context(index + 1, stop, label, _GROUP, (first,))
            above = first
        shown.add(lines[index])
        marks.claim(origins, stop)


def _further_origins(rows: Lines) -> str:
    """A test or a place has a row for each time that it warned."""
    if len(set(rows)) < len(rows):
        return "more times"
    return "more tests" if "::" in rows[-1] else "more places"


def _groups(lines: Lines, index: int, end: int) -> Iterator[tuple[int, int, int]]:
    """Where each group starts, where its warning starts, and where that ends."""
    while index < end and not lines[index].startswith(DOCS_LINK):
        origins = index
        while index < end and _ORIGIN(lines[index]):
            index += 1
        warning = stop = index
        while index < end and lines[index].startswith("  "):
            index += 1
            stop = stop if is_blank(lines[index - 1]) else index
        if origins < warning < stop:
            yield origins, warning, stop
        index = max(index, origins + 1)
