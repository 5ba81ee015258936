"""What an adapter may say about lines. Spans are zero-based and half-open, like slices."""

from __future__ import annotations

from bisect import insort
from collections.abc import Iterable, Sequence
from enum import IntEnum, StrEnum

from fonn.adapters.grammar import Grammar
from fonn.adapters.problem import Problem

Lines = Sequence[str]
LONGEST_QUOTES = 280
"""How much of the hidden lines a fold's marker may quote, so that it can still be read."""


class Kind(StrEnum):
    NOISE = "noise"
    REPEAT = "repeat"
    CONTEXT = "context"
    LIKE = "like"
    SIMILAR = "similar"
    COUNTED = "counted"


class Tier(IntEnum):
    """The order in which text is kept when it must fit a budget."""

    SUMMARY = 0
    MESSAGE = 1
    NAME = 2
    LESSER_MESSAGE = 3
    """A distinct message of a kind that has been shown."""
    WARNING = 4
    """A distinct warning or style note."""
    EXAMPLE = 5
    REST = 6


class Twin:
    """One failure in a "fails like" fold, and what the marker says of it."""

    __slots__ = (
        "arguments",
        "header",
        "listed_at",
        "name",
        "place",
        "progress",
        "source",
        "span",
        "telling_lines",
        "values",
    )

    def __init__(self, span: range, place: str, source: frozenset[int]) -> None:
        self.span = span
        self.place = place
        self.source = source
        """The lines that only show the code at `place`."""
        self.arguments: frozenset[int] = frozenset()
        self.header: Sequence[int] = ()
        self.progress = ""
        """The signs of the runner's own progress, which may stand above it."""
        self.name = ""
        self.values = ""
        self.listed_at: int | None = None
        """The row that names it, where the marker does not."""
        self.telling_lines: dict[bool, list[str]] = {}
        """What `follows_from` has made of its lines, with and without its source."""


class Fold:
    """A span to hide, with the evidence that the guard checks."""

    __slots__ = (
        "adapter",
        "anchors",
        "changes",
        "count",
        "is_listed",
        "is_restated",
        "kind",
        "label",
        "model",
        "quotes",
        "refers_to",
        "rows",
        "source",
        "start",
        "stop",
        "twins",
    )

    def __init__(self, adapter: str, kind: Kind, start: int, stop: int, label: str) -> None:
        self.adapter = adapter
        self.kind = kind
        self.start = start
        self.stop = stop
        self.label = label
        self.count = 0
        self.rows: Grammar | None = None
        self.source = range(0)
        """The earlier lines that it repeats."""
        self.changes: Sequence[tuple[str, str]] = ()
        """Each text of the `source` that is another here, with that other, which the label quotes."""
        self.anchors: tuple[int, ...] = ()
        self.refers_to = ""
        self.is_listed = False
        """Whether it hides diagnostics whose places are listed under the first that says the same."""
        self.is_restated = False
        """Whether a line that is no row may be one of the `anchors` with other values, which the label quotes."""
        self.model: Twin | None = None
        self.twins: Sequence[Twin] = ()
        self.quotes: Sequence[str] = ()
        """Lines that the marker quotes: those between copies, or those that the guard finds no row to vouch for."""


class Quote:
    """A name or location that a marker can carry in place of its whole line."""

    __slots__ = ("line", "text")

    def __init__(self, line: int, text: str) -> None:
        self.line = line
        self.text = text


