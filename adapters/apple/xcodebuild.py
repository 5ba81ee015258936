"""The steps that xcodebuild says have failed, and the warnings that it gives once for each target."""

from __future__ import annotations

import re

from fonn.adapters.grammar import Grammar
from fonn.adapters.marks import Lines, Marks, Tier
from fonn.adapters.problem import ERROR, WARNING, Problem
from fonn.adapters.shared.failures import Failure, mark_failures
from fonn.adapters.shared.layout import block_end, with_text

_FAILED = re.compile(r"Command \S+ (?:failed (?:with|due to) |emitted errors )").match
_HAS_ITS_OWN_ERROR = re.compile(r"(?:^|: )(?:fatal )?error: ").search
_ABOUT_A_TARGET = Grammar(
    r"(?P<message>(?:/[^:]+\.xcodeproj: )?warning: .+) \(in target (?P<target>'[^']++') from project '[^']++'\)"
)
# Those of Node and the JVM, Ruby, Python, Dart and native code.
_IS_A_FRAME = re.compile(r'\s++(?:at \S|from \S+:\d++:in |File ".+", line \d)|\s*+(?:#\d++ +\S|\d++ ++\S++ ++0x)').match
_STEP = re.compile(r"PhaseScriptExecution (?>(?:\\.|[^\s\\])+)|\S++").match
_LAST_WORDS = 5


def mark(marks: Marks, lines: Lines, words: frozenset[str]) -> None:
    _describe_failed_steps(marks, lines)
    _describe_warnings(marks, lines)


def _describe_failed_steps(marks: Marks, lines: Lines) -> None:
    heading = None
    for index, line in enumerate(lines):
        if index and line.startswith("    cd ") and lines[index - 1][:1].isupper():
            heading = index - 1
        elif _FAILED(line):
            if heading is None:
                marks.rank(Tier.MESSAGE, (index,))
            else:
                _describe_step(marks, lines, heading, index)
            heading = None


def _describe_step(marks: Marks, lines: Lines, heading: int, verdict: int) -> None:
    """A script need not print `error:`. Its last words are then its message."""
    commands = range(heading + 1, min(verdict, block_end(lines, heading + 1, 4)))
    script = next((index for index in commands if lines[index].startswith("    /bin/sh -c ")), commands[-1])
    printed = with_text(lines, script + 1, verdict)
    if any(_HAS_ITS_OWN_ERROR(lines[index]) for index in printed):
        marks.rank(Tier.MESSAGE, (verdict,))
        return
    said = [index for index in printed if not _IS_A_FRAME(lines[index])]
    # An exception's message stands above its frames, and its fields may follow them.
    raised = [index for index in said if _IS_A_FRAME(lines[index + 1])]
    told = sorted({*raised[-1:], *said[-_LAST_WORDS:], verdict})
    marks.rank(Tier.MESSAGE, (heading, *told))
    message = "\n".join(lines[index].strip() for index in told)
    name = step[0] if (step := _STEP(lines[heading])) else ""
    marks.problems.append(Problem(ERROR, range(heading, verdict + 1), message, told, name=name))


def _describe_warnings(marks: Marks, lines: Lines) -> None:
    by_message: dict[str, list[Failure]] = {}
    for index, line in enumerate(lines):
        if "warning: " in line and (found := _ABOUT_A_TARGET(line)):
            target = found["target"]
            warning = Failure(f"the warning in {target}", index, index + 1, title=target, prefix="target ")
            warning.kind = WARNING
            warning.explanation, warning.excerpts = (index,), {index: found["message"]}
            by_message.setdefault(found["message"], []).append(warning)
    for warnings in by_message.values():
        mark_failures(marks, lines, warnings)
