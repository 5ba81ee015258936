"""One failure or diagnostic as data, so that those of any tool can be counted and grouped in one way."""

from __future__ import annotations

from collections.abc import Sequence

FAILURE = "failure"
"""A test that failed. Each test in the runner's own count has one."""
ERROR = "error"
"""A compiler's error, or a runner's that is no test of its own: a file that did not load, a test's second error."""
EXCEPTION = "exception"
"""One that a program logged or died of, outside any report of a test."""
WARNING = "warning"
SUITE = "suite"
"""A suite that is reported only because its tests failed."""
VIA = "via "
"""Before the callers in a problem's particulars, whose other words are the tool's."""
Location = tuple[int, str]
"""The number of a line, and the part of it that gives a place, as printed: `cart.py:7` or `cart.py", line 7`."""


class Problem:
    """Line numbers are those of the lines that the adapter was given. What the tool did not print is left empty."""

    __slots__ = (
        "cause_lines",
        "code",
        "file",
        "kind",
        "listed_at",
        "message",
        "message_lines",
        "name",
        "particulars",
        "raised_at",
        "span",
        "subject",
        "test_place",
    )

    def __init__(
        self,
        kind: str,
        span: Sequence[int],
        message: str = "",
        message_lines: Sequence[int] = (),
        *,
        cause_lines: Sequence[int] = (),
        name: str = "",
        code: str = "",
        file: str = "",
        raised_at: Location | None = None,
        test_place: Location | None = None,
        listed_at: int | None = None,
        particulars: str = "",
        subject: str = "",
    ) -> None:
        self.kind = kind
        """One of the kinds above, or the tool's own word for another severity."""
        self.span = span
        """All of its lines. Tests that a runner reports together share them."""
        self.message = message
        """What tells it from other problems: a few lines, without their indents. Source and frames are left out."""
        self.message_lines = message_lines
        self.cause_lines = cause_lines
        """In a chain of exceptions, those of the `message_lines` that hold the deepest cause's whole message."""
        self.name = name
        """The id that reruns the test."""
        self.code = code
        """The rule that it breaks."""
        self.file = file
        """The test's file, class or package, or the file that a diagnostic is about."""
        self.raised_at = raised_at
        """A diagnostic's place, or the innermost of the project's frames."""
        self.test_place = test_place
        """The line of the test that led there."""
        self.listed_at = listed_at
        """The last line of an earlier diagnostic that says the same. If this one folds, its place is listed there."""
        self.particulars = particulars
        """What tells it from others with its message and place, such as a helper's caller. It parts no group."""
        self.subject = subject
        """What it is about, where that is too long to be told. Like a place, it parts groups."""


def failing_row(line: int, name: str, message: str = "", file: str = "") -> Problem:
    """A test of which the runner gives only this one row."""
    return Problem(FAILURE, range(line, line + 1), message, (line,) if message else (), name=name, file=file)


def file_of(place: str) -> str:
    """The file in `a.c:3:9`, `a.ts(3,9)`, `A.java:[3,9]`, `a.py", line 3` or `A.cs:line 3`."""
    file = place.rstrip("0123456789:,()[] ")
    for ending in ('", line', ":line", " line"):
        file = file.removesuffix(ending)
    return file


def file_name(place: str) -> str:
    return place.replace("\\", "/").rpartition("/")[2]
