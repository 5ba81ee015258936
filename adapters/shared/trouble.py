"""The one definition of trouble. A line *mentions* it if it has one of the words, as a passing `test_error_page` does.

Some of those lines *report* it, in a form that tools use for that. No fold hides a report unless it stays elsewhere.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cache

from fonn.adapters.shared.rows import per_line, without_digits

FAILING_SIGNS = "✕✖✗✘⨯×"
ERROR_WORDS = (
    "error", "errno", "err!", "err:", "err ", "err]", "fail", "fatal", "severe", "critical", "panic", "exception",
    "traceback", "assert", "abort", "segfault", "segmentation", "killed", "timed out", "timeout", "denied", "refused",
    "rejected", "not ok", "not found", "no such", "cannot", "can't", "could not", "couldn't", "unable to", "undefined",
    "expected", "mismatch", "invalid", "missing", *FAILING_SIGNS,
)  # fmt: skip
WARNING_WORDS = ("warn", "deprecat")
_WORDS = (*ERROR_WORDS, *WARNING_WORDS)
# Some tools abbreviate: pytest, apt, kotlinc and make.
_ABBREVIATIONS = ("E   ", "E: ", "W: ", "e: file:", "w: file:", ": *** ")

_TIME = r"(?:[A-Z][a-z]{2} )?\[?[ \d][\dT:.,/Z+ -]{3,32}+\]? *+"
# A place or a program: `a.c:3:9: `, `a.ts:3:9 - `, `make: `.
_ORIGIN = r"\S++(?:(?<=:)|(?<=\d) -) ++"
_LEVEL = r"ERROR|FATAL|CRITICAL|SEVERE|PANIC|WARNING|WARN"
_CODE = r"(?: ?\[[\w/-]++\]| [A-Z]++\d++)?"
_CALL = r"\S++(?: Method\)| Source\))?"
_OPENINGS = (
    rf"(?:Uncaught |Unhandled |Caused by: )?[\w.$\\]++(?:(?<=Error)|(?<=Warning)|(?<=Exception)){_CODE}(?:: |$)",
    rf"(?:PHP )?(?:[Ff]atal |Parse )?(?:[Ee]rror|[Ff]atal|[Pp]anic|[Cc]ritical|[Ww]arning|[Ww]arn){_CODE}: ",
    rf"(?:{_LEVEL}|FAILED|FAIL)(?:[:!]|\s++[^\s=])",
    # Maven puts its level before empty lines and frames too.
    rf"\[(?:{_LEVEL}|error|fatal|warning|warn|Error|Warning) *+\]:?\s*+(?!at {_CALL}$|\.\.\. \d)\S",
    r"(?:error|warning)  ++\S|npm (?:ERR!|error|WARN|warn) ++\S",
    r"[EW]: \S|[ew]: file:|E {3,}+\S|level=(?:error|fatal|warn)|(?<=: )\*\*\* ",
    r"--- FAIL: |Segmentation fault|thread '.{0,500}' (?:\(\d+\) )?panicked at |Exception in thread ",
    r"Traceback \(most recent call last\)|[Ee]xpected(?::| .* (?:to|but|got) )|[Aa]ssertion (?:.* )?failed",
    r"test result: FAILED|BUILD FAIL|FAILURES!",
)
_OPENS_THE_LINE = rf"\s*+(?:{_TIME})?(?:{_ORIGIN})??(?={'|'.join(_OPENINGS)})"
# Another process may write before a row has got its newline, straight after any word of it.
_INSIDE_THE_LINE = (
    rf"(?:rror|arning|xception|anic|atal){_CODE}: \S|(?<!\[)(?:{_LEVEL})(?::| [^\s=])|"
    rf"(?<=\S\[)(?:{_LEVEL})\] (?![A-Z]+\b)"
)
_VERDICT = (
    r"(?<![\w.#-])[1-9]\d*+ (?:\w++ failed|fail$|failed|failing|failures?|errors?)\b|"
    r"(?:Failures: |Errors: |Failed: |\bfail |\bfailed=) *+[1-9]|\bFAIL(?:ED)?\b"
)
_FAILING_ROW = (
    rf"\s*+(?:(?:[{FAILING_SIGNS}]|not ok(?> \d++|)(?: -)?|\(fail\)|(?:\[[^\]]*+\] )+FAILED|\[ *+FAIL(?:ED)? *+\]) "
    r"(?P<after>\S.*)|=== FAIL: \S++ (?P<closing>\S.*)|"
    r"(?P<numbered>not ok \d++)$|(?:test |\[xUnit[^\]]*+\] ++)?(?P<before>\S.*?) "
    r"(?:(?:- should panic )?\.\.\. )?"
    r"(?:FAIL|FAILED|ERROR|\[FAIL\]|\(FAILED - \d++\))(?: ++[\[(][^\])]*+[\])]){0,2}$)"
)
_QUOTED = rf'"[^"]*+"|(?<=\w)\[(?!(?:{_LEVEL}) *+\])(?:[^\[\]]|\[[^\[\]]*+\])*\]'
_LIBTESTS_TIME = r"; \d++ filtered out; finished in [\d.]++s$"
_LONGEST_ROW = 2_000
_compiled = cache(re.compile)


def mentions_trouble(text: str) -> bool:
    """It errs on the side of yes."""
    return any(map(text.lower().__contains__, _WORDS)) or any(map(text.__contains__, _ABBREVIATIONS))


@per_line
def report_in(line: str) -> str:
    """What the line reports, from the word that announces it. Nothing, if it reports no trouble."""
    if not mentions_trouble(line):
        return ""
    if opening := _compiled(_OPENS_THE_LINE).match(line):
        start = opening.end()
    elif failing_test_in(line) or _unquoted(_VERDICT, line):
        start = 0
    elif inside := _unquoted(_INSIDE_THE_LINE, line):
        start = line.rfind(" ", 0, inside.start()) + 1
    else:
        return ""
    return without_libtests_time(" ".join(line[start:].split()))


def without_libtests_time(text: str) -> str:
    """cargo-nextest starts libtest for each test, so its totals come again and again with another ending."""
    return re.sub(_LIBTESTS_TIME, "", text) if " filtered out; " in text else text


def _unquoted(pattern: str, line: str) -> re.Match[str] | None:
    """The first match outside a string, and outside the brackets in which a test's id has its parameters."""
    search = _compiled(pattern).search
    found = search(line)
    if found and ("[" in line or '"' in line):
        start = _compiled(_QUOTED).sub(lambda quoted: "_" * len(quoted[0]), line[:_LONGEST_ROW])
        return search(start + line[_LONGEST_ROW:])
    return found


def reports_trouble(line: str) -> bool:
    return bool(report_in(line))


def failing_test_in(line: str) -> str:
    """The test's name, perhaps with its time, if the line is the row of a test that failed."""
    row = _compiled(_FAILING_ROW).match(line.rstrip()) if len(line) <= _LONGEST_ROW else None
    return (row["after"] or row["closing"] or row["numbered"] or row["before"]) if row else ""


def reports_in(lines: Sequence[str]) -> Iterator[tuple[int, str]]:
    """The position and the report of each line that has one. It is much quicker than asking for each."""
    # No word of trouble has a digit, and rows often differ in nothing else.
    if len(lines) == 1 or mentions_trouble("\n".join(set(without_digits(lines)))):
        for position, line in enumerate(lines):
            if report := report_in(line):
                yield position, report