class Marks:
    """Everything that one adapter says about one output."""

    def __init__(self, adapter: str) -> None:
        self.adapter = adapter
        self.folds: list[Fold] = []
        self.claims: list[tuple[int, int]] = []
        self.folds_in_claims = False
        """Whether its lines mean the same wherever they stand, so that they fold inside another's failure too."""
        self.padded: list[tuple[int, int, bool]] = []
        self.ranks: list[tuple[Tier, Sequence[int]]] = []
        self.quotes: list[Quote] = []
        self.problems: list[Problem] = []
        """Every failure and diagnostic, repeats included."""
        self.totals: list[tuple[int, int, tuple[str, ...]]] = []
        """The line, count and kinds of each of the tool's own totals. They add up."""
        self.names_at: dict[str, list[int]] = {}
        """For each name that a marker may refer to, the lines where the things of that name start, in order."""

    def noise(
        self, start: int, stop: int, label: str, rows: Grammar, count: int = 0, anchors: Iterable[int] = ()
    ) -> None:
        """Hide passing rows or chatter, for which `rows` vouches. The label holds no digits.

        A `count` is printed before the label, and adds up when neighbours with one label merge.
        `anchors` stay, and vouch for free text that has no row beside it.
        """
        fold = self._fold(Kind.NOISE, start, stop, label)
        fold.rows, fold.count, fold.anchors = rows, count, tuple(anchors)

    def repeat(
        self,
        start: int,
        stop: int,
        same_as: int,
        label: str,
        count: int = 0,
        refers_to: str = "",
        between: Sequence[str] = (),
    ) -> None:
        """Hide lines that equal those from line `same_as` on, which stay.

        `refers_to` is the name in the label, which exactly one earlier thing must have registered.
        With `between`, the span holds several copies, parted by these lines. The marker quotes them.
        """
        fold = self._fold(Kind.REPEAT, start, stop, label)
        length = (stop - start - len(between)) // (len(between) + 1)
        fold.source = range(same_as, min(start, same_as + length))
        fold.count, fold.refers_to, fold.quotes = count, refers_to, between

    def reworded(self, line: int, same_as: int, label: str, changes: Sequence[tuple[str, str]], refers_to: str) -> None:
        """Hide a long line that equals an earlier one, but for objects' hashes and the `changes`."""
        fold = self._fold(Kind.REPEAT, line, line + 1, label)
        fold.source, fold.changes, fold.refers_to = range(same_as, same_as + 1), changes, refers_to

    def context(
        self,
        start: int,
        stop: int,
        label: str,
        rows: Grammar,
        anchors: Iterable[int],
        count: int = 0,
        refers_to: str = "",
    ) -> None:
        """Hide what the `anchors`, which must stay, make needless: library frames, far source, a repeat's place."""
        fold = self._fold(Kind.CONTEXT, start, stop, label)
        fold.rows, fold.anchors, fold.count, fold.refers_to = rows, tuple(anchors), count, refers_to

    def listed(self, start: int, stop: int, label: str, rows: Grammar, anchors: Iterable[int], count: int) -> None:
        """Hide diagnostics that say what the `anchors` do. Each one's `Problem` says where its place is listed."""
        fold = self._fold(Kind.CONTEXT, start, stop, label)
        fold.rows, fold.anchors, fold.count, fold.is_listed = rows, tuple(anchors), count, True

    def restated(self, start: int, stop: int, label: str, frames: Grammar, anchors: Iterable[int]) -> None:
        """Hide reports whose lines are `frames`, or are those of the `anchors` but for what the label quotes."""
        fold = self._fold(Kind.CONTEXT, start, stop, label)
        fold.rows, fold.anchors, fold.is_restated = frames, tuple(anchors), True

    def retold(self, start: int, stop: int, label: str, anchors: Iterable[int], count: int = 0) -> None:
        """Hide lines whose text is in the `anchors`, earlier or later, however it is indented or wrapped there."""
        fold = self._fold(Kind.CONTEXT, start, stop, label)
        fold.anchors, fold.count = tuple(anchors), count

    def like(self, name: str, model: Twin, twins: Sequence[Twin], label: str) -> None:
        """Hide failures that differ from `model` only in what the label quotes. `mark_failures` calls this."""
        fold = self._fold(Kind.LIKE, twins[0].span.start, twins[-1].span.stop, label)
        fold.refers_to, fold.model, fold.twins, fold.source = name, model, twins, model.span

    def register_name(self, name: str, line: int) -> None:
        """Say that the thing which starts at this line has this name, whether or not a marker refers to it."""
        insort(self.names_at.setdefault(name, []), line)

    def counted(self, start: int, stop: int) -> None:
        """Hide lines that only count on from those before them."""
        self._fold(Kind.COUNTED, start, stop, "more lines that count on by the same step").count = stop - start

    def similar(self, start: int, stop: int, anchors: Iterable[int]) -> None:
        """Hide lines that differ only in numbers or ids from the `anchors`, which stay."""
        fold = self._fold(Kind.SIMILAR, start, stop, "similar lines")
        fold.count, fold.anchors = stop - start, tuple(anchors)

    def by_rule(self, start: int, stop: int, label: str, count: int) -> None:
        """Hide rows that a rule of the user's matches. The guard takes this from no adapter."""
        self._fold(Kind.NOISE, start, stop, label).count = count

    def claim(self, start: int, stop: int) -> None:
        """Keep other adapters out of a span, such as a failure that may quote another tool.

        Where claims overlap, the one that starts first wins.
        """
        if start < stop:
            self.claims.append((start, stop))

    def padding(self, start: int, stop: int, gaps: bool = False) -> None:
        """Let trailing spaces and the rules at either end of these lines shrink; with `gaps`, inner padding too."""
        self.padded.append((start, stop, gaps))

    def rank(self, tier: Tier, lines: Iterable[int]) -> None:
        """Under a budget, keep these lines together or not at all."""
        self.ranks.append((tier, lines if isinstance(lines, range) else tuple(lines)))

    def quote(self, line: int, text: str) -> None:
        """Under a budget, name `text`, which is part of `line`, in a marker if nothing else has named it."""
        self.quotes.append(Quote(line, text))

    def total(self, line: int, count: int, *kinds: str) -> None:
        """Say that by the tool's totals on this line there were `count` problems of these kinds, beside any others."""
        self.totals.append((line, count, kinds))

    def extent(self) -> range:
        """From the first to the last line that the adapter knows as its tool's."""
        spans = [*self.claims, *((fold.start, fold.stop) for fold in self.folds)]
        spans += ((min(unit), max(unit) + 1) for _, unit in self.ranks if unit)
        return range(min(start for start, _ in spans), max(stop for _, stop in spans)) if spans else range(0)

    def _fold(self, kind: Kind, start: int, stop: int, label: str) -> Fold:
        fold = Fold(self.adapter, kind, start, stop, label)
        if start < stop:
            self.folds.append(fold)
        return fold
