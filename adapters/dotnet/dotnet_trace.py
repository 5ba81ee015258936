""".NET stack traces: the runtime's and libraries' frames, and frames that were already shown."""

from __future__ import annotations

import re

from fonn.adapters.dotnet.dotnet_frames import ROWS, dotnet_stacks
from fonn.adapters.marks import Lines, Marks
from fonn.adapters.shared.chains import mark_exceptions

CUES = (" at System.", " at Microsoft.", "s:line ")

_END_OF_CAUSE = re.compile(r"\s*--- End of inner exception stack trace ---").match
_EXCEPTION = re.compile(r"\wException(?: \(\w+\))?(?: ?:|$)").search


def mark(marks: Marks, lines: Lines, words: frozenset[str]) -> None:
    mark_exceptions(marks, lines, dotnet_stacks(lines), ROWS, _EXCEPTION, _END_OF_CAUSE)
