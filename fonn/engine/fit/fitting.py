"""Cutting a whole output to its budget."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from fonn.engine.fit.cutter import Cutter
from fonn.engine.fit.steps import OF_A_CUT
from fonn.engine.groups.census import Census
from fonn.engine.reduction import Reduction
from fonn.engine.render import Marker


def fit(
    reduction: Reduction,
    budget: int,
    measure: Callable[[str], int],
    census: Census | None = None,
    *,
    end_of_a_log: int = 0,
    cut_apart: Sequence[range] = (),
) -> list[Marker] | None:
    """Markers with which the text has at most `budget` characters. None if what must stay is longer.

    `end_of_a_log` is how much of the end spare room may go to. The exact lines of `cut_apart` stay, and cost nothing.
    """
    cutter = Cutter(reduction, census or Census(reduction), budget, measure)
    cutter.least_of_the_end = end_of_a_log
    cutter.selection.limit += sum(cutter.selection.cost(span.start, span.stop) for span in cut_apart)
    if not cutter.selection.keep((span.start, span.stop) for span in reduction.exact_spans()):
        return None
    cutter.spend(OF_A_CUT)
    return cutter.selection.markers()
