"""What matters most under a budget in text that no adapter knows: the lines that speak of trouble."""

from __future__ import annotations

import re
from collections.abc import Callable

from fonn.adapters.marks import Lines
from fonn.adapters.shared.rows import mentions_trouble, shape

_GRAVE = r"(?i)\berror\b|error:|fail|fatal|exception|panic|traceback|critical|abort|segmentation|not ok"
_LOOKED_AT = 1_000


def troubles(lines: Lines, is_eligible: Callable[[int], bool]) -> list[int]:
    """Errors before warnings, and the first of each wording before those that differ from it only in numbers."""
    is_grave = re.compile(_GRAVE).search
    groups: list[list[int]] = [[], [], [], []]
    texts: set[str] = set()
    shapes: set[str] = set()
    for index, line in enumerate(lines):
        text = line[:_LOOKED_AT]
        if text and text not in texts and mentions_trouble(text) and is_eligible(index):
            wording = shape(text)
            groups[2 * (wording in shapes) + (not is_grave(text))].append(index)
            texts.add(text)
            shapes.add(wording)
    return [index for group in groups for index in group]


def around(line: int, line_count: int) -> range:
    return range(max(line - 3, 0), min(line + 5, line_count))
