"""pytest's own traceback styles: `long` entries with their source, `short` ones, and `auto`, which mixes them."""

from __future__ import annotations

import re
from collections.abc import Iterable

from fonn.adapters.grammar import Grammar
from fonn.adapters.marks import Lines, Marks
from fonn.adapters.python import pytest_source
from fonn.adapters.python.python_frames import CHAIN_LINKS, headline
from fonn.adapters.python.python_paths import foldable, is_library
from fonn.adapters.python.python_rows import spans
from fonn.adapters.shared.failures import Failure, Role
from fonn.adapters.shared.frames import Frame, fold_library_frames, fold_recursion
from fonn.adapters.shared.rows import is_blank, runs
from fonn.adapters.shared.trouble import reports_in, reports_trouble

_LOCATION = re.compile(r"(?P<place>(?P<path>[^\s>][^\n]{0,1000}?):\d+)(?::(?P<short> in \S.*)?(?: [\w.]*)?)?")
_OPAQUE = r"\w+ = <[\w.]+ (?:object at 0x[0-9a-fA-F]+|testMethod=\w+)>"
_FIXTURES = Grammar(rf"{_OPAQUE}(?:, {_OPAQUE})*")
_ARGUMENTS = re.compile(r"\w++ = ")
_ORIGIN = re.compile(r"E ++\+  (?:where|and  ) ").match
_ORIGINS_TOLD = 2
_UNPARSED = re.compile(r'E ++File "([^"]++", line \d++)$').match
_SOURCE = Grammar(r">   .*", free=r"    .*")
_FRAME = Grammar(_SOURCE, r"[^\s>].{0,1000}?:\d+(?::(?: in \S+| [\w.]*)?)?", r"(?:_ )+_", r"[\w@.]+ +=(?: .*)?")
# How many lines of source stay above a failing line, but for the project's own line that raised.
_NEAR = 4
_NEAR_IN_LIBRARY = 2
_NEAR_IF_REPEATED = 1


class Entry:
    """One frame. A long entry is arguments, source, message, locals and location; a short one starts with that."""

    __slots__ = ("arrow", "library", "location", "message", "path", "place", "short", "start", "stop")

    def __init__(self, start: int) -> None:
        self.start = self.stop = start
        self.short = self.library = False
        self.arrow: int | None = None
        self.location: int | None = None
        self.message = range(0)
        self.path = self.place = ""

    def locate(self, index: int, location: re.Match[str]) -> None:
        self.location, self.path, self.place = index, location["path"], location["place"]
        self.library = is_library(self.path)


def is_separator(line: str) -> bool:
    return line.startswith("_ _ _ ") and line.rstrip().replace("_ ", "") == "_"


def _is_message(line: str) -> bool:
    return line.startswith("E   ") or line.rstrip() == "E"


def read_chain(lines: Lines, start: int, stop: int) -> list[list[Entry]]:
    """The entries of each exception in a chain. Lines that belong to no entry are left out."""
    chain: list[list[Entry]] = [[]]
    entry = Entry(start)
    for index in range(start, stop):
        line = lines[index]
        if not line or line[0] == " ":
            continue
        location = _LOCATION.fullmatch(line) if ":" in line and not _is_message(line) else None
        if line in CHAIN_LINKS or is_separator(line) or (location and location["short"]):
            _close(chain[-1], entry, index)
            entry = Entry(index if location else index + 1)
            if location:
                entry.short = True
                entry.locate(index, location)
            elif line in CHAIN_LINKS:
                chain.append([])
        elif _read_line(entry, index, line, location):
            _close(chain[-1], entry, index + 1)
            entry = Entry(index + 1)
    _close(chain[-1], entry, stop)
    return [entries for entries in chain if entries]


def _read_line(entry: Entry, index: int, line: str, location: re.Match[str] | None) -> bool:
    """Take in a line that is not indented, and tell whether it ends the entry."""
    if _is_message(line):
        if not entry.message or entry.message.stop == index:
            entry.message = range(entry.message.start if entry.message else index, index + 1)
    elif line.startswith(">   ") and not entry.short:
        if entry.message and entry.message.stop == index:
            entry.message = range(entry.message.start, index + 1)
        elif entry.arrow is None:
            # What looked like a message was a row of an argument's value.
            entry.arrow, entry.message = index, range(0)
    elif location and not entry.short and (entry.arrow is not None or entry.message):
        entry.locate(index, location)
        return True
    return False


