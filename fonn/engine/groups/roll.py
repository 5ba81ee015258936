"""A group's members by file: a test by its name, and a diagnostic by its place."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from enum import Enum, auto
from functools import cached_property
from itertools import islice
from os.path import basename, splitext

from fonn.adapters.problem import Problem, file_of
from fonn.engine.groups.group import numbers_of, place_of
from fonn.engine.groups.packing import Packer
from fonn.engine.groups.wording import short_place
from fonn.engine.render import clipped

# Any other sort of place stays in one piece, as it was printed.
_PLAIN_NUMBERS = r":(\d+(?::\d+){0,3})|\(\d+(?:,\d+)?\)"
_LONGEST_NAME = 220
_LONGEST_PREFIX = 100
_PARAMETERS = r"[\[(]| with data set "
_SEPARATORS_IN_NAMES = (" › ", " > ", "::")
_SEPARATORS_IN_WORDS = ("/", "#", ".")
_Entry = tuple[str, str]
"""A name or a place, and the line at which that test failed."""


class Form(Enum):
    """From the longest to the shortest."""

    WHOLE_NAMES = auto()
    WITH_LINES = auto()
    """Names share their prefixes, as in `Cart › {adds | removes}`."""
    SHORT = auto()
    """Without the line at which each test failed."""


class Roll:
    def __init__(self, members: Sequence[Problem], told_place: str, *, has_whole_paths: bool = False) -> None:
        self._by_file: dict[str, Counter[tuple[str, str]]] = {}
        self._place_in: dict[str, str] = {}
        self._are_names = any(one.name for one in members)
        # An id that starts with its file is put together from parts in any case.
        self._are_ids = any(_id_parts(one.name) for one in members)
        has_lines = any(one.name and one.test_place and one.test_place[1] != told_place for one in members)
        for one in members:
            file, entry = _file_and_entry(one)
            if entry:
                line = _line_in(file, one) if has_lines else ""
                heading = file if has_whole_paths else short_place(file)
                self._place_in[heading] = clipped(place_of(one), _LONGEST_NAME, from_end=1)
                self._by_file.setdefault(heading, Counter())[entry, line] += 1
        self.size = sum(len(name) for entries in self._by_file.values() for name, _ in entries)
        self._counts = {file: entries.total() for file, entries in self._by_file.items()}
        self._count = sum(self._counts.values())

    def texts(self, title: str, most_files: int, most: int, form: Form) -> list[str]:
        """Up to `most` characters of its members, and the counts of at least `most_files` files."""
        packer = Packer(f"{title}: ", " | " if self._are_names or "" in self._by_file else " ")
        chosen = self._chosen(most)
        counted = islice(self._by_file, most_files if len(self._by_file) > 1 else 0)
        left_out = self._count
        for file in sorted({*chosen, *counted}, key=self._positions.__getitem__):
            entries, listed = self._by_file[file], chosen.get(file, [])
            if self._counts[file] == 1 and not self._are_names:
                packer.add_apart(self._place_in[file])
            elif self._counts[file] == 1 and self._are_ids and listed and not listed[0][1]:
                packer.add_apart(f"{file}::{clipped(listed[0][0], _LONGEST_NAME)}")
            else:
                self._add(packer, file, listed, form)
            left_out -= self._counts[file] if file else sum(map(entries.__getitem__, listed))
        if 0 < left_out < self._count:
            packer.add_apart(f"and {left_out} more")
        return packer.finished()

    def _add(self, packer: Packer, file: str, listed: Sequence[_Entry], form: Form) -> None:
        entries, count = self._by_file[file], self._counts[file]
        shares_prefixes = self._are_names and (self._are_ids or form is not Form.WHOLE_NAMES)
        told_line = ""
        for index, (name, line) in enumerate(listed):
            beside = [other for other, _ in (*listed[max(index - 1, 0) : index], *listed[index + 1 : index + 2])]
            prefix = _shared_prefix(name, beside) if shares_prefixes else ""
            text = clipped(name.removeprefix(prefix), _LONGEST_NAME)
            if file and not self._are_names and form is not Form.WHOLE_NAMES:
                text = numbers_of(name)
            if entries[name, line] > 1:
                text += f" (×{entries[name, line]})"
            told_line = "" if form is Form.SHORT else line
            packer.add(text, file=file, count=count, line=told_line, prefix=prefix)
        if file and len(listed) < len(entries):
            packer.add("…" if listed else "", file=file, count=count, line=told_line)

    def _chosen(self, most: int) -> dict[str, list[_Entry]]:
        """In the order in which they were printed."""
        taken = []
        for _, position, file, entry in self._by_worth:
            if most <= 0:
                break
            taken.append((position, file, entry))
            most -= len(entry[0])
        chosen: dict[str, list[_Entry]] = {}
        for _, file, entry in sorted(taken):
            chosen.setdefault(file, []).append(entry)
        return chosen

    @cached_property
    def _positions(self) -> dict[str, int]:
        return {file: position for position, file in enumerate(self._by_file)}

    @cached_property
    def _by_worth(self) -> list[tuple[int, int, str, _Entry]]:
        """A test's further parameters and a file's further places come late, and so do long names."""
        seen: Counter[tuple[str, str]] = Counter()
        ranked: list[tuple[int, int, str, _Entry]] = []
        for file, entries in self._by_file.items():
            for entry in entries:
                name = entry[0]
                test = (file, re.split(_PARAMETERS, name, maxsplit=1)[0] if self._are_names else "")
                ranked.append((len(name) * (2 if seen[test] else 1) + seen[test], len(ranked), file, entry))
                seen[test] += 1
        return sorted(ranked)


def _id_parts(name: str) -> tuple[str, str] | None:
    file, separator, rest = name.partition("::")
    return (file, rest) if separator and "." in file else None


def _file_and_entry(problem: Problem) -> tuple[str, str]:
    if not problem.name:
        place = place_of(problem)
        file = file_of(place)
        numbers = re.fullmatch(_PLAIN_NUMBERS, place.removeprefix(file))
        if numbers is None:
            return "", place
        return file, numbers[1] or numbers[0]
    file = file_of(problem.test_place[1]) if problem.test_place else ""
    file = file or problem.file
    name = problem.name.removeprefix(file).lstrip(" >›") if file else ""
    owner, separator, method = name.partition("::")
    if separator and owner.rpartition("\\")[2] == splitext(basename(file))[0]:
        name = method
    return _id_parts(problem.name) or (file, name or problem.name)


def _line_in(file: str, problem: Problem) -> str:
    place = problem.test_place[1] if problem.name and problem.test_place else ""
    return numbers_of(place) if file and file_of(place) == file else ""


def _shared_prefix(name: str, neighbours: Iterable[str]) -> str:
    """The suite or class that a name starts with, if a name beside it does too."""
    start = name[:_LONGEST_PREFIX].partition("[")[0].partition("(")[0]
    ends = [start.rfind(sign) + len(sign) for sign in _SEPARATORS_IN_NAMES if sign in start]
    first_word = start.partition(" ")[0]
    if not ends:
        ends = [first_word.rfind(sign) + 1 for sign in _SEPARATORS_IN_WORDS if sign in first_word][:1]
    prefix = name[: max(ends, default=0)]
    return prefix if prefix != name and any(other.startswith(prefix) for other in neighbours) else ""
