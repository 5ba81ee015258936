"""apt and dpkg."""

from __future__ import annotations

import re

from fonn.adapters.chatter import fold_repeated, fold_steps, grammar
from fonn.adapters.marks import Lines, Marks

_STEP = grammar(
    r"(?:Get|Hit):\d+ \S+ \S.*",
    r"(?:Reading package lists|Building dependency tree|Reading state information|Calculating upgrade)"
    r"(?:\.\.\.(?: Done)?)?",
    r"\(Reading database \.\.\..*",
    r"Selecting previously unselected package \S+",
    r"Preparing to unpack \S+ \.\.\.",
    r"(?:Unpacking|Setting up|Processing triggers for) \S+ \(\S+\)(?: over \(\S+\))? \.\.\.",
    r"Preconfiguring packages \.\.\.",
    r"Extracting templates from packages: \d+%",
    r"update-alternatives: using \S+ to provide \S+ \(\S+\) in auto mode",
    r"Creating config file \S+ with new version",
    r"Adding debian:\S+\.pem",
)
_SUMMARY = grammar(r"\d+ upgraded, \d+ newly installed, .*", r"Fetched [\d.,]+ \w+ in .*")
_WARNING = grammar(r"debconf: .*", r"invoke-rc\.d: .*")
_NAMES = grammar(r"  [a-z0-9|][-+.:|\w ]*")
_ADDITIONAL = "The following additional packages will be installed:"
_NEW = "The following NEW packages will be installed:"
_OPTIONAL = ("Suggested packages:", "Recommended packages:")
_ASKS_FOR_THE_PLAN = {"-s", "--simulate", "--dry-run", "--just-print", "--assume-no"}


def mark(marks: Marks, lines: Lines, words: frozenset[str]) -> None:
    def gives_a_requested_version(index: int) -> bool:
        return lines[index].startswith("Setting up ") and re.split("[ :]", lines[index], maxsplit=3)[2] in words

    fold_steps(marks, lines, _STEP, "apt steps", stays=gives_a_requested_version, summary=_SUMMARY)
    fold_repeated(marks, lines, _WARNING, "warnings shown above")
    if words.isdisjoint(_ASKS_FOR_THE_PLAN):
        _fold_lists(marks, lines)


def _fold_lists(marks: Marks, lines: Lines) -> None:
    """The additional packages are all named again as NEW or upgraded, and the optional ones are not installed."""
    start = None
    for index, line in enumerate(lines):
        if line == _NEW and start is not None:
            marks.noise(start, index, "additional and suggested packages", _is_list_row)
        if not _is_list_row(line):
            start = None
        elif start is None and not line.startswith(" "):
            start = index


def _is_list_row(line: str) -> object:
    return line == _ADDITIONAL or line in _OPTIONAL or (line.startswith("  ") and _NAMES(line))
