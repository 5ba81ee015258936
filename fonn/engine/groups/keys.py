"""Three ever wider ways in which two messages are the same: as they stand, but for their values, and in kind."""

from __future__ import annotations

import re

_LOOKED_AT = 2_000
_LINES_OF_A_SHAPE = 4
_WORDS_OF_A_KIND = 3
# These name only the tool that raised them.
_NAMES_OF_ANY_FAULT = ("CypressError",)
_ADDRESS = r"\b0x[0-9a-fA-F]{6,}\b|(?<=\w@)[0-9a-f]{6,8}\b"
_RANDOM_ID = r"\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b|\b(?=[a-f]*\d)(?=\d*[a-f])[0-9a-f]{12,}\b"
_TEMPORARY_PATH = r"(?:/tmp|/var/folders|\\Te?mp)[/\\][^\s'\"`:,)]*"
# A project may lie there too, so only the names that a program made up are left out.
_MADE_UP_NAME = r"(?<=[/\\])(?:\.?tmp[-\w]{6,}|[^/\\\d]*\d[^/\\]*(?=[/\\]))"
_QUOTED = r"""(?<![\w\\])[bfru]?(?:"[^"\\]*+(?:\\.[^"\\]*+)*"|'[^'\\]*+(?:\\.[^'\\]*+)*'|`[^`'\n]*+[`']|‘[^’\n]*+’)"""
_BRACKETED = r"\[[^\[\]{}]*+\]|\{[^\[\]{}]*+\}|<[^<>\s][^<>]*+>"
_DEEPEST_BRACKETS = 4
_LITERAL = r"(?<![A-Za-z_])-?\d[\w.]*|\b(?:[Tt]rue|[Ff]alse|None|null|nil|undefined|NaN)\b"
_PART_OF_A_NAME = r"[\\$_]|::|\w\(\)|\w\.\w|[a-z][A-Z]"
# TAP puts the whole message in quotes.
_QUOTED_MESSAGE = r"""^(?:error|message): (["'])(.*)\1$"""
_LABELLED_VALUE = r"(?i)^((?:expected|received|actual|got|want(?:ed)?|left|right|but was)\b[\w ]{0,12}:).*"


def steady(message: str) -> str:
    """Without what changes from run to run and from test to test: addresses, random ids and temporary paths."""
    message = re.sub(f"{_ADDRESS}|{_RANDOM_ID}", "*", message)
    return re.sub(_TEMPORARY_PATH, lambda path: re.sub(_MADE_UP_NAME, "*", path[0]), message)


def shape(message: str) -> str:
    """Without its values. The rows of a diff are all values."""
    first, *others = message[:_LOOKED_AT].split("\n")
    lines = [first, *(line for line in others if not line.startswith(("+", "-", "?")))]
    return "\n".join(dict.fromkeys(map(_without_values, lines[:_LINES_OF_A_SHAPE])))


def without_names(message_shape: str) -> str:
    """A checker's message is a template, and the names from the code in it are its values."""
    return re.sub(r"\S+", lambda word: "*" if re.search(_PART_OF_A_NAME, word[0]) else word[0], message_shape)


def kind(message_shape: str) -> str:
    """The exception's name, or else the first words."""
    exception = re.search(r"\w*(?:Error|Exception)\b", message_shape[:200])
    if exception and exception[0] not in _NAMES_OF_ANY_FAULT:
        return exception[0]
    return " ".join(re.findall(r"(?<![\w./])[A-Za-z]+(?![\w./])", message_shape)[:_WORDS_OF_A_KIND])


def _without_values(line: str) -> str:
    line = re.sub(_QUOTED_MESSAGE, r"\2", line)
    line = re.sub(_LABELLED_VALUE, r"\1", line)
    line = re.sub(_QUOTED, "*", line)
    for _ in range(_DEEPEST_BRACKETS):
        line, count = re.subn(_BRACKETED, "*", line)
        if not count:
            break
    return re.sub(r"\*(?:[\s,]*\*)+", "*", re.sub(_LITERAL, "*", line))
