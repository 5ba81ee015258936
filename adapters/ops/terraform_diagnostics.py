"""Terraform's errors and warnings, in a box or (with `-no-color`) without. Each instance of a resource repeats them."""

from __future__ import annotations

import re

from fonn.adapters.grammar import Grammar
from fonn.adapters.marks import Lines, Marks
from fonn.adapters.shared.diagnostics import Diagnostic, mark_diagnostics
from fonn.adapters.shared.rows import is_blank

_HEAD = Grammar(r"(?:│ )?(?P<severity>Error|Warning): (?P<message>.+)")
_INSTANCE = Grammar(r"(?:│ )?  with (?P<address>\S.*),")
_SOURCE = re.compile(r"(?:│ )?  on (\S.*? line \d+)").match
_ROWS = Grammar(_HEAD, _INSTANCE, "[╷│╵]")
_LONGEST_HEADLINE = 40


def mark_terraform_diagnostics(marks: Marks, lines: Lines) -> None:
    found: list[Diagnostic] = []
    for index, line in enumerate(lines):
        if (not found or index >= found[-1].stop) and (head := _HEAD(line)) and (span := _span(lines, index)):
            found.append(_describe(lines, index, head, span))
    mark_diagnostics(marks, lines, found, _ROWS)


def _span(lines: Lines, head: int) -> range | None:
    stop = head + 1
    if head and lines[head - 1] == "╷":
        while stop < len(lines) and lines[stop].startswith("│"):
            stop += 1
        return range(head - 1, stop + 1 if "╵" in lines[stop : stop + 1] else stop)
    # Without a box, only the place shows that it is Terraform's. One paragraph of detail follows the source.
    if _gives_a_place(lines, head + 1):
        # Terragrunt drops the empty lines.
        return range(head, _end_of_paragraph(lines, head + 1))
    if not _gives_a_place(lines, head + 2):
        return None
    stop = _end_of_paragraph(lines, head + 2)
    if stop + 1 < len(lines) and not is_blank(lines[stop + 1]) and not _HEAD(lines[stop + 1]):
        stop = _end_of_paragraph(lines, stop + 1)
    return range(head, stop)


def _gives_a_place(lines: Lines, index: int) -> bool:
    return index < len(lines) and bool(_INSTANCE(lines[index]) or _SOURCE(lines[index]))


def _end_of_paragraph(lines: Lines, start: int) -> int:
    ends = (index for index in range(start, len(lines)) if is_blank(lines[index]) or _HEAD(lines[index]))
    return next(ends, len(lines))


def _describe(lines: Lines, index: int, head: re.Match[str], span: range) -> Diagnostic:
    one = Diagnostic(index, head["message"], head["severity"].lower(), head["message"])
    one.start, one.stop = span.start, span.stop
    one.path = ""
    for row in range(index + 1, span.stop):
        line = lines[row]
        if instance := _INSTANCE(line):
            one.place, one.place_line = instance["address"], row
        elif line.strip("│╵ "):
            one.dedup_key.append(line)
            if source := _SOURCE(line):
                one.path = one.path or source[1].rpartition(" line ")[0]
                if one.place_line == index:
                    one.place, one.place_line = source[1], row
            elif not line.removeprefix("│ ").startswith(" "):
                one.explain(row, line.removeprefix("│ "))
    one.headline = list(span[:_LONGEST_HEADLINE])
    if len(span) > _LONGEST_HEADLINE:
        one.dedup_key.append(f"too long to compare, at {index}")
    return one
