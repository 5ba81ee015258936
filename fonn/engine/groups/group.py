"""Problems become variants, variants become groups, and groups merge where there are too many to tell."""

from __future__ import annotations

import posixpath
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property

from fonn.adapters.marks import Lines
from fonn.adapters.problem import FAILURE, Problem, file_of
from fonn.engine.groups import keys
from fonn.engine.groups.inner import InnerError, inner_error

WITHIN = "within it: "


class Variant:
    """Problems with the very same message and particulars. Those of tests also have the same place."""

    def __init__(self, first: Problem, message: str, inner: InnerError | None) -> None:
        self.inner = inner
        """It is also the message's second line."""
        self.first = first
        self.members = [first]
        self.message = message
        self.place = place_of(first)
        self.file = file_of(self.place) or first.file
        self.is_new = False
        """Whether the last run of the same command had nothing like it."""

    @property
    def lines(self) -> list[str]:
        """All that a marker may say of it."""
        return [*self.message.split("\n"), *filter(None, [self.first.particulars])]

    @cached_property
    def shape(self) -> str:
        shape = keys.shape(keys.steady(self.message))
        return keys.without_names(shape) if is_diagnostic(self.first) else shape

    @property
    def gist(self) -> str:
        """The message's first line if that holds its values, and otherwise all of it."""
        first_line = self.message.partition("\n")[0]
        return self.message if self.inner or self.shape.startswith(first_line) else first_line


class Group:
    def __init__(self, variants: Sequence[Variant], likeness: str = "") -> None:
        self.variants = variants
        self.likeness = likeness
        """What its variants have in common, if it is less than their place and all but their values."""
        self.lead = max(variants, key=lambda variant: len(variant.members))
        """The variant that speaks for the group. Its first problem is the group's example."""
        self.count = sum(len(variant.members) for variant in variants)

    @property
    def is_new(self) -> bool:
        return all(variant.is_new for variant in self.variants)

    @property
    def has_news(self) -> bool:
        return any(variant.is_new for variant in self.variants)

    @cached_property
    def members(self) -> list[Problem]:
        return sorted((one for variant in self.variants for one in variant.members), key=lambda one: one.span[0])


def is_diagnostic(problem: Problem) -> bool:
    """A compiler or a linter reports one message at many places, where a test's place is part of what failed."""
    return (
        problem.kind != FAILURE
        and not problem.name
        and problem.raised_at is not None
        and (bool(problem.code) or problem.raised_at[0] <= max(problem.message_lines, default=-1))
    )


def place_of(problem: Problem) -> str:
    """As printed. Under a file's heading a linter prints only numbers, and the file then goes before them."""
    place = problem.raised_at[1] if problem.raised_at else ""
    if place and problem.file and not file_of(place):
        return f"{problem.file}:{place.lstrip(':')}"
    return place


def numbers_of(place: str) -> str:
    """The line and column of a place, as in `3:9`."""
    numbers = place.removeprefix(file_of(place)).removeprefix('",').strip(":()[] ")
    return numbers.removeprefix("line ").replace(",", ":")


def groups_of(problems: Iterable[Problem], lines: Lines) -> list[Group]:
    """In the order in which each first occurs."""
    variants: dict[tuple[str, str, str, str, str], Variant] = {}
    steady: dict[str, str] = {}
    for problem in problems:
        inner = inner_error(problem, lines) if problem.name else None
        message = _message_of(problem, inner, lines)
        if message not in steady:
            steady[message] = keys.steady(message)
        place = "" if is_diagnostic(problem) else _key_of_the_place(problem) + problem.subject
        key = (problem.kind, problem.code, steady[message], place, problem.particulars)
        if key in variants:
            variants[key].members.append(problem)
        else:
            variants[key] = Variant(problem, message, inner)
    alike: dict[object, list[Variant]] = {}
    for key, variant in variants.items():
        is_only_itself = is_diagnostic(variant.first)
        alike.setdefault(key[:4] if is_only_itself else (key[0], variant.shape, key[3]), []).append(variant)
    return [Group(found) for found in alike.values()]


def _key_of_the_place(problem: Problem) -> str:
    """Go prints a file's name without its folder, and two packages may each have one of that name."""
    place = posixpath.normpath(place_of(problem))
    is_the_tests_own = problem.raised_at is not None and problem.raised_at == problem.test_place
    return keys.steady(f"{problem.file} {place}" if is_the_tests_own and "/" not in place else place)


def _message_of(problem: Problem, inner: InnerError | None, lines: Lines) -> str:
    texts = problem.message.split("\n")
    if problem.message.endswith(("Error:", "Exception:")) and problem.message_lines[-1] + 1 in problem.span:
        texts[-1] += f" {lines[problem.message_lines[-1] + 1].strip()}"
    if inner:
        texts.insert(1, WITHIN + inner.text)
    if problem.cause_lines and problem.cause_lines[0] != problem.message_lines[0]:
        # What wraps an exception says less than the exception, and is the first to go from a long message.
        texts = [texts[0], *(lines[line].strip() for line in problem.cause_lines)]
    return "\n".join(filter(None, map(_without_registers, texts)))


def _without_registers(text: str) -> str:
    """Any runner may quote the first line of a sanitizer's report."""
    if "Sanitizer: " not in text:
        return text
    from fonn.adapters.native.sanitizer import without_details

    return without_details(text)


_WAYS_TO_MERGE: tuple[tuple[str, Callable[[Variant], object]], ...] = (
    ("with one message", lambda variant: keys.steady(variant.message)),
    ("of one shape", lambda variant: (variant.shape, variant.file)),
    ("of one shape", lambda variant: variant.shape),
    ("of one kind", lambda variant: variant.first.code or keys.kind(variant.shape)),
)


def merged_until(groups: list[Group], size_of: Callable[[Group], int], room: int) -> list[Group]:
    """Merge the largest families first and stop as soon as all fit, so that unusual groups stay their own."""
    size = sum(map(size_of, groups))
    for likeness, key in _WAYS_TO_MERGE:
        kept: list[Group] = []
        for family in sorted(_families(groups, key), key=len, reverse=True):
            if size <= room or len(family) == 1:
                kept += family
                continue
            kept.append(Group([variant for group in family for variant in group.variants], likeness))
            size += size_of(kept[-1]) - sum(map(size_of, family))
        groups = kept
        if size <= room:
            break
    return groups


def _families(groups: Iterable[Group], key: Callable[[Variant], object]) -> Iterator[list[Group]]:
    families: dict[object, list[Group]] = {}
    for group in groups:
        found = {key(variant) for variant in group.variants}
        first = group.lead.first
        family = (first.kind, first.code, group.is_new, found.pop()) if len(found) == 1 else group
        families.setdefault(family, []).append(group)
    return iter(families.values())
