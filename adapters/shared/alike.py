"""Failures that add only a name, a place or arguments to an earlier one. A run of them becomes one marker."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from fonn.adapters.marks import Lines, Marks, Twin
from fonn.adapters.problem import WARNING, file_name, file_of
from fonn.adapters.shared.failure_model import Failure
from fonn.adapters.shared.rebuilding import (
    arguments,
    follows_from,
    is_named_in,
    margin_of,
    only_counts,
    substance,
    unsaid_arguments,
    without_folder,
)
from fonn.adapters.shared.worth import LONGEST_LABEL

# So many failures with one headline show their test's own source, before a place stands for it.
_EXAMPLES = 3
_MODELS_TRIED = 4
# Names up to this long cost little more than pointing at their list.
_SHORTEST_RANGE = 60
_COLUMN = re.compile(r":\d++")


class _Stretch:
    """Twins in a row at one place. If a list names them in this same order, the marker names only the ends."""

    def __init__(self, place: str, is_listed: bool) -> None:
        self.place = place
        self.is_listed = is_listed
        self.members: list[tuple[Failure, Twin]] = []

    def is_a_range(self) -> bool:
        middle = self.members[1 : min(len(self.members) - 1, _SHORTEST_RANGE)]
        return self.is_listed and sum(len(twin.name) + len(" | ") for _, twin in middle) > _SHORTEST_RANGE

    def text(self) -> str:
        if self.is_a_range():
            return f"{self.members[0][1].name} | the next {len(self.members) - 2} listed | {self._last_name()}"
        return " | ".join(f"{twin.name} with {twin.values}" if twin.values else twin.name for _, twin in self.members)

    def settle(self) -> None:
        """Tell the guard where each twin is named."""
        if self.is_a_range():
            for failure, twin in self.members[1:-1]:
                twin.listed_at = failure.names[0][0]
            self.members[-1][1].name = self._last_name()

    def _last_name(self) -> str:
        last, twin = self.members[-1]
        return twin.name if last.prefix == self.members[0][0].prefix else last.prefix + last.title


class _Run:
    """Adjacent failures of one file that are like `model`, as many as one marker has room for."""

    def __init__(self, lines: Lines, model: Failure, named_last: Failure | None) -> None:
        self.model = model
        self.named_last = named_last
        """The last failure in an earlier marker, whose folder and namespace need not be told again."""
        self.original = _as_twin(lines, model)
        self.failures: list[Failure] = []
        self.twins: list[Twin] = []
        self.stretches: list[_Stretch] = []

    def take(self, lines: Lines, failure: Failure) -> bool:
        """Add the failure if its text follows from the last one's, and quote as little of it as will do."""
        before = self.failures[-1] if self.failures else self.model
        known = self.twins[-1] if self.twins else self.original
        twin = _as_twin(lines, failure)
        names = [failure.prefix + failure.title]
        if self.twins and failure.prefix and failure.prefix == before.prefix:
            names.insert(0, failure.title)
        elif not self.twins and self.named_last and failure.prefix == self.named_last.prefix:
            names.insert(0, failure.prefix.rpartition("\\")[2] + failure.title)
        for twin.name in names:
            twin.values = self._other_values(lines, twin, known)
            if len(twin.values) <= LONGEST_LABEL and follows_from(lines, twin, known):
                self._add(lines, failure, twin)
                if len(self.label()) <= LONGEST_LABEL:
                    return True
                self._drop_last()
        return False

    def label(self) -> str:
        verb = "like" if self.model.kind == WARNING else "fails like" if len(self.twins) == 1 else "fail like"
        label = f"{len(self.twins)} more {verb} {self.model.label}{self._whereabouts()}: {self.stretches[0].text()}"
        for before, stretch in pairwise(self.stretches):
            joint = " |" if stretch.place == before.place else f"; at {stretch.place}:"
            label += f"{joint} {stretch.text()}"
        return label

    def _whereabouts(self) -> str:
        """The first twin's file or class, unless its name tells that, and its place, unless that is the model's."""
        first, twin = self.failures[0], self.twins[0]
        place = twin.place
        if self.named_last and self.named_last.place_text() == first.place_text():
            place = without_folder(place, self.original.place)
        stem = file_name(file_of(place)).partition(".")[0]
        is_needed = twin.place != self.original.place or not (first.scope or stem in twin.name)
        at = f"; at {place}" if is_needed else ""
        if first.scope in f"{at} {twin.name}":
            return at
        return f"; at {twin.place}" if at and first.scope in twin.place else f"; in {first.scope}{at}"

    def _add(self, lines: Lines, failure: Failure, twin: Twin) -> None:
        is_listed = failure.is_listed and not twin.values
        if is_listed and self.twins:
            # The marker's first name has its class, which a row may lack.
            is_listed = is_named_in(lines[failure.names[0][0]], twin)
        if not self.stretches or (self.stretches[-1].place, self.stretches[-1].is_listed) != (twin.place, is_listed):
            self.stretches.append(_Stretch(twin.place, is_listed))
        self.stretches[-1].members.append((failure, twin))
        self.failures.append(failure)
        self.twins.append(twin)

    def _drop_last(self) -> None:
        del self.failures[-1], self.twins[-1], self.stretches[-1].members[-1]
        if not self.stretches[-1].members:
            self.stretches.pop()

    def _other_values(self, lines: Lines, twin: Twin, known: Twin) -> str:
        """A reader may take an argument that is not quoted for the model's, or for the last twin's."""
        if not twin.arguments:
            return ""
        shared = set(arguments(lines, known)).intersection(arguments(lines, self.original))
        return ", ".join(row for row in unsaid_arguments(lines, twin) if row not in shared)

    def adjoins(self, lines: Lines, failure: Failure) -> bool:
        between = range(self.failures[-1].stop, failure.start)
        last = self.failures[-1]
        # A file that did not load has its own name for a title.
        is_in_its_file = failure.scope == last.scope or (failure.scope, last.scope) == (failure.title, last.title)
        return is_in_its_file and all(only_counts(lines[index], failure.progress) for index in between)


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
        headline = tuple(failure.text_at(lines, index) for index in failure.headline)
        uses[headline] += 1
        candidates = models.setdefault(_cause(lines, failure), [])
        shows_source = bool(failure.call) and uses[headline] <= _EXAMPLES
        place = failure.place_text()
        at_its_place = [model for model in candidates if model.place_text() == place]
        if not _join(lines, runs, failure, at_its_place if shows_source else [*at_its_place, *candidates]):
            candidates.append(failure)
            del candidates[_MODELS_TRIED:-1]
    for run in runs:
        marks.like(run.model.label, run.original, run.twins, run.label())
        for stretch in run.stretches:
            stretch.settle()
    return {failure for run in runs for failure in run.failures}


def _join(lines: Lines, runs: list[_Run], failure: Failure, models: list[Failure]) -> bool:
    if runs and runs[-1].model in models and runs[-1].adjoins(lines, failure) and runs[-1].take(lines, failure):
        return True
    for model in dict.fromkeys(models):
        run = _Run(lines, model, runs[-1].failures[-1] if runs else None)
        if run.take(lines, failure):
            runs.append(run)
            return True
    return False


def _as_twin(lines: Lines, failure: Failure) -> Twin:
    twin = Twin(range(failure.start, failure.stop), _place(lines, failure), frozenset(failure.call))
    twin.arguments = frozenset(failure.arguments)
    twin.header = failure.header
    twin.progress = failure.progress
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
    texts = (failure.text_at(lines, index) for index in failure.headline if index != place_line)
    return tuple([text.strip() for text in texts])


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
        line = failure.text_at(lines, index).removeprefix(margin)
        if index == place_line:
            texts.append(line.replace(place, "") if index in message else "")
        elif index in exact:
            texts.append(line)
        elif line and index not in own and (text := substance(line)):
            texts.append(text if index in message else text.replace(failure.title, ""))
    return tuple(texts)
