"""An error inside a failure that its message does not give: what an exception wraps, or what the test logged."""

from __future__ import annotations

import re

from fonn.adapters.marks import Lines
from fonn.adapters.problem import Problem
from fonn.engine.groups.blocks import FILE

_MARGIN = r"\s*(?:E\s+|#\s*|│\s*)?"
_NAME = r"[\w.\\:$]{0,150}(?:Error|Exception)(?: \[\w+\])?"
_AN_EXCEPTION = rf"{_MARGIN}(?:(?:\[cause\]|[Cc]aused by):? )?({_NAME}:(?: .*)?)$"
_A_LOGGED_ERROR = r".{0,60}?\b(?:ERROR|FATAL|CRITICAL)\]?:? +(.*\w.*)"
_PLACE = rf"{FILE}(?::|\", line )\d+"
# Python prints an exception's frames above it, and most others below.
_A_FRAME_ABOVE = r'\s*File "|\S+:\d+: in '
_LIBRARIES = (
    "node_modules",
    "site-packages",
    "/vendor/",
    "/lib/python",
    "node:",
    "/gems/",
    "libsanitizer",
    "compiler-rt",
)
_LINES_ABOVE, _LINES_BELOW = 40, 8
_LINES_OF_A_HEADING = 2
_LONGEST_LINE = 2_000


class InnerError:
    def __init__(self, line: int, text: str, lines: Lines, problem: Problem) -> None:
        self.line = line
        self.text = text
        self._lines = lines
        self._span = problem.span

    def place(self) -> str:
        """The nearest of the project's frames, as printed."""
        above = [line for line in range(self.line - 1, self.line - _LINES_ABOVE, -1) if line in self._span]
        is_below_its_frames = any(re.match(_A_FRAME_ABOVE, self._lines[line]) for line in above[:3])
        below = [line for line in range(self.line + 1, self.line + _LINES_BELOW) if line in self._span]
        for line in above if is_below_its_frames else below:
            text = self._lines[line][:_LONGEST_LINE]
            if re.match(_AN_EXCEPTION, text):
                break
            found = re.search(_PLACE, text)
            if found and not any(library in text for library in _LIBRARIES):
                return found[0]
        return ""


def inner_error(problem: Problem, lines: Lines) -> InnerError | None:
    """Tests that fail for different reasons often fail with one message, such as `request failed` or `500 == 200`."""
    if problem.cause_lines or not problem.message_lines:
        return None
    exceptions, logged = [], []
    for line in problem.span[_LINES_OF_A_HEADING:]:
        text = lines[line]
        if "Error" in text or "Exception" in text:
            found = re.match(_AN_EXCEPTION, text[:_LONGEST_LINE].rstrip())
            if found and line not in problem.message_lines:
                exceptions.append((line, _with_its_next_line(found[1], line, lines, problem)))
        if ("ERROR" in text or "FATAL" in text or "CRITICAL" in text) and line not in problem.message_lines:
            found = re.match(_A_LOGGED_ERROR, text[:_LONGEST_LINE])
            logged += [(line, found[1])] if found else []
    for candidates in (exceptions, logged):
        news = [(line, text) for line, text in candidates if text not in problem.message]
        if news:
            # The deepest cause is the one farthest from the message, on either side.
            line, text = news[0] if news[0][0] < problem.message_lines[0] else news[-1]
            return InnerError(line, text, lines, problem)
    return None


def _with_its_next_line(text: str, line: int, lines: Lines, problem: Problem) -> str:
    if text.endswith(":") and line + 1 in problem.span:
        return f"{text} {re.sub(f'^{_MARGIN}', '', lines[line + 1]).strip()}".strip()
    return text
