"""Failures that add only a name, a place or arguments to an earlier one. A run of them becomes one marker."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby

from fonn.adapters.marks import Lines, Marks, Twin
from fonn.adapters.problem import WARNING
from fonn.adapters.shared.failure_model import Failure
from fonn.adapters.shared.rebuilding import arguments, follows_from, is_named_in, margin_of, substance, unsaid_arguments

NAMES_PER_MARKER = 100
# So many failures with one headline show their test's own source, before a place stands for it.
_EXAMPLES = 3
_MODELS_TRIED = 4
_LONGEST_VALUES = 300
# Names up to this long cost little more than pointing at their list.
_SHORTEST_RANGE = 60
_COLUMN = re.compile(r":\d++")


class _Run:
    """Adjacent failures that are like `model`."""

    def __init__(self, lines: Lines, model: Failure) -> None:
        self.model = model
        self.original = _as_twin(lines, model)
        self.failures: list[Failure] = []
        self.twins: list[Twin] = []

    def take(self, lines: Lines, failure: Failure) -> bool:
        """Add the failure if its text follows from the last one's, and quote as little of it as will do."""
        before = self.failures[-1] if self.failures else self.model
        known = self.twins[-1] if self.twins else self.original
        twin = _as_twin(lines, failure)
        names = [failure.prefix + failure.title]
        if self.twins and failure.prefix and failure.prefix == before.prefix:
            names.insert(0, failure.title)
        for twin.name in names:
            twin.values = self._other_values(lines, twin, known)
            if len(twin.values) <= _LONGEST_VALUES and follows_from(lines, twin, known):
                self.failures.append(failure)
                self.twins.append(twin)
                return True
        return False

    def _other_values(self, lines: Lines, twin: Twin, known: Twin) -> str:
        """A reader may take an argument that is not quoted for the model's, or for the last twin's."""
        if not twin.arguments:
            return ""
        shared = set(arguments(lines, known)).intersection(arguments(lines, self.original))
        return ", ".join(row for row in unsaid_arguments(lines, twin) if row not in shared)

    def adjoins(self, lines: Lines, failure: Failure) -> bool:
        between = range(self.failures[-1].stop, failure.start)
        return len(self.twins) < NAMES_PER_MARKER and not any(substance(lines[index]) for index in between)


def fold_twins(marks: Marks, lines: Lines, failures: Sequence[Failure]) -> set[Failure]:
    """Fold the failures that are like an earlier one, and return them."""
    models: dict[tuple[str, ...], list[Failure]] = {}
    uses: Counter[tuple[str, ...]] = Counter()
    runs: list[_Run] = []
    errors = {failure: _error(lines, failure) for failure in failures if failure.title}
    sharers = Counter(errors.values())
    for failure, error in errors.items():
        if sharers[error] == 1:
            continue
        headline = tuple(lines[index] for index in failure.headline)
        uses[headline] += 1
        candidates = models.setdefault(_cause(lines, failure), [])
        shows_source = bool(failure.call) and uses[headline] <= _EXAMPLES
        place = failure.place_text()
        at_its_place = [model for model in candidates if model.place_text() == place]
        if not _join(lines, runs, failure, at_its_place if shows_source else [*at_its_place, *candidates]):
            candidates.append(failure)
            del candidates[_MODELS_TRIED:-1]
    for run in runs:
        _name_by_range(lines, run)
        marks.like(run.model.label, run.original, run.twins, _label(run))
    return {failure for run in runs for failure in run.failures}


def _join(lines: Lines, runs: list[_Run], failure: Failure, models: list[Failure]) -> bool:
    if runs and runs[-1].model in models and runs[-1].adjoins(lines, failure) and runs[-1].take(lines, failure):
        return True
    for model in dict.fromkeys(models):
        run = _Run(lines, model)
        if run.take(lines, failure):
            runs.append(run)
            return True
    return False


def _as_twin(lines: Lines, failure: Failure) -> Twin:
    twin = Twin(range(failure.start, failure.stop), _place(lines, failure), frozenset(failure.call))
    twin.arguments = frozenset(failure.arguments)
    twin.header = failure.header
    return twin


def _place(lines: Lines, failure: Failure) -> str:
    """With its column, if the runner prints one."""
    if not failure.place or not failure.place[1]:
        return ""
    line, text = failure.place
    column = _COLUMN.match(lines[line].partition(text)[2])
    return failure.place_text() + (column[0] if column else "")


def _error(lines: Lines, failure: Failure) -> tuple[str, ...]:
    """The part of its cause that is quick to read. A failure that shares it with no other has no twin."""
    place_line = failure.place[0] if failure.place else None
    return tuple([lines[index].strip() for index in failure.headline if index != place_line])


def _cause(lines: Lines, failure: Failure) -> tuple[str, ...]:
    """What must be equal for one failure to stand for another. Messages and output count to the letter."""
    exact = {*failure.headline, *failure.printed_lines()}
    message = failure.message_lines()
    own = {*failure.header, *failure.locations, *failure.arguments, *failure.call}
    place_line, place = failure.place or (None, "")
    span = range(failure.start, failure.stop)
    margin = margin_of(lines, span, failure.header)
    texts = []
    for index in span:
        line = lines[index].removeprefix(margin)
        if index == place_line:
            texts.append(line.replace(place, "") if index in message else "")
        elif index in exact:
            texts.append(line)
        elif line and index not in own and (text := substance(line)):
            texts.append(text if index in message else text.replace(failure.title, ""))
    return tuple(texts)


def _name_by_range(lines: Lines, run: _Run) -> None:
    """Tests that a list names, in this same order, need not all be named again."""

    def stretch_of(member: tuple[Failure, Twin]) -> tuple[str, bool]:
        failure, twin = member
        if not failure.is_listed or twin.values:
            return twin.place, False
        # The marker's first name has its class, which a row may lack.
        return twin.place, twin is run.twins[0] or is_named_in(lines[failure.names[0][0]], twin)

    for (_, is_listed), stretch in groupby(zip(run.failures, run.twins, strict=True), stretch_of):
        members = list(stretch)
        if is_listed and sum(len(twin.name) + 3 for _, twin in members[1:-1]) > _SHORTEST_RANGE:
            for failure, twin in members[1:-1]:
                twin.listed_at = failure.names[0][0]
            last, last_twin = members[-1]
            if last.prefix != members[0][0].prefix:
                last_twin.name = last.prefix + last.title


def _label(run: _Run) -> str:
    verb = "fails like" if len(run.twins) == 1 else "fail like"
    label = f"{len(run.twins)} more {'like' if run.model.kind == WARNING else verb} {run.model.label}"
    for number, (place, twins) in enumerate(groupby(run.twins, lambda twin: twin.place)):
        if number > 0 or place != run.original.place:
            label += f"; at {place}"
        label += ": " + " | ".join(_entries(list(twins)))
    return label


def _entries(twins: Sequence[Twin]) -> Iterator[str]:
    for is_named, group in groupby(twins, lambda twin: twin.listed_at is None):
        if is_named:
            yield from (f"{twin.name} with {twin.values}" if twin.values else twin.name for twin in group)
        else:
            yield f"the next {len(list(group))} listed"
