"""An exception with its causes, as the JVM and .NET print it in a log: one problem, and one marker for each repeat."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

from fonn.adapters.grammar import Grammar
from fonn.adapters.marks import Lines, Marks, Tier
from fonn.adapters.problem import Problem, file_name
from fonn.adapters.shared.exceptions import Copies, Search, exception_at, names_by_place, whole_exceptions
from fonn.adapters.shared.layout import with_text
from fonn.adapters.shared.rows import is_log_row
from fonn.adapters.shared.stacks import LINES_OF_A_MESSAGE, Stack, deepest_cause, fold_stacks, opens_a_cause

_Test = Callable[[str], object]
_LONGEST_CAUSE = 100


class _Chain:
    def __init__(self, stack: Stack, reach: int) -> None:
        self.stacks = [stack]
        self.stop = stack.stop
        self.reach = reach
        """The first line that no earlier chain has."""


def mark_exceptions(
    marks: Marks, lines: Lines, stacks: Sequence[Stack], rows: Grammar, names_exception: Search, links: _Test
) -> None:
    """`rows` knows a stack's lines, and `links` the line after a stack with which the same exception goes on."""
    exceptions = whole_exceptions(marks, lines)
    causes = Copies(marks, lines, "same frames and causes as above")
    for chain in _chains(lines, stacks, rows, links):
        frames = range(chain.stacks[0].start, chain.stop)
        head = _head(lines, chain, names_exception)
        span = frames if head is None else range(head, chain.stop)
        cause = deepest_cause(lines, span, chain.stacks)
        deepest_first = _deepest_first(chain.stacks, cause)
        if head is not None:
            marks.problems.append(_problem(lines, span, deepest_first, cause, names_exception))
            if not is_log_row(lines[head]):
                message = lines[cause[0] if cause else head].strip().removeprefix("Caused by: ").removeprefix("---> ")
                exceptions.add(span, names_by_place(_places(deepest_first), message))
        if chain.stop > chain.stacks[0].stop:
            causes.add(frames, names_by_place(_places(deepest_first)))
    fold_stacks(marks, lines, stacks, rows)
    _rank(marks, lines, stacks, names_exception)


def _chains(lines: Lines, stacks: Sequence[Stack], rows: Grammar, links: _Test) -> Iterator[_Chain]:
    starting_at = {stack.start: stack for stack in stacks}
    reach = 0
    for stack in stacks:
        if stack.start < reach:
            continue
        chain = _Chain(stack, reach)
        while chain.stop < len(lines) and links(lines[chain.stop]):
            chain.stop = _end_of_message(lines, chain.stop, rows, links)
            if further := starting_at.get(chain.stop):
                chain.stacks.append(further)
                chain.stop = further.stop
            elif chain.stop < len(lines) and rows(lines[chain.stop]):
                # A cause whose frames are all its wrapper's has only `... 12 more`.
                chain.stop += 1
        reach = chain.stop
        yield chain


def _end_of_message(lines: Lines, link: int, rows: Grammar, links: _Test) -> int:
    """With no frames under it, nothing shows that the message has more than one line."""
    for index in range(link + 1, min(link + _LONGEST_CAUSE, len(lines))):
        if rows(lines[index]) or links(lines[index]):
            return index
        if is_log_row(lines[index]):
            break
    return link + 1


def _head(lines: Lines, chain: _Chain, names_exception: Search) -> int | None:
    """The line that names the outermost exception. .NET prints the causes' messages between that and the frames."""
    start = chain.stacks[0].start
    above = range(max(chain.reach, start - _LONGEST_CAUSE), start)
    heads = []
    for index in above:
        if names_exception(lines[index][:500]):
            heads.append(index)
        elif is_log_row(lines[index]):
            heads.clear()
    outer = [index for index in heads if not opens_a_cause(lines[index])]
    if outer:
        return outer[-1]
    return heads[0] if heads else None


def _deepest_first(stacks: Sequence[Stack], cause: Sequence[int]) -> list[Stack]:
    """The JVM prints a cause's frames after its wrapper's, and .NET before them."""
    wrappers = [stack for stack in stacks if cause and stack.start < cause[0]]
    rest = stacks[len(wrappers) :]
    return [*rest[:1], *reversed(wrappers), *rest[1:]]


def _places(stacks: Sequence[Stack]) -> Iterator[str]:
    """The project's first."""
    calls = [call for stack in stacks for call in stack.calls.values()]
    for call in sorted(calls, key=lambda call: call.is_library):
        if call.place:
            yield file_name(call.place)


def _problem(lines: Lines, span: range, stacks: list[Stack], cause: list[int], names_exception: Search) -> Problem:
    frames = {index for stack in stacks for index in range(stack.start, stack.stop)}
    heads = [index for index in span if index not in frames and names_exception(lines[index][:500])]
    if not cause:
        heads = with_text(lines, span.start, min(frames))
    own = ((index, stack.calls[index].place) for stack in stacks for index in stack.own())
    place = next((location for location in own if location[1]), None)
    return exception_at(lines, span, sorted({*heads, *cause}), cause, place, names_exception)


def _rank(marks: Marks, lines: Lines, stacks: Sequence[Stack], names_exception: Search) -> None:
    """Rank each distinct exception with its place. The lines between two stacks may be any program's."""
    seen: set[tuple[str, ...]] = set()
    previous_stop = 0
    for stack in stacks:
        above = range(max(previous_stop, stack.start - LINES_OF_A_MESSAGE), stack.start)
        previous_stop = stack.stop
        heads = [index for index in above if names_exception(lines[index][:500])]
        unit = [*heads, *stack.own()[:1]] or [stack.start]
        text = tuple(lines[index].strip() for index in unit)
        if text not in seen:
            seen.add(text)
            marks.rank(Tier.LESSER_MESSAGE, unit)
            marks.rank(Tier.EXAMPLE, range(min(unit[0], stack.start), stack.stop))
