"""The markers that open a cut read: every file with its size, or every folder where the files are too many."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

from fonn.engine.compact.outline import File, Outline, printable
from fonn.engine.render import OPENING

_LONGEST_MARKER = 400
_DEEPEST_FOLDER = 6
_MOST_FOLDERS = 400
_SEPARATOR = " | "

Groups = Sequence[tuple[str, Sequence[File]]]
"""Each row's name, and the files that it stands for."""


def of_files(outline: Outline) -> list[str]:
    return _markers(outline, [(file.name, [file]) for file in outline.listed])


def within(outline: Outline, fits: Callable[[list[str]], bool]) -> list[str] | None:
    """The most detailed index that fits."""
    return next(filter(fits, (_markers(outline, groups) for groups in _coarser(outline.listed))), None)


def _coarser(files: Sequence[File]) -> Iterator[Groups]:
    deepest = min(max(file.path.count("/") for file in files), _DEEPEST_FOLDER)
    for depth in range(deepest, -1, -1):
        folders: dict[str, list[File]] = {}
        for file in files:
            folder = "".join(f"{name}/" for name in file.path.split("/")[:-1][:depth])
            folders.setdefault(f"{file.commit} {printable(folder)}".strip() or "./", []).append(file)
        if 1 < len(folders) <= _MOST_FOLDERS:
            yield [(members[0].name if len(members) == 1 else name, members) for name, members in folders.items()]
    for rows in (32, 16, 8, 4, 2, 1):
        step = -(-len(files) // rows)
        stretches = (files[start : start + step] for start in range(0, len(files), step))
        yield [(first_to_last(members), members) for members in stretches]


def first_to_last(files: Sequence[File]) -> str:
    return files[0].name if len(files) == 1 else f"{files[0].name} to {files[-1].name}"


def _markers(outline: Outline, groups: Groups) -> list[str]:
    longest_heading = len(_marker(outline, [], range(len(outline.lines) - 1, len(outline.lines))))
    batches: list[list[tuple[str, range]]] = []
    room = 0
    for name, files in groups:
        span = _around([file.span for file in files])
        row = _row(outline, name, files, span)
        if len(row) > room:
            batches.append([])
            room = _LONGEST_MARKER - longest_heading
        batches[-1].append((row, span))
        room -= len(row) + len(_SEPARATOR)
    return [_marker(outline, [row for row, _ in batch], _around([span for _, span in batch])) for batch in batches]


def _marker(outline: Outline, rows: Sequence[str], span: range) -> str:
    heading = "files of this diff" if outline.lists_lines else f"matches by file in {_lines(span)}"
    return f"{OPENING}{heading}: {_SEPARATOR.join(rows)}]"


def _row(outline: Outline, name: str, files: Sequence[File], span: range) -> str:
    amount = outline.amount([sum(counts) for counts in zip(*(file.counts for file in files), strict=True)])
    about = f"{len(files)} files" if len(files) > 1 else files[0].remark
    row = f"{name} ({', '.join(filter(None, (about, amount)))})"
    return f"{row} {_lines(span)}" if outline.lists_lines else row


def _around(spans: Sequence[range]) -> range:
    return range(min(span.start for span in spans), max(span.stop for span in spans))


def _lines(span: range) -> str:
    return f"lines {span.start + 1}-{span.stop}"
