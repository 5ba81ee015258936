"""apt and dpkg."""

from __future__ import annotations

import re

from fonn.adapters.grammar import Grammar
from fonn.adapters.marks import Lines, Marks, Tier
from fonn.adapters.shared.chatter import fold_repeated, fold_steps, shows
from fonn.adapters.shared.layout import block_end

CUES = ("\nGet:", "\nHit:", "\nSetting up ", "\nUnpacking ")

_STEP = Grammar(
    r"(?:Get|Hit):\d+ \S+ .*(?:Release|Packages|\[[\d.,]+ [kMG]?B\])",
    r"(?:Reading package lists|Building dependency tree|Reading state information|Calculating upgrade)"
    r"(?:\.\.\.(?: Done)?)?",
    r"(?:\(Reading database \.\.\.(?: \d+%| )?\r?)+(?:\d++ files and directories currently installed\.\))?",
    r"Selecting previously unselected package \S+",
    r"Preparing to unpack \S+ \.\.\.",
    r"(?:Unpacking|Setting up|Processing triggers for) \S+ \(\d\S*\)(?: over \(\S+\))? \.\.\.",
    r"Preconfiguring packages \.\.\.",
    r"Extracting templates from packages: \d+%",
    r"update-alternatives: using \S+ to provide \S+ \(\S+\) in auto mode",
    r"Creating config file \S+ with new version",
    r"Adding debian:\S+\.pem",
)
_SIGN = Grammar(
    r"(?:Get|Hit):\d+ .*(?:Release| (?:all|amd64|arm64|i386) .*)",
    r"(?:Reading package lists|\(Reading database |Preparing to unpack |Processing triggers for |debconf: ).*",
    r"Setting up \S+:(?:amd64|arm64|i386) .*",
)
_SUMMARY = Grammar(r"\d+ upgraded, \d+ newly installed, .*", r"Fetched [\d.,]+ \w+ in .*")
_WARNING = Grammar(r"debconf: .*", r"invoke-rc\.d: .*")
_ADDITIONAL = "The following additional packages will be installed:"
_RECOMMENDED = "Recommended packages:"
_NEW = "The following NEW packages will be installed:"
_SUGGESTED = "Suggested packages:"
_LISTS = Grammar(_ADDITIONAL, _SUGGESTED, r"  [a-z0-9|][-+.a-z0-9| ]*+(?::[a-z0-9]++[-+.a-z0-9| ]*+)*")
_LONGEST_MESSAGE = 4
_ASKS_FOR_THE_PLAN = ("-s", "--simulate", "--dry-run", "--just-print", "--recon", "--no-act", "--assume-no")


def mark(marks: Marks, lines: Lines, words: frozenset[str]) -> None:
    if not shows(lines, _SIGN):
        return

    def gives_a_requested_version(index: int) -> bool:
        return lines[index].startswith("Setting up ") and re.split("[ :]", lines[index], maxsplit=3)[2] in words

    fold_steps(marks, lines, _STEP, "apt steps", stays=gives_a_requested_version, summary=_SUMMARY)
    fold_repeated(marks, lines, _WARNING, "warnings shown above")
    for index, line in enumerate(lines):
        if line.startswith(("E: ", "Err:", "dpkg: error")):
            marks.rank(Tier.MESSAGE, range(index, min(block_end(lines, index + 1, 1), index + _LONGEST_MESSAGE)))
        elif line.startswith(("W: ", "dpkg: warning")):
            marks.rank(Tier.WARNING, (index,))
    if words.isdisjoint(_ASKS_FOR_THE_PLAN):
        _fold_lists(marks, lines)


def _fold_lists(marks: Marks, lines: Lines) -> None:
    """The additional packages are all named again as NEW or upgraded, and the suggested ones are not installed.

    The recommended ones are listed only when they are left out, which may be why a program is missing later.
    """
    start = None
    lists = range(0)
    for index, line in enumerate(lines):
        if line in (_RECOMMENDED, _NEW) and start is not None:
            lists = range(start, index)
        if line == _NEW:
            marks.noise(lists.start, lists.stop, "additional and suggested packages", _LISTS)
        if lists and line != _RECOMMENDED and not line.startswith("  "):
            lists = range(0)
        if not _LISTS(line):
            start = None
        elif start is None and not line.startswith(" "):
            start = index
