"""javac: as it prints by itself and under Gradle, and as Maven's compiler plugin rewords it."""

from __future__ import annotations

import re
from itertools import dropwhile

from fonn.adapters.grammar import Grammar
from fonn.adapters.marks import Lines, Marks
from fonn.adapters.shared.code_frames import has_bare_frame
from fonn.adapters.shared.diagnostics import rank_summary
from fonn.adapters.shared.layout import indent
from fonn.adapters.shared.retelling import Told, mark_diagnostics_once
from fonn.adapters.shared.trouble import reports_trouble

CUES = (".java:",)

_FILE = r"(?:/?[A-Za-z]:)?[^\s:][^:]{0,500}\.java"
_PLAIN = Grammar(rf" *+(?P<place>{_FILE}:\d++): (?P<severity>error|warning): (?P<message>.+)")
_TAGGED = Grammar(rf"\[(?P<level>ERROR|WARNING)\] (?P<located>{_FILE}:\[\d++(?:,\d++)?\]) (?P<text>.+)")
_TAG = "[ERROR] "
_ROWS = Grammar(_PLAIN, _TAGGED, r"[ \t]*+\^|\[ERROR\]  ++\S.*", free=r".+")
_TOTALS = Grammar(r"(?:\[INFO\] )?\d++ (?:error|warning)s?")
_UNBOUNDED = re.compile(r"where \S+ (?:is a|are) type-variables?:|\w+ extends Object declared in \w+ \S+").fullmatch
_CODE = re.compile(r"\[\w[\w-]*\]").match


def mark(marks: Marks, lines: Lines, words: frozenset[str]) -> None:
    found: list[Told] = []
    for index, line in enumerate(lines):
        if ".java:" in line and (not found or index >= found[-1].stop) and (one := _read(lines, index)):
            found.append(one)
    if found:
        mark_diagnostics_once(marks, lines, found, _ROWS)
        rank_summary(marks, lines, _TOTALS)


def _read(lines: Lines, index: int) -> Told | None:
    if head := _TAGGED(lines[index]):
        place, severity, message = head["located"], head["level"].lower(), head["text"]
    elif head := _PLAIN(lines[index]):
        place, severity, message = head["place"], head["severity"], head["message"]
    else:
        return None
    code = _CODE(message)
    one = Told(index, place, severity, message, code[0] if code else "")
    if has_bare_frame(lines, index + 1) and not _PLAIN(lines[index + 1]):
        one.stop = index + 3
        one.pointer = lines[index + 1][len(lines[index + 2].rstrip()) - 1 :]
    _read_details(lines, one)
    return one


def _read_details(lines: Lines, one: Told) -> None:
    """The indented lines that name the symbol, list candidates or explain type variables."""
    depth = indent(lines[one.start])
    details: dict[int, str] = {}
    while one.stop < len(lines):
        line = lines[one.stop].removeprefix(_TAG)
        if not line.strip() or indent(line) <= depth or reports_trouble(line) or _PLAIN(line):
            break
        details[one.stop] = line.strip()
        one.stop += 1
    one.dedup_key += details.values()
    legend = list(dropwhile(lambda index: not details[index].startswith("where "), details))
    if legend and all(_UNBOUNDED(details[index]) for index in legend):
        one.asides.append((legend[0], one.stop, "unbounded type variables", 0))
    one.headline += [index for index in details if index not in legend]
