"""Recorded text, made safe for a terminal."""

from __future__ import annotations


def printable(text: str) -> str:
    """Spell out control characters, so that recorded text cannot move the cursor or retitle the window."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() or c == "\t" else c.encode("unicode_escape").decode() for c in text)


def one_line(text: str, width: int) -> str:
    line = printable(" ".join(text[: width * 8].split()))
    return line if len(line) <= width else line[: width - 1] + "…"
