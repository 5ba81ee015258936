"""Which lines of a function's source, as pytest prints it down to the failing line, a reader can do without."""

from __future__ import annotations

import re
from collections.abc import Sequence

from fonn.adapters.marks import Lines
from fonn.adapters.shared.layout import indent, with_text

_DOCSTRING = r" ++[rRuU]?(\"\"\"|''')"
_DEFINITION = ("def ", "async def ", "class ")
# Such a line goes on from the one above it at the same depth.
_GOES_ON = r" ++(?:(?:else|elif|except|finally)\b|[)\]}])"
_CLOSERS = (")", "]", "}")


def docstring(lines: Lines, source: range) -> range:
    """The function's own docstring. That of a function inside it may be a test's data, such as a command's help."""
    heads = (index for index in source if lines[index].lstrip().startswith(_DEFINITION))
    head = next(heads, source.stop)
    start = next((index + 1 for index in range(head, source.stop) if lines[index].rstrip().endswith(":")), source.stop)
    opening = re.match(_DOCSTRING, lines[start]) if start < source.stop else None
    if not opening:
        return range(0)
    if opening[1] in lines[start][opening.end() :]:
        return range(start, start + 1)
    ends = (index + 1 for index in range(start + 1, source.stop) if opening[1] in lines[index])
    return range(start, next(ends, start))


def far_lines(lines: Lines, source: range, near: int) -> list[int]:
    """All but the `near` lines above the failing one, and the heads of the blocks that those are in."""
    text = docstring(lines, source)
    code = [index for index in with_text(lines, source.start, source.stop) if index not in text]
    shown = {*code[-near:], *_heads(lines, code[:-near], [*code[-near:], source.stop])}
    return [index for index in source if index not in shown]


def _heads(lines: Lines, above: Sequence[int], shown: Sequence[int]) -> set[int]:
    """The `if` of an `else`, the `for` of a loop's body, the start of a statement. The function's own is left out."""
    texts = [" " + lines[index][1:] for index in shown]
    depth = min(map(indent, texts))
    outermost = next(text for text in texts if indent(text) == depth)
    goes_on = bool(re.match(_GOES_ON, outermost))
    in_brackets = outermost.lstrip().startswith(_CLOSERS)
    heads = set()
    for index in reversed(above):
        line = lines[index]
        if indent(line) < depth or (goes_on and indent(line) == depth):
            if indent(line) <= indent(lines[above[0]]):
                break
            heads.add(index)
            depth, goes_on = indent(line), bool(re.match(_GOES_ON, line))
            in_brackets = line.lstrip().startswith(_CLOSERS) and line.rstrip().endswith(":")
        elif in_brackets:
            heads.add(index)
    return heads
