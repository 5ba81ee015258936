"""The guard: checks each proposed fold against the lines themselves, as if every adapter were wrong."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Sequence

from fonn.adapters.marks import Fold, Kind, Lines, Marks
from fonn.engine.claims import Claims
from fonn.engine.guard import copies, rows
from fonn.engine.guard.facts import Facts
from fonn.engine.guard.ledger import Ledger

# The user's own patterns are the user's word: they need be no adapter's grammar, and may hide a warning.
_USERS_RULES = "rules"


def verified(lines: Lines, folds: Sequence[Fold], all_marks: Sequence[Marks]) -> list[Fold]:
    """The folds that hold, in order and without overlap. Of two that overlap, the earlier and then the longer wins."""
    if not folds:
        return []
    guard = _Guard(lines, folds, all_marks)
    accepted: list[Fold] = []
    reach = 0
    for fold in sorted(folds, key=lambda fold: (fold.start, -fold.stop)):
        if fold.start >= reach and guard.accept(fold):
            accepted.append(fold)
            reach = fold.stop
    return accepted


def needed_lines(fold: Fold) -> list[int]:
    """The lines that an accepted fold depends on. A later pass must not hide them."""
    needed = [*fold.anchors, *fold.witnesses]
    if fold.model:
        needed += fold.model.span
    elif fold.same_as is not None:
        needed += range(fold.same_as, min(fold.start, fold.same_as + fold.stop - fold.start))
    return needed


class _Guard:
    def __init__(self, lines: Lines, folds: Sequence[Fold], all_marks: Sequence[Marks]) -> None:
        self._lines = lines
        self._claims = Claims(len(lines), all_marks)
        self._ledger = Ledger(len(lines))
        self._facts = Facts(lines, folds, all_marks, self._claims, self._ledger)
        self._bearers = {marks.adapter: marks.names_at for marks in all_marks}

    def accept(self, fold: Fold) -> bool:
        if not self._claims.allow(fold.adapter, fold.start, fold.stop) or not self._has_sound_label(fold):
            return False
        witnesses = self._witnesses(fold)
        if witnesses is None:
            return False
        fold.witnesses = witnesses
        self._ledger.hide(fold, witnesses)
        return True

    def _has_sound_label(self, fold: Fold) -> bool:
        """A label is one line, counts no more than is hidden, and refers to exactly one earlier thing."""
        if "\n" in fold.label or "\n" in fold.brief or not 0 <= fold.count <= fold.stop - fold.start:
            return False
        bearers = self._bearers[fold.adapter]
        name = fold.refers_to
        if not name:
            # The adapter may have forgotten to say what its "same error as X" refers to.
            name = fold.label.partition(" as ")[2]
            if not fold.label.startswith("same ") or name not in bearers:
                return True
        return name in fold.label and bisect_left(bearers.get(name, ()), fold.start) == 1

    def _witnesses(self, fold: Fold) -> Sequence[int] | None:
        """The lines that must stay for the fold to lose nothing, or None if it does not hold."""
        lines, ledger = self._lines, self._ledger
        if fold.kind is Kind.REPEAT:
            return () if copies.is_shown_earlier(fold, lines, ledger) else None
        if fold.kind is Kind.LIKE:
            return copies.rows_that_name(fold, lines, ledger)
        if ledger.is_needed(fold.start, fold.stop):
            return None
        if fold.kind in (Kind.SIMILAR, Kind.COUNTED):
            from fonn.engine import series

            staying = series.holds(fold, lines, ledger.is_visible)
            if staying is None:
                return None
            staying = list(staying)
            return staying if all(map(ledger.is_visible, staying)) else None
        if not self._anchors_stay(fold):
            return None
        if fold.adapter == _USERS_RULES:
            return self._facts.witnesses(fold, of_trouble=False)
        retellings = rows.vouch(fold, lines)
        if retellings is None:
            return None
        witnesses = self._facts.witnesses(fold, of_trouble=True)
        return None if witnesses is None else [*retellings, *witnesses]

    def _anchors_stay(self, fold: Fold) -> bool:
        if fold.kind is Kind.CONTEXT and not fold.anchors:
            return False
        return all(self._ledger.is_told(line) and not fold.start <= line < fold.stop for line in fold.anchors)
