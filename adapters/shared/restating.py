"""What a line of a native report says that the same line of an earlier report does not."""

from __future__ import annotations

import re
from itertools import takewhile

_MARGIN = r"^(?:\d++:(?: |$))?(?:==(?:[\d:.]++ )?\d++==)?"
# An address near zero is a field of a null pointer, and one that belongs to nothing is the bad value itself.
_NEAR_NULL = r"\b0x0*[0-9a-fA-F]{1,4}\b"
_ADDRESS = rf"(?!{_NEAR_NULL})\b0x[0-9a-fA-F]++(?! is not stack'd)|\+0x[0-9a-f]++"
_SERIAL = r"\b[TM]\d++\b|(?<=[Tt]hread )#?\d++|\b[pt]id=\d++|loss record [\d,]++ of [\d,]++|context \d++ of \d++"
_BOOKKEEPING = re.compile(f"{_ADDRESS}|{_SERIAL}")
_NUMBER = re.compile(r"\b(?:0x[0-9a-fA-F]++|\d[\d,]*+)\b")
_JOINING_WORDS = ("is", "located", "of", "at", "by", "in")
_ONE_BLOCK = r" in 1 (?:blocks|object\(s\))"


def words_of(line: str) -> list[str]:
    """With `*` for the addresses, and the numbers of processes and threads, which differ from run to run."""
    return _BOOKKEEPING.sub("*", re.sub(_MARGIN, "", line)).split()


def outline(line: str) -> str:
    """Without its values, but a null pointer is another bug than a wild one."""
    return _NUMBER.sub("*", re.sub(_NEAR_NULL, "null", " ".join(words_of(line))))


def values_in(line: str, earlier: str) -> str:
    """The stretch from its first number to its last, with the words that name them. Empty if `earlier` has them."""
    if words_of(line) == words_of(earlier):
        return ""
    words = words_of(re.sub(_ONE_BLOCK, "", line) if re.search(_ONE_BLOCK, earlier) else line)
    numbers = [index for index, word in enumerate(words) if _NUMBER.search(word)] or [0, len(words)]
    before, rest = words[: numbers[0]][-1:], words[numbers[-1] + 1 :]
    # In `23 (16 direct, 7 indirect) bytes` the unit follows the bracket.
    after = rest[: 2 if rest[:1] == ["indirect)"] else 1]
    before, after = ([word for word in side if word not in _JOINING_WORDS] for side in (before, after))
    return " ".join((*before, *words[numbers[0] : numbers[-1] + 1], *after))


def difference(words: list[str], earlier: list[str]) -> str:
    """The words between the start and the end that the two share."""
    start = _shared_start(words, earlier)
    shared_end = _shared_start(words[start:][::-1], earlier[start:][::-1])
    return " ".join(words[start : len(words) - shared_end])


def _shared_start(words: list[str], others: list[str]) -> int:
    return sum(takewhile(bool, map(str.__eq__, words, others)))
