"""The telling parts of a line that is too long to keep. Each part is the line's own text, and they are in order."""

from __future__ import annotations

import re

from fonn.engine.fit.importance import MENTIONS_AN_ERROR, Importance, error_within
from fonn.engine.render import GAP

_STRING = r'"[^"\\]*+(?:\\.[^"\\]*+)*"?'
_RECORD_END = r'(?<=[}\]]),(?= ?["{\[])'
_STRING_LENGTHS = (1_200, 300)
# Past this, only the ends of a line are looked at.
_LONGEST_READ = 4_000_000


def is_json(text: str) -> bool:
    return text.lstrip().startswith(('{"', "[{", '["', '{ "')) and len(text) <= _LONGEST_READ


def ends(text: str, length: int) -> tuple[str, str]:
    """A message that dumps a page tells what was wrong with it only at its end."""
    half = max(min(length, len(text)) // 2, 1)
    return text[:half], text[-half:]


def of_text(text: str, length: int) -> tuple[str, str]:
    """The start and the end. An error that is reported between them follows the start, after a gap."""
    head, tail = ends(text, length)
    error = error_within(text, len(head), len(text) - len(tail))
    if error is None:
        return head, tail
    head, tail = ends(text, length // 2)
    stop = min(error + length // 2 - len(GAP), len(text) - len(tail))
    return head + GAP + text[error:stop], tail


def of_json(text: str, length: int) -> str:
    """First the middles of long strings go, and then the records that matter least."""
    for longest in _STRING_LENGTHS:
        shorter = _with_short_strings(text, longest)
        if len(shorter) <= length:
            return shorter
    records = re.split(_RECORD_END, shorter)
    chosen: set[int] = set()
    room = length
    for index in _by_importance(records):
        if index not in chosen and len(records[index]) + len(GAP) <= room:
            chosen.add(index)
            room -= len(records[index]) + len(GAP)
    if not chosen.issuperset((0, len(records) - 1)):
        return GAP.join(ends(shorter, length - len(GAP)))
    parts = [records[0]]
    for index in sorted(chosen)[1:]:
        parts += ("," if index - 1 in chosen else GAP, records[index])
    return "".join(parts)


def _with_short_strings(text: str, longest: int) -> str:
    def shortened(string: re.Match[str]) -> str:
        return GAP.join(ends(string[0], longest)) if len(string[0]) > longest + len(GAP) else string[0]

    return re.sub(_STRING, shortened, text)


def _by_importance(records: list[str]) -> list[int]:
    """The first and the last hold the totals. Errors come next, wherever they are."""
    importance = Importance(records, range(len(records)), (), lambda start, stop: 0)
    ranked = importance.ranked()
    errors = [index for index in ranked if importance.severities.get(index, 0) >= MENTIONS_AN_ERROR]
    return [0, len(records) - 1, *errors, *ranked]
