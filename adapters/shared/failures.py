"""What all test runners share: a cause is shown once, and later failures say which one they repeat.

A runner's adapter describes each failure as a `Failure`; `mark_failures` folds, claims and ranks them.
"""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from operator import attrgetter

from fonn.adapters.marks import Lines, Marks, Tier
from fonn.adapters.problem import WARNING, Problem, file_of
from fonn.adapters.shared.alike import fold_twins
from fonn.adapters.shared.failure_model import Failure, Part, Role, wording
from fonn.adapters.shared.layout import all_blank, end_of_text
from fonn.adapters.shared.rebuilding import without_addresses
from fonn.adapters.shared.rows import fold_identical, is_blank, shape

__all__ = ["Failure", "Part", "Role", "mark_failures"]

_Key = tuple[Role, str]
_LONG_NAME = 80
_MOST_LATE_LINES = 2
_ROLES = tuple(Role)


class _Told:
    """A failure that has been handled, and where its parts are."""

    def __init__(self, failure: Failure, keyed: Iterable[tuple[_Key, Part]]) -> None:
        self.failure = failure
        self.parts = dict(keyed)


def mark_failures(marks: Marks, lines: Lines, failures: Sequence[Failure]) -> None:
    """Fold what earlier failures showed, keep other adapters out, and rank each failure for a budget.

    It settles the labels first, so make any other marker that uses one afterwards.
    """
    _settle_labels(marks, failures)
    twins = fold_twins(marks, lines, failures)
    late_differences = _late_differences(lines, failures)
    first_with_part: dict[_Key, _Told] = {}
    first_with_message: dict[tuple[str, ...], Failure] = {}
    first_with_headline: dict[tuple[str, ...], Failure] = {}
    for failure in failures:
        keyed = [(_key(lines, part, failure), part) for part in _foldable_parts(lines, failure)]
        message = tuple([text for (role, text), _ in keyed if role is Role.MESSAGE])
        is_new = not message or first_with_message.setdefault(message, failure) is failure
        if failure not in twins:
            # A failure with a message of its own keeps everything but source that was already shown.
            known = [(key, part) for key, part in keyed if key in first_with_part]
            repeated = [(key, part) for key, part in known if not is_new or part.role is Role.SOURCE]
            for run in _adjacent(lines, repeated):
                _fold_run(marks, run, first_with_part)
            told = _Told(failure, keyed)
            for key, part in keyed:
                if first_with_part.setdefault(key, told) is told and part.role is Role.OUTPUT:
                    fold_identical(marks, lines, part.start, part.stop)
        marks.claim(failure.start, failure.stop)
        marks.problems += _problems(lines, failure, late_differences.get(failure, ""))
        headline = tuple(lines[index].strip() for index in failure.headline)
        _rank(marks, failure, first_with_headline.setdefault(headline, failure) if headline else failure)


def _late_differences(lines: Lines, failures: Sequence[Failure]) -> dict[Failure, str]:
    """Long messages may start alike. These are the first lines, past a shared headline, that tell them apart."""
    by_headline: dict[tuple[str, ...], list[Failure]] = {}
    for failure in failures:
        by_headline.setdefault(tuple(lines[index] for index in failure.headline), []).append(failure)
    found = {}
    for alike in by_headline.values():
        if len(alike) == 1:
            continue
        rests = {failure: _shapes_past_the_headline(lines, failure) for failure in alike}
        shared = set.intersection(*(set(rest.values()) for rest in rests.values()))
        for failure, rest in rests.items():
            differing = [index for index in rest if rest[index] not in shared][:_MOST_LATE_LINES]
            found[failure] = "; ".join(wording(lines[index]) for index in differing)
    return found


def _shapes_past_the_headline(lines: Lines, failure: Failure) -> dict[int, str]:
    rest = sorted(failure.message_lines().difference(failure.headline, failure.explanation, failure.locations))
    return {index: shape(without_addresses(lines[index])) for index in rest if not is_blank(lines[index])}


def _problems(lines: Lines, failure: Failure, particulars: str) -> Iterator[Problem]:
    in_message = failure.message_lines()
    told = [index for index in failure.headline if index in in_message] or failure.headline
    told = sorted({*told, *failure.explanation})
    raised_at = failure.raised_at or failure.place
    texts = (wording(failure.text_at(lines, index), raised_at) for index in told)
    message = "\n".join(filter(None, texts))
    names = [name for _, name in failure.names] or [failure.prefix + failure.title]
    file = failure.scope or (file_of(failure.place[1]) if failure.place else "")
    for name in names if failure.is_shared else names[:1]:
        yield Problem(
            failure.kind,
            range(failure.start, failure.stop),
            message,
            told,
            cause_lines=failure.cause_lines,
            particulars=particulars,
            name=failure.whole_name or name,
            file=file if failure.file is None else failure.file,
            raised_at=raised_at,
            test_place=failure.test_place or failure.place,
        )


