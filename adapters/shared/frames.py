"""Stack frames: runs of library frames fold, while the project's and the raising frame stay."""

from __future__ import annotations

from collections.abc import Sequence

from fonn.adapters.grammar import Grammar
from fonn.adapters.marks import Lines, Marks


class Frame:
    """The lines of one frame, the first of which is `start`."""

    __slots__ = ("library", "start", "stop")

    def __init__(self, start: int, stop: int, library: bool) -> None:
        self.start = start
        self.stop = stop
        self.library = library


def fold_library_frames(marks: Marks, frames: Sequence[Frame], raising: Frame, rows: Grammar) -> None:
    """Fold library frames other than the first one printed and the one that raised.

    `frames` are one trace's, in printed order. `rows` matches every line that a frame can hold.
    """
    staying = (frames[0], raising)
    for frame in frames:
        if frame.library and frame not in staying:
            marks.context(frame.start, frame.stop, "library frames", rows, (frames[0].start, raising.start), 1)


def fold_recursion(marks: Marks, lines: Lines, frames: Sequence[Frame]) -> None:
    """Show a cycle of frames once. The first and the last frame stay, whichever of them raised."""
    texts = ["\n".join(lines[frame.start : frame.stop]) for frame in frames]
    latest: dict[str, int] = {}
    resume = 0
    for index, text in enumerate(texts):
        period = index - latest.get(text, index)
        latest[text] = index
        if not period or index < resume:
            continue
        resume = index
        while resume < len(frames) - 1 and texts[resume] == texts[resume - period]:
            resume += 1
        if resume - index >= 2 * period:
            start, stop, same_as = frames[index].start, frames[resume - 1].stop, frames[index - period].start
            marks.repeat(start, stop, same_as, "repeated frames", count=resume - index)
