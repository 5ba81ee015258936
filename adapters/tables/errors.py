"""A table's `errors`: messages that never fold. One whose pattern captures a `message` is a problem of its own."""

from __future__ import annotations

from fonn.adapters.marks import Lines
from fonn.adapters.problem import ERROR, Problem, file_of
from fonn.adapters.shared.layout import block_end, indent, with_text
from fonn.adapters.tables.patterns import group

TYPE_CHECKING = False
if TYPE_CHECKING:
    import re

_LONGEST_MESSAGE = 5


def problems_among(lines: Lines, errors: dict[int, re.Match[str]]) -> list[Problem]:
    found: list[Problem] = []
    reach = 0
    for index, match in errors.items():
        if index < reach or not group(match, "message"):
            continue
        reach = block_end(lines, index + 1, indent(lines[index]) + 1)
        said = {row: lines[row].strip() for row in with_text(lines, index + 1, reach)}
        while reach in errors and "detail" in errors[reach].re.groupindex:
            if detail := group(errors[reach], "detail").strip():
                said[reach] = detail
            reach += 1
        told = [(index, match["message"]), *said.items()][:_LONGEST_MESSAGE]
        problem = Problem(ERROR, range(index, reach), "\n".join(text for _, text in told), [row for row, _ in told])
        if place := group(match, "place"):
            problem.file, problem.raised_at = file_of(place), (index, place)
        found.append(problem)
    return found
