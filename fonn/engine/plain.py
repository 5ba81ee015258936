"""Telling plain text from binary and structured output."""

from __future__ import annotations

import re

_SAMPLE = 8192
_STRAY = r"[\x00-\x06\x0e-\x1a\x1c-\x1f\udc80-\udcff\ufffd]"
_PATCH = r"diff (?:--git|--cc|-[a-zA-Z]+) |--- [^\n]*\n\+\+\+ |From [0-9a-f]{40} "


def why_not_plain(text: str) -> str:
    """What the text is, if a change could break it; otherwise the empty string."""
    head = text[:_SAMPLE].lstrip("\ufeff \t\r\n")
    if head.startswith("data:image/"):
        return "an image"
    if not head.replace("\n", "").isprintable() and len(re.findall(_STRAY, head)) > max(8, len(head) // 20):
        return "binary"
    end = text[-_SAMPLE:].rstrip()[-1:]
    if head[:1] + end in ("{}", "[]") and _is_json(text):
        return "JSON"
    if end == ">" and head[:15].lower().startswith(("<?xml", "<!doctype", "<html", "<svg")):
        return "markup"
    if head.startswith(("diff ", "--- ", "From ")) and re.match(_PATCH, head):
        return "a patch"
    return "a table of data" if _is_table(head, text[-_SAMPLE:]) else ""


def _is_table(head: str, tail: str) -> bool:
    """Whether the rows at both ends have the same number of cells, as in a CSV file or a query's result."""
    rows = [*head.split("\n", 21)[:-1], *tail.rstrip().rsplit("\n", 5)[1:]]
    for separator in ",|;":
        if len(rows) > 10 and rows[0].count(separator) >= 2 and f"{separator} " not in rows[0] and "%|" not in head:
            return len({re.sub(r'"[^"]*"', "", row).count(separator) for row in rows}) == 1 and "\x1b" not in head
    return False


def _is_json(text: str) -> bool:
    """One document, or one on each line. Only the first is parsed."""
    import json

    text = text.lstrip("\ufeff \t\r\n")
    try:
        _, end = json.JSONDecoder().raw_decode(text)
    except RecursionError:
        return True
    except ValueError:
        return False
    rest = text[end : end + _SAMPLE]
    return not rest.strip() or (rest[0] in "\r\n" and rest.lstrip()[0] in "{[")
