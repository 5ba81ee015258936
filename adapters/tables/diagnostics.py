"""A table's `[[diagnostics]]`: each message of a compiler or linter, with its own lines above and below."""

from __future__ import annotations

from fonn.adapters.grammar import Grammar
from fonn.adapters.marks import Marks, Tier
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
_ERRORS = ("e", "fatal", "f", "critical")


def describe_diagnostics(marks: Marks, output: Output, table: Entry, grammar: Grammar) -> None:
    heads = {
        index: (entry, match)
        for entry in reversed(table["diagnostics"])
        for index, match in output.find(entry["match"]).items()
    }
    found: list[Told] = []
    heading: tuple[int, re.Match[str]] | None = None
    files: dict[int, Tier] = {}
    reach = 0
    for index, (entry, match) in sorted(heads.items()):
        if index < reach:
            continue
        above = ((line, output.match(entry.get("heading", ()), line)) for line in range(index - 1, reach - 1, -1))
        if "heading" in entry:
            heading = next(((line, title) for line, title in above if title), heading)
        one = _Reader(output, entry, heads).read(index, match)
        if heading and "heading" in entry:
            _put_under(one, *heading, files)
        found.append(one)
        reach = one.stop
    (mark_diagnostics_once if table.get("told_twice") else mark_diagnostics)(marks, output.lines, found, grammar)
    for line, tier in files.items():
        marks.rank(tier, (line,))


def _put_under(one: Told, line: int, heading: re.Match[str], files: dict[int, Tier]) -> None:
    if group(heading, "file"):
        # Its place means nothing without this line.
        one.headline.insert(0, line)
        files[line] = Tier.MESSAGE if one.severity == "error" else files.get(line, Tier.WARNING)
        return
    if group(heading, "function"):
        one.heading = line
    if line == one.start - 1:
        one.start = line


class _Reader:
    def __init__(self, output: Output, entry: Entry, heads: dict[int, tuple[Entry, re.Match[str]]]) -> None:
        self._output = output
        self._lines = output.lines
        self._entry = entry
        self._heads = heads

    def read(self, index: int, head: re.Match[str]) -> Told:
        stop = self._end_of_wrapped(index)
        if stop > index + 1:
            joined = " ".join(" ".join(self._lines[index:stop]).split())
            head = self._output.match_text(self._entry["match"], joined) or head
            stop = stop if head.string == joined else index + 1
        one = Told(index, head["place"] or "", _severity(head), group(head, "message"), group(head, "code"))
        one.stop, one.headline = stop, list(range(index, stop))
        one.dedup_key.append(one.code)
        if self._entry.get("unique"):
            one.dedup_key.append(f"row {index}")
        while not self._match("last", one.stop - 1) and self._take_next(one):
            pass
        return one

    def _match(self, key: str, index: int) -> re.Match[str] | None:
        return self._output.match(self._entry.get(key, ()), index)

    def _is_source(self, index: int) -> bool:
        return index not in self._heads and bool(self._match("underline", index + 1))

    def _end_of_wrapped(self, head: int) -> int:
        """What stands between a message and its underlined source is the rest of that message."""
        for index in range(head + 1, min(head + _LONGEST_WRAPPED, len(self._lines))):
            if self._is_source(index):
                return index
            if is_blank(self._lines[index]) or index in self._heads or self._match("notes", index):
                break
        return head + 1

    def _take_next(self, one: Told) -> bool:
        """Add the next line or two to the diagnostic, if they are its own. Only details may not follow a blank line."""
        index = one.stop
        while index < len(self._lines) and is_blank(self._lines[index]):
            index += 1
        if index >= len(self._lines) or index in self._heads:
            return False
        line = self._lines[index]
        if self._is_source(index) and (index == one.stop or self._match("source", index)):
            one.pointer = line[len(self._lines[index + 1].rstrip()) - 1 :]
            index += 1
        elif self._match("source", index):
            pass
        elif self._match("notes", index):
            self._add_note(one, index)
        elif self._match("needless", index) and not reports_trouble(line):
            start = one.asides.pop()[0] if one.asides and one.asides[-1][1] == one.stop else index
            one.asides.append((start, index + 1, self._entry["label"], 0))
            one.dedup_key.append(line.strip())
        elif index == one.stop and (detail := self._match("details", index)):
            one.dedup_key.append(group(detail, "message") or line.strip())
            one.headline.append(index)
            one.code = one.code or group(detail, "code")
        else:
            return False
        one.stop = index + 1
        return True

    def _add_note(self, one: Told, index: int) -> None:
        """A note that only gives the diagnostic's own place again is the same wherever it is."""
        text = self._lines[index].removeprefix(one.place)
        one.dedup_key.append(text)
        start, _, earlier = one.notes.pop() if one.notes and one.notes[-1][1] == index else (index, index, "")
        one.notes.append((start, index + 1, f"{earlier}\n{text}"))


def _severity(head: re.Match[str]) -> str:
    """An error, unless the tool has a word or a letter for something less."""
    word = group(head, "severity").lower()
    if not word or word in _ERRORS or word.startswith("err"):
        return "error"
    return "warning" if len(word) == 1 or word.startswith("warn") else word
