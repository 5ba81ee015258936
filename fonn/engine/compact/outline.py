"""A diff or a search, taken apart into its files."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

from fonn.adapters.marks import Lines
from fonn.engine.render import Marker

_LONGEST_NAME = 130


class File:
    """The lines that are about one file."""

    def __init__(self, path: str, span: range, piece_starts: Sequence[int], counts: tuple[int, ...]) -> None:
        self.path = path
        self.span = span
        self.piece_starts = piece_starts
        """Where each hunk or match starts. What comes before the first is the header."""
        self.counts = counts
        """Its added and removed lines, or its matches."""
        self.remark = ""
        self.commit = ""
        self.is_lock_file = False
        self.comes_last = False
        """Its row in the index says most of what its lines do."""

    @property
    def name(self) -> str:
        return f"{self.commit} {printable(self.path)}".lstrip()

    @property
    def header(self) -> range:
        return range(self.span.start, self.piece_starts[0] if self.piece_starts else self.span.stop)

    def pieces(self) -> Iterator[range]:
        return (range(start, stop) for start, stop in pairwise((*self.piece_starts, self.span.stop)))


class Section:
    """One commit, or all of an output that has none."""

    def __init__(self) -> None:
        self.files: list[File] = []
        self.other_text: list[range] = []
        """What is about no file, such as the commit's message."""


class Outline:
    def __init__(
        self, kind: str, lines: Lines, sections: Sequence[Section], amount: Callable[[Sequence[int]], str]
    ) -> None:
        self.kind = kind
        self.lines = lines
        self.sections = sections
        self.amount = amount
        """Puts counts into words."""
        self.files = [file for section in sections for file in section.files]
        self.listed: Sequence[File] = self.files
        """The rows of the index."""
        self.lists_lines = True
        """Whether each row says where its file's lines are."""
        self.patterns: Sequence[str] = ()
        """What a search looked for."""

    def hides_only_lock_files(self, markers: Sequence[Marker]) -> bool:
        wanted = [file.span for file in self.files if not file.is_lock_file]
        return not _overlap(markers, [*wanted, *self.other_text()])

    def other_text(self) -> list[range]:
        return [span for section in self.sections for span in section.other_text if span]


def _overlap(markers: Sequence[Marker], spans: Sequence[range]) -> bool:
    stops = [marker.stop for marker in markers]
    following = ((span, bisect_right(stops, span.start)) for span in spans)
    return any(position < len(markers) and markers[position].start < span.stop for span, position in following)


def printable(path: str) -> str:
    """Short enough for a marker to hold two."""
    if not path.isprintable():
        path = "".join(character if character.isprintable() else "?" for character in path)
    return path if len(path) <= _LONGEST_NAME else f"…{path[1 - _LONGEST_NAME :]}"
