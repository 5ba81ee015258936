"""Java and Kotlin stack traces: library frames, recursion, and repeated frames, causes and Spring contexts."""

from __future__ import annotations

import re

from fonn.adapters.jvm.java_frames import ROWS, java_stacks
from fonn.adapters.jvm.spring import fold_context_descriptions
from fonn.adapters.marks import Lines, Marks
from fonn.adapters.shared.chains import mark_exceptions

CUES = ("\n\tat ", ".java:", ".kt:")

_CAUSE = re.compile(r"\s*(?:Caused by|Suppressed):").match
_EXCEPTION = re.compile(r"(?:Exception|Error|Throwable|Failure)(?::|$)|^\s*(?:Caused by|Suppressed):").search
# In a thread dump, the libraries' frames are what was asked for.
_DUMPERS = frozenset(("jstack", "jcmd", "jhsdb", "jfr"))


def mark(marks: Marks, lines: Lines, words: frozenset[str]) -> None:
    if words.isdisjoint(_DUMPERS):
        mark_exceptions(marks, lines, java_stacks(lines), ROWS, _EXCEPTION, _CAUSE)
        fold_context_descriptions(marks, lines)
