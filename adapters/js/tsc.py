"""The TypeScript compiler: plain and `--pretty` diagnostics, alone or from `tsc -b`."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from fonn.adapters.grammar import Grammar
from fonn.adapters.marks import Lines, Marks
from fonn.adapters.shared.diagnostics import Diagnostic, mark_diagnostics, rank_summary

CUES = (" error TS",)

_HEAD = Grammar(r"((?:[A-Za-z]:)?[^\s:][^:]{0,500}?(?:\(\d+,\d+\)(?=:)|:\d+:\d+(?= -)))(:| -) error (TS\d+): (.*)")
_SOURCE = Grammar(r" *+\d++(?: .*)?")
_RELATED = Grammar(r"  \S.{0,500}:\d+:\d+(?: - .*)?")
_ROWS = Grammar(_HEAD, _SOURCE, _RELATED, r" [ \t]*+~++", r" *+\.\.\.", free=r" .*")
# In watch mode a time comes first.
_SUMMARY = Grammar(r"(?:\[?[\d:]++(?: [AP]M)?(?:\]| -) )?Found \d++ errors?\b.*")
_FILE_ROW = Grammar(r" {0,5}(\d{1,9})  (\S.*):\d+")
_SHORTEST_TABLE = 5


def mark(marks: Marks, lines: Lines, words: frozenset[str]) -> None:
    found = list(_diagnostics(lines))
    if found:
        mark_diagnostics(marks, lines, found, _ROWS)
        rank_summary(marks, lines, _SUMMARY)
        _fold_file_table(marks, lines, found)


def _fold_file_table(marks: Marks, lines: Lines, found: list[Diagnostic]) -> None:
    """`--pretty` ends with each file's count and first line, which is news only if some of its errors were cut off."""
    if "Errors  Files" not in lines:
        return
    start = stop = lines.index("Errors  Files") + 1
    counts = Counter(one.place.rsplit(":", 2)[0] for one in found if one.start < start)
    while stop < len(lines) and (row := _FILE_ROW(lines[stop])) and counts[row[2]] == int(row[1]):
        stop += 1
    if stop - start >= _SHORTEST_TABLE:
        marks.context(start, stop, "files, all named above", _FILE_ROW, found[0].headline, stop - start)


def _diagnostics(lines: Lines) -> Iterator[Diagnostic]:
    reach = 0
    for index, line in enumerate(lines):
        if index >= reach and " error TS" in line and (head := _HEAD(line)):
            place, separator, code, message = head.groups()
            one = Diagnostic(index, place, "error", message, code)
            one.dedup_key.append(code)
            _read_elaboration(lines, one)
            if separator == " -":
                _read_frame(lines, one)
                _read_related(lines, one)
            reach = one.stop
            yield one


def _read_elaboration(lines: Lines, one: Diagnostic) -> None:
    stop = one.stop
    while stop < len(lines) and lines[stop].startswith("  "):
        stop += 1
    if stop > one.stop:
        one.add_note(one.stop, stop, "\n".join(lines[one.stop : stop]))


def _read_frame(lines: Lines, one: Diagnostic) -> None:
    """After an empty line, each source line has a row of squiggles under it. A long span is elided."""
    index = one.stop + 1
    if index >= len(lines) or lines[one.stop]:
        return
    while index + 1 < len(lines) and _SOURCE(lines[index]) and _is_squiggles(lines[index + 1]):
        one.stop = index = index + 2
        if index < len(lines) and lines[index].strip() == "...":
            index += 1


def _is_squiggles(line: str) -> bool:
    return line.startswith(" ") and not line.strip(" ~\t")


def _read_related(lines: Lines, one: Diagnostic) -> None:
    index = one.stop + 1
    if index >= len(lines) or lines[one.stop]:
        return
    while index < len(lines) and _RELATED(lines[index]):
        start = index
        index += 1
        while index < len(lines) and lines[index].startswith("    "):
            index += 1
        one.add_note(start, index, "\n".join(lines[start:index]))
