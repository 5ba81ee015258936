"""Telling a tool's padding from spacing that is part of a name or a message."""

import re

_SPACING = re.compile(r"   |\.{4}|([-=_─━═⎯┄])\1{3}")


def has_own_spacing(text: str) -> bool:
    """Whether shrinking the padding of a line that holds this text would change the text too."""
    return _SPACING.search(text) is not None
