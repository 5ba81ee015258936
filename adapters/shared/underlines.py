"""What a linter's underline adds to its message."""

from __future__ import annotations

import re

from fonn.adapters.marks import Lines

_UNDERLINE = re.compile(r"[\^─┬][\^─┬|]*+").search
_WORDS = re.compile(r"[\w$]+").findall


def names_what_is_underlined(lines: Lines, source: int, message: str) -> bool:
    """Whether the message names the one identifier that is underlined in this line, which makes the line needless."""
    underline = _UNDERLINE(lines[source + 1]) if source + 1 < len(lines) else None
    return underline is not None and lines[source][underline.start() : underline.end()] in _WORDS(message)