def _settle_labels(marks: Marks, failures: Sequence[Failure]) -> None:
    """Give each failure a label that no other in the whole output has."""
    choices = [_labels(failure) for failure in failures]
    uses = Counter(label for labels in choices for label in labels)
    for failure, labels in zip(failures, choices, strict=True):
        free = [label for label in labels if uses[label] == 1 and label not in marks.names_at]
        for label in labels:
            marks.register_name(label, failure.start)
        if free:
            failure.label = free[0]
        else:
            failure.label = f"{failure.label} (no. {len(marks.names_at[failure.label])} of that name)"
            marks.register_name(failure.label, failure.start)


def _labels(failure: Failure) -> list[str]:
    """The ways to refer to a failure, the shortest first. Each of a run's lists counts from 1."""
    name = failure.label
    if failure.title and name.rstrip(").").isdigit():
        name = f'"{failure.title}"'
    labels = [failure.label, name]
    if len(failure.label) > _LONG_NAME:
        labels.insert(0, failure.label[:_LONG_NAME] + ('…"' if failure.label.startswith('"') else "…"))
    if failure.scope:
        labels.append(f"{name} in {failure.scope}")
    if failure.place:
        labels.append(f"{name} at {failure.place_text()}")
    return list(dict.fromkeys(labels))


def _foldable_parts(lines: Lines, failure: Failure) -> Iterator[Part]:
    """The failure's parts, split around its locations and without blank edges."""
    locations = sorted(failure.locations)
    for part in failure.parts:
        start = part.start
        inside = locations[bisect_left(locations, start) : bisect_left(locations, part.stop)]
        if not inside and lines[start].strip() and lines[part.stop - 1].strip():
            yield part
            continue
        for end in (*inside, part.stop):
            stop = end_of_text(lines, start, end)
            while start < stop and is_blank(lines[start]):
                start += 1
            if start < stop:
                yield Part(part.role, start, stop)
            start = end + 1


def _key(lines: Lines, part: Part, failure: Failure) -> _Key:
    """Addresses count in a test's own output and in the headline, which is always delivered as printed."""
    text = "\n".join(lines[part.start : part.stop])
    if part.role is Role.VALUES:
        return part.role, without_addresses(text)
    if part.role is Role.MESSAGE and failure.headline and " at 0x" in text:
        exact = (lines[index] for index in failure.headline if part.start <= index < part.stop)
        return part.role, "\n".join((*exact, without_addresses(text)))
    return part.role, text


def _adjacent(lines: Lines, keyed: list[tuple[_Key, Part]]) -> Iterator[list[tuple[_Key, Part]]]:
    """Group parts with only blank lines between them: each group becomes one marker."""
    run: list[tuple[_Key, Part]] = []
    for key, part in keyed:
        if run and run[-1][1].stop < part.start and not all_blank(lines, run[-1][1].stop, part.start):
            yield run
            run = []
        run.append((key, part))
    if run:
        yield run


def _fold_run(marks: Marks, run: list[tuple[_Key, Part]], first_with_part: dict[_Key, _Told]) -> None:
    keys = {key for key, _ in run}
    latest = max(map(first_with_part.__getitem__, keys), key=attrgetter("failure.start"))
    if not keys <= latest.parts.keys():
        for one in run:
            _fold_run(marks, [one], first_with_part)
        return
    roles = {role for role, _ in keys}
    what = Role.MESSAGE if Role.MESSAGE in roles else " and ".join(filter(roles.__contains__, _ROLES))
    label = f"same {what} as {latest.failure.label}"
    for key, part in run:
        marks.repeat(
            part.start, part.stop, first_with_part[key].parts[key].start, label, refers_to=latest.failure.label
        )


def _rank(marks: Marks, failure: Failure, cause: Failure) -> None:
    if cause is failure:
        tier = Tier.WARNING if failure.kind == WARNING else Tier.MESSAGE
        marks.rank(tier, (*failure.header, *failure.headline, *failure.locations))
    if failure.kind == WARNING:
        return
    for line, name in failure.names:
        marks.quote(line, name)
