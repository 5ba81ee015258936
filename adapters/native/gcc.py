"""gcc and clang: repeated diagnostics and notes, and template backtraces in system headers."""

from __future__ import annotations

import re

from fonn.adapters.grammar import Grammar
from fonn.adapters.marks import Lines, Marks
from fonn.adapters.problem import ERROR, WARNING
from fonn.adapters.shared.code_frames import BARE_ROWS, GUTTER, GUTTER_ROWS, has_bare_frame, label_of, other_places
from fonn.adapters.shared.diagnostics import Diagnostic, mark_diagnostics, rank_summary
from fonn.adapters.shared.totals import COUNT, read_total

CUES = (".c:", ".h:", ".cc:", ".cpp:", ".hpp:", ".cxx:", ".m:", ".mm:", ".cu:", "/include/c++/")

_FILE = r"(?:[A-Za-z]:(?=[/\\]))?[^\s:][^:]{0,500}+"
_HEAD = Grammar(rf"(({_FILE}):\d+(?::\d+)?): (?:fatal )?(error|warning|note): (.*)")
_C_FAMILY = re.compile(r"\.(?:[chm]|cc|hh|mm|cuh?|[chi](?:pp|xx|\+\+)|tcc|inc|inl|def)$|[/\\]include[/\\]", re.I).search
_INCLUDE = Grammar(r"(?:In file included| {16}) from .{1,500}:\d+[:,]")
_SCOPE = Grammar(rf"{_FILE}: (?:In (?!instantiation|substitution)[a-z ]+(?:[‘'].*)?|At [a-z]+ [a-z]+):")
_BACKTRACE = Grammar(
    rf"{_FILE}(?::\d+){{0,2}}:(?: In (?:instantiation|substitution) of |   (?:required|recursively|in|\[ skipping) ).*",
    r"In [a-z ]+ [‘'].*,",
    r"    inlined from .*",
)
_ROWS = Grammar(_HEAD, _INCLUDE, _SCOPE, _BACKTRACE, GUTTER_ROWS, BARE_ROWS)
_PATH = re.compile(rf"(?:(?:In file included)? +from )?({_FILE})").match
_SYSTEM = re.compile(r"/usr/(?:include|lib|lib64|bin/\.\.)/|/include/c\+\+/|\.sdk/usr/|/lib/(?:gcc|clang)/").search
_SUMMARY = Grammar(r"\d+ (?:warning|error)s? (?:and \d+ errors? )?generated.*", r"cc1[\w.]*: \w+ warnings being.*")
_FLAG = re.compile(r" \[(-W[\w=+,-]{1,80})\]$").search
# The first notes from a system header say what was expected; the rest list candidates and instantiations.
_SYSTEM_NOTES_KEPT = 2
_SAID_ONCE = "each undeclared identifier is reported only once"
_ASKS_FOR_DEPTH = ("-ftemplate-backtrace-limit", "-fconcepts-diagnostics-depth", "-fshow-overloads=all")


def mark(marks: Marks, lines: Lines, words: frozenset[str]) -> None:
    reader = _Reader(lines)
    if any(word.startswith(_ASKS_FOR_DEPTH) for word in words):
        for one in reader.found:
            one.asides.clear()
    if reader.found:
        mark_diagnostics(marks, lines, reader.found, _ROWS)
        for index in rank_summary(marks, lines, _SUMMARY):
            read_total(marks, lines, index, rf"{COUNT} error", ERROR)
            read_total(marks, lines, index, rf"{COUNT} warning", WARNING)


def _is_row(line: str) -> bool:
    return bool(GUTTER(line) or _HEAD(line)) or _is_lead(line)


def _is_lead(line: str) -> bool:
    return (line.endswith((":", ",")) or ":   " in line) and bool(_INCLUDE(line) or _SCOPE(line) or _BACKTRACE(line))


def _is_system(line: str) -> bool:
    path = _PATH(line)
    return path is not None and _SYSTEM(path[1].replace("\\", "/")) is not None