def _close(entries: list[Entry], entry: Entry, stop: int) -> None:
    if entry.short or entry.arrow is not None or entry.message:
        entry.stop = stop
        entries.append(entry)


def describe(failure: Failure, lines: Lines, chain: list[list[Entry]], start: int) -> None:
    """Fill in a failure from its entries. `start` is where its report starts."""
    last = chain[-1]
    in_test = _in_test(last)
    position = start
    for entries in chain:
        for entry in entries:
            position = _add_parts(failure, lines, entry, position, entry is in_test)
    raising = last[-1]
    if in_test.location is not None:
        failure.locations = (in_test.location,)
        failure.place = (in_test.location, in_test.place)
    innermost = _in_test(last[::-1])
    if innermost.location is not None:
        failure.raised_at = (innermost.location, innermost.place)
    raised_at = [raising.location] if raising is not in_test and raising.location is not None else []
    failure.headline = sorted([*_headline(lines, raising.message), *raised_at])
    # `assert False` says nothing without the call that gave it.
    origins = [index for index in raising.message if _ORIGIN(lines[index])]
    failure.explanation = origins[:_ORIGINS_TOLD]
    if raising.message and (unparsed := _UNPARSED(lines[raising.message.start])):
        failure.raised_at = (raising.message.start, unparsed[1])


def _in_test(entries: list[Entry]) -> Entry:
    return next((entry for entry in entries if not entry.library), entries[0])


def _add_parts(failure: Failure, lines: Lines, entry: Entry, position: int, in_test: bool) -> int:
    """Add the parts from `position` to the entry's end, and return where the next part starts."""
    if entry.arrow is not None:
        source = _source_start(lines, entry)
        values = _after_fixtures(lines, entry.start, source) if in_test else position
        failure.add(Role.VALUES, values, source)
        position = entry.message.start if entry.message else _source_stop(lines, entry)
        failure.add(Role.SOURCE, source, position)
    elif entry.message or in_test:
        end = entry.message.start if entry.message else entry.stop
        if in_test and entry.short:
            failure.add(Role.FRAMES, position, entry.start)
            position = entry.start
        failure.add(Role.SOURCE if in_test else Role.FRAMES, position, end)
        position = end
    else:
        return position
    if entry.message:
        failure.add(Role.MESSAGE, entry.message.start, entry.message.stop)
        position = entry.message.stop
    locals_stop = entry.stop if entry.short or entry.location is None else entry.location
    failure.add(Role.VALUES, position, locals_stop)
    failure.add(Role.FRAMES, locals_stop, entry.stop)
    return entry.stop


def recognised_start(lines: Lines, entry: Entry) -> int:
    """Where an entry surely starts. Above its source are arguments, which look like any other text."""
    if entry.arrow is not None:
        return _source_start(lines, entry)
    return entry.start if entry.short else entry.message.start


def _source_start(lines: Lines, entry: Entry) -> int:
    index = entry.start if entry.arrow is None else entry.arrow
    while index > entry.start and lines[index - 1].startswith("    "):
        index -= 1
    return index


def _source_stop(lines: Lines, entry: Entry) -> int:
    index = entry.start if entry.arrow is None else entry.arrow + 1
    while index < entry.stop and lines[index].startswith("    "):
        index += 1
    return index


def _after_fixtures(lines: Lines, start: int, stop: int) -> int:
    while start < stop and (is_blank(lines[start]) or (" = <" in lines[start] and _FIXTURES(lines[start]))):
        start += 1
    return start


def _headline(lines: Lines, message: range) -> list[int]:
    """The line that names the exception. A syntax error has its place and source, indented, before that."""
    if not message:
        return []
    first = message.start
    if lines[first][1:].lstrip().startswith('File "'):
        margin = lines[first].index("File") - 2
        named = next((index for index in message if lines[index][margin : margin + 1].strip()), first)
        return sorted({first, named})
    return headline(lines, first, message.stop, "E ")


