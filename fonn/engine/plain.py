"""Telling text from images and binary output."""

from __future__ import annotations

import re

_SAMPLE = 8192
_STRAY = r"[\x00-\x06\x0e-\x1a\x1c-\x1f\udc80-\udcff\ufffd]"


def why_not_text(text: str) -> str:
    """What the text is, if it is no text at all; otherwise the empty string."""
    head = text[:_SAMPLE].lstrip("\ufeff \t\r\n")
    if head.startswith("data:image/"):
        return "an image"
    if not head.replace("\n", "").isprintable() and len(re.findall(_STRAY, head)) > max(8, len(head) // 20):
        return "binary"
    return ""
