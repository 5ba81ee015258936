"""Choosing the part of an original that `fonn show` prints."""

from __future__ import annotations

import re
import sys
import time
from dataclasses import dataclass

from fonn.engine import cleanup

_SEARCH_SECONDS = 20


@dataclass(frozen=True)
class Search:
    pattern: str
    ignore_case: bool = False
    before: int = 0
    after: int = 0


def parse_range(text: str) -> range:
    """Zero-based lines from `A-B`, `A-`, `-B` or `A`."""
    found = re.fullmatch(r"(\d{0,12})([-:,]?)(\d{0,12})", text.strip())
    if found and (found[1] or found[3]):
        first = int(found[1] or 1)
        last = int(found[3] or (sys.maxsize if found[2] else first))
        if 1 <= first <= last:
            return range(first - 1, last)
    raise ValueError(f"{text!r} is not a range of lines such as 120-180; the first line is 1")


def select(original: str, wanted: range | None, search: Search | None, number: bool) -> str:
    """Raises `ValueError`, with a message for the user, if that is nothing."""
    if wanted is None and search is None and not number:
        return original
    lines = cleanup.split_lines(original)
    span = range(len(lines))[wanted.start : wanted.stop] if wanted else range(len(lines))
    if not span:
        raise ValueError(f"the original has only {len(lines)} lines")
    if search:
        return _matches(lines, cleanup.clean_lines(original), span, search)
    if number:
        return "".join(f"{index + 1}:{lines[index]}\n" for index in span)
    ending = "\n" if span.stop < len(lines) or original.endswith("\n") else ""
    return "\n".join(lines[span.start : span.stop]) + ending


def _matches(lines: list[str], cleaned: list[str], span: range, search: Search) -> str:
    """As `grep -n` prints them."""
    hits = _matching(lines, cleaned, span, search)
    if not hits:
        raise ValueError(f"no line matches {search.pattern!r}")
    rows: list[str] = []
    reach = span.start
    for hit in sorted(hits):
        start, stop = max(hit - search.before, reach), min(hit + search.after + 1, span.stop)
        if rows and start > reach and (search.before or search.after):
            rows.append("--\n")
        rows += (f"{index + 1}{':' if index in hits else '-'}{lines[index]}\n" for index in range(start, stop))
        reach = stop
    return "".join(rows)


def _matching(lines: list[str], cleaned: list[str], span: range, search: Search) -> set[int]:
    """A line matches with or without its colour: the model has only seen it without."""
    import regex

    deadline = time.monotonic() + _SEARCH_SECONDS
    try:
        find = regex.compile(search.pattern, regex.IGNORECASE if search.ignore_case else 0).search
        return {
            index
            for index in span
            if any(
                find(line, timeout=max(deadline - time.monotonic(), 1e-6)) for line in {lines[index], cleaned[index]}
            )
        }
    except regex.error as error:
        raise ValueError(f"{search.pattern!r} is not a regular expression: {error}") from None
    except TimeoutError:
        raise ValueError(f"the pattern {search.pattern!r} ran out of time") from None
