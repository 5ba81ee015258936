"""The guard's own idea of a line that reports trouble. A passing `test_error_page` only mentions it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

_TIME = r"(?:[A-Z][a-z]{2} )?\[?[ \d][\dT:.,/Z+ -]{3,32}+\]? *+"
# A place or a program: `a.c:3:9: `, `a.ts:3:9 - `, `make: `.
_ORIGIN = r"\S++(?:(?<=:)|(?<=\d) -) ++"
_LEVEL = r"ERROR|FATAL|CRITICAL|SEVERE|PANIC|WARNING|WARN"
_REPORT = "|".join(
    (
        r"(?:Uncaught |Unhandled |Caused by: )?[\w.$\\]++(?:(?<=Error)|(?<=Warning)|(?<=Exception))(?: \[\w++\])?: ",
        r"(?:PHP )?(?i:(?:fatal |parse )?error|fatal|panic|critical|warning|warn)(?:\[[\w/-]++\]| [A-Z]++\d++)?: ",
        rf"(?:{_LEVEL}|FAILED|FAIL)(?:[:!]|\s++[^\s=])",
        # Maven puts its level before empty lines and frames too.
        rf"\[(?i:{_LEVEL}) *+\]:?\s*+(?!at \S++$|\.\.\. \d)\S",
        r"(?:error|warning)  ++\S|npm (?:ERR!|error|WARN|warn) ++\S",
        r"[EW]: \S|[ew]: file:|E {3,}+\S|level=(?:error|fatal|warn)",
        r"--- FAIL: |Segmentation fault|thread '.{0,500}' (?:\(\d+\) )?panicked at |Exception in thread ",
        r"(?:=++ |Tests?:? ++)?[1-9]\d*+ (?:failed|failing)(?:$|,| in | \|)|test result: FAILED|BUILD FAIL|FAILURES!",
    )
)
TROUBLE = re.compile(rf"\s*+(?:{_TIME})?(?:{_ORIGIN})??(?=({_REPORT}))")
"""Matches the start of such a line, up to where the report begins. The group is its first words."""
# Another process may write before a row has got its newline.
_JOINED = re.compile(
    rf"[)\]](?:{_TIME})?(?:\S{{1,200}}+(?<=:) )??"
    rf"(?=\w{{0,80}}(?:Error|Warning): |(?:error|warning|panic|fatal): |\[?(?:{_LEVEL})[\]: ])"
).search
_JOINED_SIGNS = ("rror: ", "arning: ", "panic: ", "fatal: ", *_LEVEL.split("|"))
_MENTION = re.compile(
    r"err(?:or|no|!|\b)|fail|warn|fatal|exception|panic|traceback|critical|denied|refused|abort|segfault|"
    r"segmentation|timed? ?out|cannot|can't|could not|couldn't|unable to|not found|no such|deprecat|assert|not ok|"
    r"[✕✖✗✘⨯]"
)


def mentions_trouble(line: str) -> bool:
    """Whether a line speaks of an error, a failure or a warning. It errs on the side of yes."""
    return _MENTION.search(line.lower()) is not None


def report_in(line: str) -> str:
    """What the line reports, from the word that announces it. Nothing, if it reports no trouble."""
    found = TROUBLE.match(line) or _JOINED(line)
    return " ".join(line[found.end() :].split()) if found else ""


def reports_trouble(line: str) -> bool:
    """No fold hides such a line unless its text stays elsewhere, so end a fold before one that might be news."""
    return bool(TROUBLE.match(line) or _JOINED(line))


def troubled(lines: Sequence[str]) -> Iterator[str]:
    """Those of the lines that report trouble. It is much quicker than asking for each."""
    text = "\n".join(lines)
    may_be_joined = any(sign in text for sign in _JOINED_SIGNS)
    return filter(reports_trouble if may_be_joined else TROUBLE.match, lines)