def argument_lines(lines: Lines, chain: list[list[Entry]]) -> list[int]:
    """The rows above the source of each long entry."""
    entries = (entry for entries in chain for entry in entries if entry.arrow is not None)
    above = (index for entry in entries for index in range(entry.start, _source_start(lines, entry)))
    return [index for index in above if _ARGUMENTS.match(lines[index])]


def call_lines(lines: Lines, chain: list[list[Entry]]) -> range:
    """The test's source. A statement that raised by itself is not part of it."""
    entry = _in_test(chain[-1])
    if entry.short and not entry.message:
        # Other lines are locals, which are news.
        stop = min(entry.start + 2, entry.stop)
        while stop < entry.stop and "^" in lines[stop] and not lines[stop].strip(" ^~"):
            stop += 1
        return range(entry.start + 1, stop)
    if entry.location is None or entry.arrow is None:
        return range(0)
    return range(_source_start(lines, entry), entry.arrow if entry.message else _source_stop(lines, entry))


def fold_known_frames(marks: Marks, lines: Lines, entries: list[Entry], shown: dict[str, int]) -> None:
    """Fold the frames between the test and the error that an earlier failure with its message has `shown`."""
    in_test = _in_test(entries)
    here: dict[str, int] = {}
    for entry in entries[:-1]:
        if entry.short and not entry.library and entry is not in_test:
            text = "\n".join(lines[entry.start : entry.stop])
            here.setdefault(text, entry.start)
            if text in shown:
                marks.repeat(entry.start, entry.stop, shown[text], "frames already shown")
    for text, start in here.items():
        shown.setdefault(text, start)


def fold_context(marks: Marks, lines: Lines, chain: list[list[Entry]], root: str, *, is_repeat: bool) -> None:
    """Fold library frames, source far from each failing line, and fixtures that show nothing but an address."""
    for entries in chain:
        folds = foldable([entry.path for entry in entries], root)
        frames = [_frame(lines, *entry) for entry in zip(entries, folds, strict=True)]
        fold_recursion(marks, lines, frames)
        fold_library_frames(marks, frames, frames[-1], _FRAME)
        for entry, frame in zip(entries, frames, strict=True):
            if not frame.library or frame in (frames[0], frames[-1]):
                _fold_source(marks, lines, entry, has_raised=entry is entries[-1], is_repeat=is_repeat)
    in_test = _in_test(chain[-1])
    if in_test.arrow is not None:
        fixtures = _after_fixtures(lines, in_test.start, _source_start(lines, in_test))
        for start, stop, _ in runs(lines, in_test.start, fixtures, _FIXTURES):
            marks.context(start, stop, "fixtures", _FIXTURES, (in_test.arrow,))


def _frame(lines: Lines, entry: Entry, folds: bool) -> Frame:
    """The entry as a frame, with the separator above it."""
    start = entry.start
    if start > 0 and is_separator(lines[start - 1]):
        start -= 1
    return Frame(
        start, entry.stop, folds and not any(reports_in(lines[entry.start : entry.stop])) and not entry.message
    )


def _fold_source(marks: Marks, lines: Lines, entry: Entry, *, has_raised: bool, is_repeat: bool) -> None:
    """Where the project's own code raised, any line of it may hold the bug."""
    if entry.arrow is None:
        return
    source = range(_source_start(lines, entry), entry.arrow)
    needless: Iterable[int]
    if has_raised and not entry.library:
        label, needless = "docstring", pytest_source.docstring(lines, source)
    elif is_repeat:
        label, needless = "source", pytest_source.far_lines(lines, source, _NEAR_IF_REPEATED)
    else:
        label, needless = "source", pytest_source.far_lines(lines, source, _NEAR_IN_LIBRARY if entry.library else _NEAR)
    for span in spans(index for index in needless if not reports_trouble(lines[index])):
        marks.context(span.start, span.stop, label, _SOURCE, (entry.arrow,))
