"""What Django's test runner says about its databases. Its tests and failures are unittest's."""

from __future__ import annotations

import re

from fonn.adapters.marks import Lines, Marks
from fonn.adapters.rows import fold_rows

_DATABASE = re.compile(r"(?:Creating|Cloning|Destroying) test database for alias '[^']+'(?: \('[^']*'\))?\.\.\.")
_MIGRATING = re.compile(
    r"Operations to perform:|  (?:Synchronize unmigrated apps|Apply all migrations): [\w, ()]*"
    r"|Synchronizing apps without migrations:|  Creating tables\.\.\.|    Creating table \S+"
    r"|    Running deferred SQL\.\.\.|Running migrations:|  Applying \w+\.\w+\.\.\. OK|  No migrations to apply\."
)


def mark(marks: Marks, lines: Lines, words: frozenset[str]) -> None:
    """The same rows from `manage.py migrate` are what was asked for, so only a test database's fold."""
    databases = [index for index, line in enumerate(lines) if " test database " in line and _DATABASE.fullmatch(line)]
    reach = 0
    for start in databases:
        if start >= reach:
            reach = start + 1
            while reach < len(lines) and _is_setup(lines[reach], lines[start]):
                reach += 1
            # The last row of a run that hangs or dies says what it was doing.
            fold_rows(marks, lines, start, reach, _is_row, "test database rows", keep_last=_stalled(lines, reach))


def _is_row(line: str) -> bool:
    return bool(_DATABASE.fullmatch(line) or _MIGRATING.fullmatch(line))


def _is_setup(line: str, first: str) -> bool:
    return bool(_DATABASE.fullmatch(line)) if first.startswith("Destroying") else _is_row(line)


def _stalled(lines: Lines, stop: int) -> bool:
    ends = stop == len(lines) or lines[stop].startswith("Traceback")
    return ends and not lines[stop - 1].startswith("Destroying")
