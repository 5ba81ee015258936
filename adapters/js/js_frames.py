"""JavaScript stack frames and code frames, as Node and its test runners print them."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from fonn.adapters.grammar import Grammar
from fonn.adapters.marks import Lines, Marks
from fonn.adapters.shared.frames import Frame, fold_library_frames, fold_recursion
from fonn.adapters.shared.rows import is_blank, per_line

# A frame ends in ` {` when the error's own properties follow.
_POSITION = re.compile(r"(:\d+):\d+\)?(?: \{)?$").search
CALL = r"(?:.*[^\d (]\d*+:\d++:\d++\)?|.*\((?:<anonymous>|native|index \d++)\)|<anonymous>)(?: \{)?"
"""What follows a frame's opening: it ends in a position, or as a built-in function."""
FRAME = Grammar(rf"[ #]*+(?<=  )at {CALL}")
"""V8's own form, also inside a TAP comment."""
_CODE_ROW = per_line(re.compile(r" *+(?:> *+)?\d* *+\|").match)
_CARET_ROW = per_line(re.compile(r" ++\|\s*+\^+$").match)
# Node's own modules, then Deno's and its registries', then Bun's.
_RUNTIMES = ("node:", "ext:", "https://jsr.io/", "https://deno.land/", "native:", "internal:", "bun:")
_INSTALLED = re.compile(r"(?<![\w.-])node_modules[/\\]").search
# Tools put the project's own compiled files there, and a package may be tested where it is installed.
_OWN_THOUGH_INSTALLED = re.compile(r"node_modules[/\\]\.(?:cache|tmp|vite-temp)[/\\]|\.(?:test|spec)\.\w++:").search
_ENDING = 40


@per_line
def place_of(frame: str) -> str:
    """The `file:line` that a frame names, or nothing."""
    position = _POSITION(frame, max(len(frame) - _ENDING, 0))
    if not position:
        return ""
    file = frame[frame.rfind(" ", 0, position.start()) + 1 : position.start()].removeprefix("(")
    if file.isdigit():
        return ""
    return file + position[1]


@per_line
def is_frame(line: str) -> bool:
    return "  at " in line and FRAME(line) is not None


@per_line
def is_library(frame: str) -> bool:
    place = place_of(frame)
    if not place or place.startswith(_RUNTIMES):
        return True
    if "/__cypress/runner/" in place:
        return True
    # Before the place comes a function's name, which a bundler may make of another file's path.
    file = frame[frame.find("(") + 1 :] if frame.endswith((")", ") {")) else frame
    return "node_modules" in file and _INSTALLED(file) is not None and _OWN_THOUGH_INSTALLED(file) is None


class Stack:
    """An error as printed: its message, then frames with perhaps a code frame among them."""

    def __init__(self, start: int) -> None:
        self.message = range(start, start)
        self.frames: list[int] = []
        self.code: list[range] = []


def stacks(lines: Lines, start: int, stop: int, frame_rows: Grammar = FRAME) -> Iterator[Stack]:
    """Split a span into errors. Text after frames, such as a cause, starts the next one."""
    stack = Stack(start)
    is_a_frame = is_frame if frame_rows is FRAME else frame_rows
    index = start
    while index < stop:
        line, end = lines[index], index + 1
        if is_blank(line):
            pass
        elif is_a_frame(line):
            stack.frames.append(index)
        else:
            end, is_code = _code_frame(lines, index, stop)
            if is_code:
                stack.code.append(range(index, end))
            else:
                if stack.frames or stack.code:
                    yield stack
                    stack = Stack(index)
                stack.message = range(stack.message.start if stack.message else index, end)
        index = end
    yield stack


def _code_frame(lines: Lines, start: int, stop: int) -> tuple[int, bool]:
    """Where the numbered rows from `start` end, and whether a caret makes them a code frame and not a table."""
    end = start
    while end < stop and _CODE_ROW(lines[end]):
        end += 1
    if end == start:
        return start + 1, False
    return end, any(map(_CARET_ROW, lines[start:end]))


def raising_frame(lines: Lines, frames: Sequence[int]) -> int:
    """The innermost frame that names a file: a built-in function such as `JSON.parse` may come before it."""
    for index in frames:
        if place_of(lines[index]):
            return index
    return frames[0]


def fold_context(marks: Marks, lines: Lines, stack: Stack, frame_rows: Grammar = FRAME) -> None:
    """Fold a stack's library frames and its recursion. The source that raised stays, as it may hold the bug."""
    texts = [lines[index] for index in stack.frames]
    if any(map(is_library, texts[1:])) or len(set(texts)) < len(texts):
        frames = {index: Frame(index, index + 1, is_library(lines[index])) for index in stack.frames}
        fold_library_frames(marks, list(frames.values()), frames[raising_frame(lines, stack.frames)], frame_rows)
        # A code frame may come between the frames, but not inside a cycle.
        last_code = stack.code[-1].stop if stack.code else 0
        fold_recursion(marks, lines, [frame for frame in frames.values() if frame.start >= last_code])
