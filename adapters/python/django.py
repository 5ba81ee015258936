"""What Django's test runner says about its databases. Its tests and failures are unittest's."""

from __future__ import annotations

from fonn.adapters.grammar import Grammar
from fonn.adapters.marks import Lines, Marks
from fonn.adapters.python.python_rows import fold_chosen

CUES = (" test database for alias ",)

_DATABASE = Grammar(r"(?:Creating|Cloning|Destroying) test database for alias '[^']+'(?: \('[^']*'\))?\.\.\.")
_MIGRATING = Grammar(
    r"Operations to perform:|  (?:Synchronize unmigrated apps|Apply all migrations):(?: \w+,)*(?: \w+| \(none\))?"
    r"|Synchronizing apps without migrations:|  Creating tables\.\.\.|    Creating table \S+"
    r"|    Running deferred SQL\.\.\.|Running migrations:|  Applying \w+\.\w+\.\.\. OK|  No migrations to apply\."
)
_ROWS = Grammar(_DATABASE, _MIGRATING)


def mark(marks: Marks, lines: Lines, words: frozenset[str]) -> None:
    """The same rows from `manage.py migrate` are what was asked for, so only a test database's fold."""
    rows = set()
    setting_up = False
    for index, line in enumerate(lines):
        if " test database " in line and _DATABASE(line):
            setting_up = not line.startswith("Destroying") and "migrate" not in words
        elif not (setting_up and _MIGRATING(line)):
            continue
        # The last row of a run that hangs or dies says what it was doing.
        is_last = index + 1 == len(lines) or lines[index + 1].startswith("Traceback")
        if not (is_last and setting_up):
            rows.add(index)
    fold_chosen(marks, rows, _ROWS, "test database rows", rows)