class _Reader:
    """Reads entries: the lines that lead up to an error, warning or note, then that line, then its source."""

    def __init__(self, lines: Lines) -> None:
        self.lines = lines
        self.found: list[Diagnostic] = []
        self.heading: int | None = None
        self.system_notes = 0
        self.in_folded_note = False
        index = lead = 0
        while index < len(lines):
            line = lines[index]
            if ": " in line and (head := _HEAD(line)) and _C_FAMILY(head[2]):
                index = lead = self._entry(lead, index, head)
            else:
                # Newer versions of gcc show source inside a backtrace.
                leads = line and (_is_lead(line) or (lead < index and GUTTER(line)))
                index += 1
                if not leads:
                    lead = index

    def _entry(self, lead: int, index: int, head: re.Match[str]) -> int:
        stop, labels = self._excerpt(index + 1)
        labels += other_places(self.lines, range(index + 1, stop), head[1])
        if head[3] == "note" and self.found and self.found[-1].stop == lead:
            self._note(self.found[-1], range(lead, stop), index, head, labels)
        else:
            flag = _FLAG(head[4][-100:])
            one = Diagnostic(index, head[1], head[3], head[4], flag[1] if flag else "")
            one.start, one.stop = lead, stop
            one.dedup_key += labels
            self._lead(one, range(lead, index))
            self.found.append(one)
            self.system_notes, self.in_folded_note = 0, False
        return stop

    def _excerpt(self, index: int) -> tuple[int, list[str]]:
        """Where the source under a message ends, and the labels and fix-its in it."""
        lines, start = self.lines, index
        labels = []
        while index < len(lines) and (row := GUTTER(lines[index])):
            labels.append(label_of(row))
            index += 1
        if index == start and has_bare_frame(lines, index) and not _is_row(lines[index]):
            index += 2
            if index < len(lines) and lines[index].startswith(" ") and not _is_lead(lines[index]):
                labels.append(lines[index].strip())
                index += 1
        return index, [label for label in labels if label]

    def _lead(self, one: Diagnostic, lead: range) -> None:
        """Of a backtrace, the instantiation that failed and the project's own steps stay."""
        for index in lead:
            line = self.lines[index]
            if _SCOPE(line):
                self.heading = index
            elif _INCLUDE(line):
                if _is_system(line):
                    one.asides.append((index, index + 1, "system includes", 1))
            elif not GUTTER(line):
                one.dedup_key.append(line)
                if ":   " in line and _is_system(line):
                    one.asides.append((index, index + 1, "library frames", 1))
                elif line.endswith("required from here"):
                    one.headline.append(index)
        one.heading = self.heading

    def _note(self, one: Diagnostic, entry: range, index: int, head: re.Match[str], labels: list[str]) -> None:
        one.stop = entry.stop
        steps = [line for line in self.lines[entry.start : entry.stop] if _BACKTRACE(line)]
        # Some notes point at the error's own place, which a repeat has elsewhere.
        one.dedup_key += [*steps, head[4] if head[1] == one.place else head[0], *labels]
        is_system = _is_system(head[0])
        if not one.explanation and not head[4].startswith(_SAID_ONCE):
            one.explain(index, head[4])
        # gcc indents the notes that explain the candidate before them.
        if not head[4].startswith(" "):
            if is_system:
                self.system_notes += 1
            self.in_folded_note = is_system and self.system_notes > _SYSTEM_NOTES_KEPT
        if self.in_folded_note and all(map(_is_system, steps)):
            one.asides.append((entry.start, entry.stop, "system header notes", 1))
            return
        start = entry.start
        while _INCLUDE(self.lines[start]):
            if _is_system(self.lines[start]):
                one.asides.append((start, start + 1, "system includes", 1))
            start += 1
        one.notes.append((start, entry.stop, "\n".join(self.lines[start : entry.stop])))
        if not is_system and head[4].endswith("requested here") and len(one.headline) == 1:
            one.headline.append(start)
