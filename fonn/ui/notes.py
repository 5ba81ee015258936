"""A note beside the run that it tells of. The archive holds only the two texts, so its lines are placed again."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import asdict

from fonn.engine import cleanup
from fonn.engine.render import OPENING
from fonn.reports.explanation import Hidden

# A place in a Python traceback, `"x.py", line 38`, is not a span.
_SPAN = re.compile(r'(?:(?<!"),|: cut) lines? (\d+)(?:-(\d+))?(?=\]$|[;:] )')
_CUT = f"{OPENING}cut line"


def markers(original: str, note: str) -> list[dict[str, object]]:
    """As an explanation has them. The run's lines before and after the note's are under markers without text."""
    lines, told = cleanup.clean_lines(original), cleanup.split_lines(note)
    lead, told = told[:1], told[1:]
    placings = (_placed(told, lines, start) for start in _starts(told, lines))
    found = next(filter(None, placings), None)
    if found is None:
        # Nothing ties it to a line, so it stands above them all.
        found = [*(Hidden(1, 0, line) for line in told), Hidden(1, len(lines), "")]
    found = [*(Hidden(1, 0, line) for line in lead), *found]
    return [asdict(marker) for marker in found if marker.marker or not marker.is_empty]


def _starts(told: Sequence[str], lines: Sequence[str]) -> Iterator[int]:
    """Where the note may start: a span says so, and without one its first kept line does."""
    kept: list[str] = []
    for line in told:
        if span := _span_of(line):
            yield span.start - len(kept)
        elif not line.startswith(OPENING):
            kept.append(line)
    if kept:
        first = _letters(kept[0])
        yield from (number for number, line in enumerate(lines, 1) if _letters(line) == first)


def _placed(told: Sequence[str], lines: Sequence[str], start: int) -> list[Hidden] | None:
    """None unless each kept line falls on its own text."""
    if not 1 <= start <= len(lines):
        return None
    found: list[Hidden] = []
    number = start
    for line in told:
        if not line.startswith(OPENING):
            if number > len(lines) or _letters(line) != _letters(lines[number - 1]):
                return None
            number += 1
            continue
        span = _span_of(line)
        stop = span.stop if span and span.start == number else number
        found.append(Hidden(number, stop - 1, line, cut=line.startswith(_CUT)))
        number = stop
    return [Hidden(1, start - 1, ""), *found, Hidden(number, len(lines), "")]


def _span_of(line: str) -> range | None:
    span = _SPAN.search(line) if line.startswith(OPENING) else None
    return range(int(span[1]), int(span[2] or span[1]) + 1) if span else None


def _letters(line: str) -> str:
    """Clean-up shrinks padding and rules, and changes nothing else."""
    return re.sub(r"[\W_]+", "", line)
