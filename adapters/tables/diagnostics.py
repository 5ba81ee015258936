"""A table's `[[diagnostics]]`: each message of a compiler or linter, with its own lines above and below."""

from __future__ import annotations

from collections.abc import Container

from fonn.adapters.grammar import Grammar
from fonn.adapters.marks import Marks, Tier
from fonn.adapters.problem import file_of
from fonn.adapters.shared.diagnostics import mark_diagnostics
from fonn.adapters.shared.retelling import Told, mark_diagnostics_once
from fonn.adapters.shared.rows import is_blank
from fonn.adapters.shared.trouble import reports_trouble
from fonn.adapters.tables.patterns import Output, group

TYPE_CHECKING = False
if TYPE_CHECKING:
    import re

    from fonn.adapters.tables.patterns import Entry

_LONGEST_WRAPPED = 12
_LONGEST_HEADLINE = 40
_ERRORS = ("e", "fatal", "f", "critical", "x", "×")


def describe_diagnostics(marks: Marks, output: Output, table: Entry, grammar: Grammar) -> None:
    heads = output.heads(table["diagnostics"])
    found: list[Told] = []
    heading: tuple[int, re.Match[str]] | None = None
    files: dict[int, Tier] = {}
    readers: dict[int, _Reader] = {}
    reach = 0
    for index, (entry, match) in heads.items():
        if index < reach:
            continue
        if "heading" in entry and index > reach:
            above = ((line, output.match(entry["heading"], line)) for line in range(index - 1, reach - 1, -1))
            heading = next(((line, title) for line, title in above if title), heading)
        if id(entry) not in readers:
            readers[id(entry)] = _Reader(output, entry, heads)
        one = readers[id(entry)].read(index, match)
        if not one.place and "last" in entry and "place" not in match.re.groupindex:
            continue
        if heading and "heading" in entry:
            _put_under(one, *heading, files)
        found.append(one)
        reach = one.stop
    (mark_diagnostics_once if table.get("told_twice") else mark_diagnostics)(marks, output.lines, found, grammar)
    for line, tier in files.items():
        marks.rank(tier, (line,))


def _put_under(one: Told, line: int, heading: re.Match[str], files: dict[int, Tier]) -> None:
    if file := group(heading, "file"):
        one.path = file
        # Its place means nothing without this line.
        one.headline.insert(0, line)
        files[line] = Tier.MESSAGE if one.severity == "error" else files.get(line, Tier.WARNING)
        return
    if group(heading, "function"):
        one.heading = line
    if line == one.start - 1:
        one.start = line


class _Reader:
    """Reads the diagnostics of one section."""

    def __init__(self, output: Output, entry: Entry, heads: Container[int]) -> None:
        self._output = output
        self._lines = output.lines
        self._entry = entry
        self._heads = heads
        self._details, self._notes, self._source, self._needless, self._last, underlines = (
            output.find(entry.get(key, ())) for key in ("details", "notes", "source", "needless", "last", "underline")
        )
        self._underlined = {index - 1 for index in underlines if index - 1 not in heads}
        self._has_body = any((self._details, self._notes, self._source, self._needless, self._underlined))

    def read(self, index: int, head: re.Match[str]) -> Told:
        stop = self._end_of_wrapped(index) if self._underlined else index + 1
        if stop > index + 1:
            joined = " ".join(" ".join(self._lines[index:stop]).split())
            whole = self._output.any_of(self._entry["match"]).fullmatch(joined)
            head, stop = (whole, stop) if whole else (head, index + 1)
        said = head.groupdict("")
        if second := self._output.match(self._entry.get("second", ()), index + 1):
            said, stop = said | second.groupdict(""), index + 2
        one = Told(
            index, said.get("place", ""), _severity(said.get("severity", "")), said["message"], said.get("code", "")
        )
        one.stop = stop
        if second and group(second, "place"):
            one.place_line = index + 1
        one.headline += range(index + 1, stop)
        one.dedup_key += (one.code, _unnamed_text(head))
        if self._entry.get("unique"):
            one.dedup_key.append(f"row {index}")
        underlined: list[str] = []
        while self._has_body and one.stop - 1 not in self._last and self._take_next(one, underlined):
            pass
        if not one.place and one.stop - 1 in self._last:
            one.place_line = one.stop - 1
            one.place = group(self._last[one.place_line], "place")
            one.path = file_of(one.place)
            one.headline.append(one.place_line)
        # A further underline points at another place, which the diagnostic's own does not tell.
        if len(underlined) > 1:
            one.dedup_key += underlined
        return one

    def _end_of_wrapped(self, head: int) -> int:
        """What stands between a message and its underlined source is the rest of that message."""
        for index in range(head + 1, min(head + _LONGEST_WRAPPED, len(self._lines))):
            if index in self._underlined:
                return index
            if index in self._heads or index in self._notes or is_blank(self._lines[index]):
                break
        return head + 1

    def _take_next(self, one: Told, underlined: list[str]) -> bool:
        """Add the next line or two to the diagnostic, if they are its own. Details cannot follow a blank line."""
        index = one.stop
        while index < len(self._lines) and is_blank(self._lines[index]):
            index += 1
        if index in self._heads:
            return False
        if index in self._underlined:
            underlined.append(self._lines[index])
            one.pointer = self._lines[index][len(self._lines[index + 1].rstrip()) - 1 :]
            index += 1
        elif index in self._notes and index not in self._source:
            index = self._add_note(one, index)
        elif index in self._needless and not reports_trouble(self._lines[index]):
            start = one.asides.pop()[0] if one.asides and one.asides[-1][1] == one.stop else index
            one.asides.append((start, index + 1, self._entry["label"], 0))
            one.dedup_key.append(self._lines[index].strip())
        elif index in self._details and index == one.stop and index not in self._source:
            one.dedup_key.append(group(self._details[index], "message") or self._lines[index].strip())
            one.explain(index, one.dedup_key[-1])
            if len(one.headline) < _LONGEST_HEADLINE:
                one.headline.append(index)
            one.code = one.code or group(self._details[index], "code")
        elif index not in self._source:
            return False
        one.stop = index + 1
        return True

    def _add_note(self, one: Told, start: int) -> int:
        """Returns its last line. A note that gives only the diagnostic's own place is the same wherever it is."""
        stop = start + 1
        while stop in self._notes and stop not in self._heads and stop - 1 not in self._last:
            stop += 1
        one.add_note(start, stop, "\n".join(line.removeprefix(one.place) for line in self._lines[start:stop]))
        for index in range(start, stop):
            said = self._notes[index].groupdict()
            # A pattern with a `message` that took no part matches a note's source or link.
            if text := said.get("message", self._lines[index]):
                one.explain(index, text)
        return stop - 1


def _unnamed_text(head: re.Match[str]) -> str:
    """A pattern may take too little for the message. What no named group explains must be the same in a repeat too."""
    rest = head.string
    for name in sorted(filter(head.group, head.groupdict()), key=head.start, reverse=True):
        rest = rest[: head.start(name)] + rest[head.end(name) :]
    return " ".join(rest.split())


def _severity(printed: str) -> str:
    """An error, unless the tool has a word or a letter for something less."""
    word = printed.lower()
    if not word or word in _ERRORS or word.startswith("err"):
        return "error"
    return "warning" if len(word) == 1 or word.startswith("warn") else word
