"""Traces as the JVM, .NET and Dart print them: each exception's message, then its frames, the raising one first."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby

from fonn.adapters.grammar import Grammar
from fonn.adapters.marks import Lines, Marks
from fonn.adapters.problem import file_name
from fonn.adapters.shared.frames import Frame, fold_recursion
from fonn.adapters.shared.layout import with_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from fonn.adapters.shared.failures import Failure

LINES_OF_A_MESSAGE = 8
_LINES_OF_A_CAUSE = 3
_FRAMES_OF_A_RECURSION = 8
# After a tab, `Caused by` belongs to an exception that was suppressed. xUnit and NUnit draw their own arrows.
_OPENS_A_CAUSE = r" *+(?:Caused by:|-{3,}+>? [\w.`+]*(?:Exception|Error)\b)"
_FOLLOWS_A_MESSAGE = r"\s*+(?:\.\.\. \d++ |Suppressed: |Stack Trace:$|--- End of )"
_SAMPLE_PACKAGES = frozenset(("example", "sample", "demo", "tutorial", "quickstart", "workshop", "playground"))


class Call:
    """What one frame says."""

    __slots__ = ("is_library", "method", "place", "text")

    def __init__(self, text: str, method: str, place: str, is_library: bool) -> None:
        self.text = text
        self.method = method
        self.place = place
        """Its `file:line` as printed, or nothing if the runtime does not know it."""
        self.is_library = is_library


class Stack:
    """The frames of one exception, by their lines. Rows such as `... 12 more` lie in its span and are no frames."""

    def __init__(self, start: int) -> None:
        self.start = start
        self.stop = start + 1
        self.calls: dict[int, Call] = {}

    def own(self) -> list[int]:
        """The lines of the frames that may be the project's."""
        return [index for index, call in self.calls.items() if not call.is_library]

    def staying(self) -> list[int]:
        return [index for index, call in self.calls.items() if index == self.start or not call.is_library]


def is_in_a_sample(method: str) -> bool:
    """A project that began as a library's example or template keeps a package under that library's name."""
    return not _SAMPLE_PACKAGES.isdisjoint(part.lower().removesuffix("s") for part in method.split(".")[:-2])


def read_stacks(
    lines: Lines, read_call: Callable[[str], Call | None], is_filler: Grammar, sign: str = "at "
) -> list[Stack]:
    """Only a line that has the `sign` is tried as a frame."""
    known: dict[str, Call | None] = {}
    stacks: list[Stack] = []
    for index, line in enumerate(lines):
        if sign in line and line not in known:
            known[line] = read_call(line)
        continues = bool(stacks) and stacks[-1].stop == index
        if call := known.get(line):
            if not continues:
                stacks.append(Stack(index))
            stacks[-1].calls[index] = call
            stacks[-1].stop = index + 1
        elif continues and is_filler(line):
            stacks[-1].stop = index + 1
    return stacks


def fold_stacks(marks: Marks, lines: Lines, stacks: Iterable[Stack], rows: Grammar) -> None:
    """Fold library frames, and whole stacks whose raising frame and project's frames were already shown."""
    shown: dict[tuple[str, ...], list[int]] = {}
    for stack in stacks:
        staying = stack.staying()
        earlier = shown.setdefault(tuple(stack.calls[index].text for index in staying), staying)
        names = _names(stack)
        if earlier is staying:
            for name in names:
                marks.register_name(name, stack.start)
        elif name := next((name for name in names if marks.names_at.get(name) == earlier[:1]), ""):
            marks.context(stack.start, stack.stop, f"same frames as above at {name}", rows, earlier, refers_to=name)
        # These give way to the fold of the whole stack, unless the guard refuses that.
        _fold_library_frames(marks, stack, staying, rows)
        if len(staying) >= _FRAMES_OF_A_RECURSION:
            fold_recursion(marks, lines, [Frame(index, index + 1, False) for index in stack.calls])


def _names(stack: Stack) -> list[str]:
    """Ever longer ways to say which stack this is."""
    calls = [stack.calls[index] for index in stack.own() or [stack.start]]
    first, last = (file_name(call.place).replace(":line ", ":") or call.method for call in (calls[0], calls[-1]))
    return [first] if first == last else [first, f"{first} from {last}"]


def _fold_library_frames(marks: Marks, stack: Stack, staying: Sequence[int], rows: Grammar) -> None:
    for stays, group in groupby(range(stack.start, stack.stop), set(staying).__contains__):
        run = list(group)
        count = len(stack.calls.keys() & run)
        if count and not stays:
            marks.context(run[0], run[-1] + 1, "library frames", rows, (stack.start,), count)


def stacks_of(failures: Iterable[Failure], stacks: Iterable[Stack]) -> Iterator[list[Stack]]:
    """The stacks inside each failure."""
    remaining = iter(stacks)
    stack = next(remaining, None)
    for failure in failures:
        inside = []
        while stack and stack.start < failure.stop:
            if stack.start > failure.start and stack.stop <= failure.stop:
                inside.append(stack)
            stack = next(remaining, None)
        yield inside


def opens_a_cause(line: str) -> bool:
    return re.match(_OPENS_A_CAUSE, line[:500]) is not None


def deepest_cause(lines: Lines, span: range, stacks: Sequence[Stack]) -> list[int]:
    """The lines of its whole message, or none if the exception has no cause."""
    for between in reversed(_between(span, stacks)):
        start = next((index for index in reversed(between) if opens_a_cause(lines[index])), None)
        if start is not None:
            ends = (index for index in range(start + 1, between.stop) if re.match(_FOLLOWS_A_MESSAGE, lines[index]))
            return with_text(lines, start, next(ends, between.stop))
    return []


def _between(span: range, stacks: Sequence[Stack]) -> list[range]:
    """The lines before, between and after the stacks."""
    starts = [span.start, *(stack.stop for stack in stacks)]
    stops = [*(stack.start for stack in stacks), span.stop]
    return list(map(range, starts, stops))


def describe(failure: Failure, lines: Lines, body: range, stacks: Sequence[Stack]) -> None:
    """Fill in the messages and places of a failure whose `body` is an exception with its causes."""
    from fonn.adapters.shared.failures import Role

    headline: list[int] = []
    for between in _between(body, stacks):
        if text := with_text(lines, between.start, between.stop):
            failure.add(Role.MESSAGE, between.start, between.stop)
            headline += text[: _LINES_OF_A_CAUSE if headline else LINES_OF_A_MESSAGE]
    failure.cause_lines = deepest_cause(lines, body, stacks)
    failure.headline = sorted({*headline, *failure.cause_lines})
    placed = [[(index, stack.calls[index]) for index in stack.own() if stack.calls[index].place] for stack in stacks]
    placed = [calls for calls in placed if calls]
    if placed:
        # The project's outermost frame is the test, or its set-up.
        index, call = placed[0][-1]
        failure.place = (index, file_name(call.place))
        raising, innermost = placed[-1][0]
        failure.raised_at = (raising, file_name(innermost.place))
        distinct = {call.place: index for index, call in reversed([placed[0][-1], *(calls[0] for calls in placed)])}
        failure.locations = sorted(distinct.values())
