"""The step that ended a `docker build`, with what it said last and its line of the Dockerfile."""

from __future__ import annotations

import re
from collections.abc import Iterator

from fonn.adapters.marks import Lines
from fonn.adapters.problem import ERROR, Problem, file_of
from fonn.adapters.shared.layout import with_text
from fonn.adapters.shared.trouble import mentions_trouble

_VERDICT = re.compile(r"(?:ERROR: )?failed to (?:build|solve)|The command '.+' returned a non-zero code: \d++$").match
_PLACE = re.compile(r"\S*(?:Docker|Container)file\S*:\d++$").match
_TIME = re.compile(r"^(?:#\d++ )?\d++\.\d++ ").sub
_OPENINGS = (" > [", " ---> Running in ")
_RULE = "------"
# BuildKit's closing report has ten lines of the step's output and a few of the Dockerfile.
_LONGEST_REPORT = 40
_LINES_TOLD = 3


def failed_steps(lines: Lines) -> Iterator[Problem]:
    reach = 0
    for index, line in enumerate(lines):
        if _VERDICT(line):
            yield _failed_step(lines, range(max(reach, index - _LONGEST_REPORT), index))
            reach = index + 1


def _failed_step(lines: Lines, above: range) -> Problem:
    verdict = above.stop
    start = next((index for index in reversed(above) if lines[index].startswith(_OPENINGS)), verdict)
    stop = next((index for index in range(start, verdict) if lines[index] == _RULE), verdict)
    output = with_text(lines, start + 1, stop)
    troubled = [index for index in output if mentions_trouble(lines[index])]
    told = [*(troubled[:_LINES_TOLD] or output[-1:]), verdict]
    message = "\n".join(_TIME("", lines[index]).strip() for index in told)
    problem = Problem(ERROR, range(start, verdict + 1), message, told)
    if places := [index for index in above if _PLACE(lines[index])]:
        line = places[-1]
        problem.span = range(min(start, line), verdict + 1)
        problem.file, problem.raised_at = file_of(lines[line]), (line, lines[line])
    return problem
