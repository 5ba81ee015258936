"""The notice that an agent, or a script, leaves where it took out the middle of an output."""

import re

_ELLIPSES = ("...", "…")
_NOTICE = re.compile(r"(?i)(?:\.\.\.|…|\[|<|--)[\w ,]{0,40}\b(?:truncated|omitted|snip(?:ped)?)\b").search


def is_cut_notice(line: str) -> bool:
    """The lines after it belong under a heading that may be gone, and not under the last one seen."""
    if "truncated" in line or "TRUNCATED" in line or "omitted" in line or "snip" in line:
        return _NOTICE(line) is not None
    return line in _ELLIPSES
