"""The interpreter: runs one table, built in or a user's, as an adapter."""

from __future__ import annotations

from functools import cache

from fonn.adapters.marks import Lines, Marks, Tier
from fonn.adapters.problem import ERROR, FAILURE, WARNING
from fonn.adapters.shared.layout import block_end, has_own_spacing, indent
from fonn.adapters.tables.errors import problems_among
from fonn.adapters.tables.patterns import Output, TableGrammar, group

TYPE_CHECKING = False
if TYPE_CHECKING:
    import re

    from fonn.adapters.tables.patterns import Compile, Entry, Mark

_COUNTED = {"failures": FAILURE, "errors": ERROR, "warnings": WARNING}
"""The groups of a `totals` pattern, and the kind of problem that each counts. `more_failures` adds to `failures`."""
_MOST_DIGITS = 9
_LONGEST_MESSAGE = 8
# An error's code and reason come first. A build script's whole output may follow, behind the same prefix.
_OPENING_ERRORS = 10


class Table:
    def __init__(self, table: Entry, compile: Compile, module: Mark | None = None) -> None:
        """`module` marks what the table's keys cannot describe. It runs first, so that no row folds in its claims."""
        self._table = table
        self._module = module
        self._compile = cache(compile)
        self._grammars = {
            section: TableGrammar(rows, free, self._compile, has_titles=section == "rows")
            for section, (rows, free) in table["grammars"].items()
        }

    def mark(self, marks: Marks, lines: Lines, words: frozenset[str]) -> None:
        table, output = self._table, Output(lines, self._compile)
        if "sign" in table and not output.has(table["sign"]):
            return
        if self._module:
            self._module(marks, lines, words)
        # Late imports: a hook pays only for the sections that a table has.
        if "failures" in table:
            from fonn.adapters.tables.failures import describe_failures

            describe_failures(marks, output, table, self._grammars["failures"], words)
        if "diagnostics" in table:
            from fonn.adapters.tables.diagnostics import describe_diagnostics

            describe_diagnostics(marks, output, table, self._grammars["diagnostics"])
        has_rows = any(output.find(entry["match"]) for entry in table.get("rows", ()))
        if has_rows:
            from fonn.adapters.tables.rows import fold_routine_rows

            fold_routine_rows(marks, output, table, self._grammars["rows"], words)
        if "sign" in table or has_rows or marks.claims:
            self._mark_single_lines(marks, output)

    def _mark_single_lines(self, marks: Marks, output: Output) -> None:
        table, lines = self._table, output.lines
        totals = output.find(table.get("totals", ()))
        stated: set[str] = set()
        for index, match in totals.items():
            marks.rank(Tier.SUMMARY, (index,))
            if not (table.get("told_twice") and lines[index] in stated):
                stated.add(lines[index])
                _state_counts(marks, index, match)
        errors = output.find(table.get("errors", ()))
        for index in errors:
            if not all(above in errors for above in range(index - _OPENING_ERRORS, index)):
                marks.rank(Tier.MESSAGE, (index,) if index in totals else _message(lines, index)[:_LONGEST_MESSAGE])
        marks.problems += problems_among(lines, errors)
        first_at: dict[tuple[str, ...], int] = {}
        for index in output.find(table.get("warnings", ())):
            message = _message(lines, index)
            first = first_at.setdefault(tuple(lines[index : message.stop]), index)
            if first == index:
                marks.rank(Tier.WARNING, message[:_LONGEST_MESSAGE])
            else:
                marks.repeat(index, message.stop, first, "repeated warnings")
        for index, match in output.find(table.get("padded", ())).items():
            if not has_own_spacing(group(match, "message")):
                marks.padding(index - _is_rule(lines, index - 1), index + 1 + _is_rule(lines, index + 1), gaps=True)


def _state_counts(marks: Marks, line: int, totals: re.Match[str]) -> None:
    for name, text in totals.groupdict("").items():
        kind, count = _COUNTED.get(name.removeprefix("more_")), text[:_MOST_DIGITS]
        if kind and count.isdecimal() and int(count):
            marks.total(line, int(count), kind)


def _is_rule(lines: Lines, index: int) -> bool:
    return 0 <= index < len(lines) and lines[index].startswith("---") and not lines[index].strip("-|")


def _message(lines: Lines, head: int) -> range:
    """A line, and those that are indented under it."""
    return range(head, block_end(lines, head + 1, indent(lines[head]) + 1))
