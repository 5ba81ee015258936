"""What a C or C++ test program printed: the lines that say why it failed, and where."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import takewhile

from fonn.adapters.marks import Lines
from fonn.adapters.problem import Location
from fonn.adapters.shared.trouble import mentions_trouble

_NUMBER = re.compile(r"\d++:(?: |$)").match
_PLACE = re.compile(r"(?<![^\s(])[^\s:(]{1,300}\.(?:[ch](?:pp|xx)?|cc|hh|cu|mm?)(?::\d++|\(\d++\))").search
_SANITIZER = re.compile(r"(?:==\d++==)?(?:ERROR|WARNING): \w++(?<=Sanitizer): ").match
_FRAME = re.compile(r" ++#\d++ ").match
_RUNTIME = ("sanitizer_common", "libsanitizer", "compiler-rt", "/sysdeps/", "/usr/include/", "/include/c++/")
# The first lines of a report of GoogleTest, Catch2 or doctest. Its values follow.
_OPENINGS = (": Failure", ": FAILED:", " is NOT correct!")
_CLOSING = re.compile(r"\[  FAILED  \] | ?\d++ FAILED TESTS?$|\d++ Tests \d++ Failures|FAIL$|==\d++==ABORTING").match
_LONGEST_MESSAGE = 8


def reason(lines: Lines, output: Sequence[int]) -> tuple[list[int], Location | None]:
    """The lines of the message, and its place. Under `-V` each line starts with its test's number."""
    texts = {index: _unnumbered(lines[index]) for index in output}
    troubled = [index for index, text in texts.items() if mentions_trouble(text)]
    told = [index for index in troubled if not _CLOSING(texts[index])] or troubled
    places = told
    if report := [index for index in told if _SANITIZER(texts[index])][:1]:
        told = report
        frames = (index for index in output if index > report[0] and _FRAME(texts[index]))
        places = [index for index in frames if not any(part in texts[index] for part in _RUNTIME)]
    elif opening := [index for index in told if texts[index].endswith(_OPENINGS)][:1]:
        below = (index for index in output if index >= opening[0])
        told = places = list(takewhile(lambda index: texts[index] and not _CLOSING(texts[index]), below))
    found = ((index, place[0]) for index in places if (place := _PLACE(texts[index][:1000])))
    return told[:_LONGEST_MESSAGE], next(found, None)


def excerpt(line: str) -> str:
    """Without the test's number, and without a sanitizer's process id and addresses."""
    text = _unnumbered(line)
    if _SANITIZER(text):
        return text.lstrip("=0123456789").partition(" on ")[0].partition(" (pid=")[0]
    return text


def _unnumbered(line: str) -> str:
    number = _NUMBER(line)
    return (line[number.end() :] if number else line).rstrip()
