"""Dart's frames: numbered, as the VM and Flutter print them, or in the two columns of package:test."""

from __future__ import annotations

import re

from fonn.adapters.grammar import Grammar
from fonn.adapters.marks import Lines
from fonn.adapters.shared.stacks import Call, Stack, read_stacks

_NUMBERED = Grammar(
    r" *+#\d++ ++(?P<method>[^(]++)\((?P<uri>(?:dart:|package:)[^\s:]++|\S.*?\.dart)(?P<at>(?>(?::\d++)*))\)"
)
_COLUMNS = Grammar(
    r" *+(?P<file>(?:dart|package):\S++|\S++(?<=\.dart))(?P<line> \d++(?::\d++)?)?  ++(?P<member>\S[^:]*+)"
)
_FILLER = Grammar(
    r" *+(?:<asynchronous suspension>|===== asynchronous gap =++|\(elided \w++ frames? from [\w:, -]++\))",
    r" *+\.\.\. {5}Normal element mounting \(\d++ frames\)",
)
ROWS = Grammar(_NUMBERED, _COLUMNS, _FILLER)
# The project's own code is a package too, so only those that come with Dart, Flutter and their tests count.
_LIBRARY = re.compile(
    r"dart:|org-dartlang-sdk:|package:(?:flutter(?:_test|_tools|_driver)?|test(?:_api|_core)?|matcher|stack_trace|"
    r"fake_async|async|stream_channel|integration_test|mockito|mocktail|bloc_test|checks)(?:/|$)"
).match


def dart_stacks(lines: Lines) -> list[Stack]:
    return read_stacks(lines, _read_call, _FILLER, sign="  ")


def _read_call(line: str) -> Call | None:
    if frame := _NUMBERED(line):
        uri, numbers, method = frame["uri"], frame["at"], frame["method"].strip()
    elif frame := _COLUMNS(line):
        uri, numbers, method = frame["file"], frame["line"] or "", frame["member"]
    else:
        return None
    place = uri + numbers if numbers else ""
    return Call(f"{method} {uri}{numbers}", method, place, _LIBRARY(uri) is not None)
