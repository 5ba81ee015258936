"""Go's stack dumps: library frames fold, and so do goroutines that wait where an earlier one does."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator

from fonn.adapters.grammar import Grammar
from fonn.adapters.marks import Lines, Marks, Tier
from fonn.adapters.problem import Location, Problem, file_of
from fonn.adapters.shared.exceptions import exception_at
from fonn.adapters.shared.frames import Frame, fold_library_frames

_GOROUTINE = Grammar(r"goroutine \d++ (?:gp=\S++ m=\S++ (?:mp=\S++ )?)?\[([^,\]]*+)[^\]]*+\]:")
_SOURCE = Grammar(r"\t\S.*\.(?:go|s):\d++(?: \+0x[0-9a-f]++)?(?: fp=\w++ sp=\w++ pc=\w++)?")
_FUNCTION = Grammar(r"created by \S++(?: in goroutine \d++)?", r"[^\s(]++(?:\(\*?[\w.\[\]]++\)[^\s(]++)*\([^()]*+\)")
_ROWS = Grammar(_GOROUTINE, _SOURCE, _FUNCTION)
_GOROOT = re.compile(r"\t(.*/src/|)(?:runtime|testing)/\w+\.go:").match
# A project may sit beside these, in Go's own source folder.
_STANDARD_PACKAGES = """archive bufio bytes cmp compress container context crypto database debug embed encoding errors
    expvar flag fmt go hash html image index internal io iter log maps math mime net os path plugin reflect regexp
    runtime slices sort strconv strings sync syscall testing text time unicode unique vendor weak"""
# A project may have a `vendor` or a `pkg/mod` of its own. A module's path has a version, or starts with a host.
_DEPENDENCY = re.compile(r"/pkg/mod/[^@]{1,300}+@v\d|/vendor/[\w-]++\.[\w.-]++/").search
_PANICKING = ("panic(", "runtime.", "testing.tRunner.func")
# net/http names the client, which differs for each request.
_RECOVERED = re.compile(r"http2?: panic serving \S++ ").search
_LINES_OF_A_PANIC = 8


def mark_goroutines(marks: Marks, lines: Lines) -> None:
    stacks = list(_stacks(lines))
    library = _library_folders(lines, stacks)
    seen: dict[tuple[str, ...], int] = {}
    names: Counter[str] = Counter()
    first_openings: dict[tuple[str, ...], int] = {}
    crashes = {problem.span[-1]: problem for problem in marks.problems if problem.message and not problem.raised_at}
    opening = 0
    reach: int | None = None
    for start, state, stop in stacks:
        frames = [
            Frame(index, index + 2, _is_library(lines[index + 1], library)) for index in range(start + 1, stop, 2)
        ]
        key = (state, *(lines[frame.start + 1].partition(" +0x")[0] for frame in frames))
        names[_name(lines[start])] += 1
        if reach is None or start > reach + 1:
            opening, seen = start, {}
        above, reach = range(max(reach or 0, start - _LINES_OF_A_PANIC), start), stop
        if start == opening and (location := _location(lines, frames)):
            _place_panic(marks, lines, above, stop, location, crashes)
            place = location[1].rpartition("/")[2]
            # A server that recovers from a panic prints one such stack for each request.
            first = first_openings.setdefault(key, start)
            if first == start:
                marks.register_name(place, start)
            elif marks.names_at[place] == [first]:
                marks.context(start, stop, f"same frames as above at {place}", _ROWS, (first,), refers_to=place)
                continue
        if start != opening and all(frame.library for frame in frames):
            marks.context(start, stop, "library goroutines", _ROWS, (opening,), 1)
        elif seen.setdefault(key, start) != start:
            name = _name(lines[seen[key]])
            label = f"more like {name}" if names[name] == 1 else f"more like {name} of this dump"
            marks.context(start, stop, label, _ROWS, (seen[key],), 1)
        else:
            raising = next((frame for frame in frames if not lines[frame.start].startswith(_PANICKING)), frames[0])
            fold_library_frames(marks, frames, raising, _ROWS)
            own = [frame.start + 1 for frame in frames if not frame.library]
            marks.rank(Tier.MESSAGE if start == opening else Tier.EXAMPLE, own[:1])
            marks.rank(Tier.EXAMPLE, range(start, stop))


def _location(lines: Lines, frames: list[Frame]) -> Location | None:
    """The project's innermost frame. Those above `panic(` only deal with the panic."""
    panics = [position for position, frame in enumerate(frames) if lines[frame.start].startswith("panic(")]
    for frame in frames[panics[-1] + 1 if panics else 0 :]:
        if not frame.library:
            return frame.start + 1, lines[frame.start + 1].strip().partition(" +0x")[0].partition(" fp=")[0]
    return None


def _place_panic(
    marks: Marks, lines: Lines, above: range, stop: int, location: Location, crashes: dict[int, Problem]
) -> None:
    """A panic that ended the program is among the `crashes` already."""
    for index in reversed(above):
        if crash := crashes.get(index):
            crash.span, crash.raised_at = range(crash.span[0], stop), location
            crash.file = crash.file or file_of(location[1])
            return
        if found := _RECOVERED(lines[index][:500]):
            problem = exception_at(lines, range(index, stop), (index,), (), location)
            problem.message = lines[index][found.end() :]
            marks.problems.append(problem)
            return


def _name(header: str) -> str:
    return " ".join(header.split()[:2])


def _stacks(lines: Lines) -> Iterator[tuple[int, str, int]]:
    for start, line in enumerate(lines):
        if line.startswith("goroutine ") and (header := _GOROUTINE(line)):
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
                folders = _STANDARD_PACKAGES.split() if root[1] else ("runtime", "testing")
                return ("\t_testmain.go", *(f"\t{root[1]}{folder}/" for folder in folders))
    return ()


def _is_library(source: str, folders: tuple[str, ...]) -> bool:
    return source.startswith(folders) or _DEPENDENCY(source) is not None
