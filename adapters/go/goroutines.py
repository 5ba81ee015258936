"""Go's stack dumps: library frames fold, and so do goroutines that wait where an earlier one does."""

from __future__ import annotations

import re
from collections.abc import Iterator

from fonn.adapters.marks import Lines, Marks, Tier
from fonn.adapters.shared.frames import Frame, fold_library_frames

_GOROUTINE = re.compile(r"goroutine \d+ (?:gp=\S+ m=\S+ (?:mp=\S+ )?)?\[([^,\]]*).*\]:$").match
_SOURCE = re.compile(r"\t(\S.*\.(?:go|s):\d+)(?: \+0x[0-9a-f]+)?(?: fp=\S+ sp=\S+ pc=\S+)?$").match
_FUNCTION = re.compile(r"created by \S|[^\s(]+\(.*\)$").match
_GOROOT = re.compile(r"\t(.*/src/|)(?:runtime|testing)/\w+\.go:").match
_PANICKING = ("panic(", "runtime.", "testing.tRunner.func")


def mark_goroutines(marks: Marks, lines: Lines) -> None:
    stacks = list(_stacks(lines))
    library = _library_folders(lines, stacks)
    seen: dict[tuple[str, ...], int] = {}
    opening = reach = -1
    for start, state, stop in stacks:
        frames = [
            Frame(index, index + 2, _is_library(lines[index + 1], library)) for index in range(start + 1, stop, 2)
        ]
        key = (state, *(lines[frame.start + 1].partition(" +0x")[0] for frame in frames))
        if start > reach + 1:
            opening, seen = start, {}
        reach = stop
        if start != opening and all(frame.library for frame in frames):
            marks.context(start, stop, "library goroutines", _is_row, (opening,), 1)
        elif seen.setdefault(key, start) != start:
            label = f"more like {' '.join(lines[seen[key]].split()[:2])}"
            marks.context(start, stop, label, _is_row, (seen[key],), 1)
        else:
            raising = next((frame for frame in frames if not lines[frame.start].startswith(_PANICKING)), frames[0])
            fold_library_frames(marks, frames, raising, _is_row)
            own = [frame.start + 1 for frame in frames if not frame.library]
            marks.rank(Tier.MESSAGE if start == opening else Tier.EXAMPLE, own[:1])
            marks.rank(Tier.EXAMPLE, range(start, stop))


def _is_row(line: str) -> bool:
    return bool(_SOURCE(line) or _FUNCTION(line) or _GOROUTINE(line))


def _stacks(lines: Lines) -> Iterator[tuple[int, str, int]]:
    for start, line in enumerate(lines):
        if line.startswith("goroutine ") and (header := _GOROUTINE(line[:300])):
            stop = start + 1
            while stop + 1 < len(lines) and _SOURCE(lines[stop + 1]) and _FUNCTION(lines[stop]):
                stop += 2
            if stop > start + 1:
                yield start, header[1], stop


def _library_folders(lines: Lines, stacks: list[tuple[int, str, int]]) -> tuple[str, ...]:
    """Go's own source folder, which frames of its runtime give away, and the test binary's generated main."""
    for start, _, stop in stacks:
        for index in range(start + 1, stop, 2):
            if lines[index].startswith(("runtime.", "testing.", "panic(")) and (root := _GOROOT(lines[index + 1])):
                # -trimpath leaves no folder to know the standard library by.
                return ("\t_testmain.go", *((f"\t{root[1]}",) if root[1] else ("\truntime/", "\ttesting/")))
    return ()


def _is_library(source: str, folders: tuple[str, ...]) -> bool:
    return source.startswith(folders) or "/pkg/mod/" in source or "/vendor/" in source
