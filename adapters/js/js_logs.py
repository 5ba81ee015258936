"""Console output that a runner prints in blocks. Each distinct text is shown, and again for each failing owner."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from fonn.adapters.grammar import Grammar
from fonn.adapters.js.js_frames import fold_context, stacks
from fonn.adapters.marks import Lines, Marks
from fonn.adapters.shared.rows import fold_identical

# A few logs are somebody's debugging, where even the order of equal values matters.
_FEW = 10
_FEW_IF_FAILING = 30
_OPENING_LINES = 2
_LONG = 5
_REPEATED = "repeated logs"


class Log:
    """A block from `start` to `stop`, of which `text` tells it from others. The rest says who printed it."""

    __slots__ = ("failing_owner", "site", "start", "stop", "text")

    def __init__(self, start: int, stop: int, text: range, failing_owner: str, site: str = "") -> None:
        self.start = start
        self.stop = stop
        self.text = text
        self.failing_owner = failing_owner
        self.site = site
        """The statement that logged it, if the runner says."""


def mark_logs(marks: Marks, lines: Lines, logs: Sequence[Log], origin_rows: Grammar) -> None:
    """`origin_rows` matches the lines of a block that are outside its text."""
    firsts: dict[str, Log] = {}
    owned: set[tuple[str, str]] = set()
    texts = ["\n".join(lines[log.text.start : log.text.stop]) for log in logs]
    in_order = _owners_kept_in_order(logs, texts)
    for log, text in zip(logs, texts, strict=True):
        marks.claim(log.start, log.stop)
        span = log.text
        first = firsts.setdefault(text, log)
        is_new_to_its_owner = log.failing_owner and (log.failing_owner, text) not in owned
        is_evidence = is_new_to_its_owner or log.failing_owner in in_order
        owned.add((log.failing_owner, text))
        if first is not log and span and len(logs) > _FEW and not is_evidence:
            marks.context(log.start, span.start, _REPEATED, origin_rows, (first.text.start,))
            marks.repeat(span.start, span.stop, first.text.start, _REPEATED, count=1)
            marks.context(span.stop, log.stop, _REPEATED, origin_rows, (first.text.start,))
            continue
        if first is log:
            fold_identical(marks, lines, span.start, span.stop)
        elif len(span) >= _LONG:
            same_as = first.text.start + _OPENING_LINES
            marks.repeat(span.start + _OPENING_LINES, span.stop, same_as, "rest of a repeated log")
        for stack in stacks(lines, span.start, log.stop):
            fold_context(marks, lines, stack)


def _owners_kept_in_order(logs: Sequence[Log], texts: Sequence[str]) -> set[str]:
    """The first failing owners whose logs are few, and vary at one site: a count would hide which value came when."""
    owned = [(log.failing_owner, log.site, text) for log, text in zip(logs, texts, strict=True) if log.failing_owner]
    variety = Counter((owner, site) for owner, site, _ in set(owned))
    varying = {owner for (owner, _), count in variety.items() if count > 1}
    owners = set()
    room = _FEW_IF_FAILING
    for owner, count in Counter(owner for owner, *_ in owned).items():
        if owner in varying and count <= room:
            owners.add(owner)
            room -= count
    return owners
