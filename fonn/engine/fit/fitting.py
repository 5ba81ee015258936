"""Cutting a whole output to its budget."""

from __future__ import annotations

from collections.abc import Callable

from fonn.engine.fit.cutter import Cutter
from fonn.engine.fit.steps import OF_A_CUT
from fonn.engine.groups.census import Census
from fonn.engine.reduction import Reduction
from fonn.engine.render import Marker


def fit(
    reduction: Reduction, budget: int, measure: Callable[[str], int], census: Census | None = None
) -> list[Marker] | None:
    """Markers with which the text has at most `budget` characters. None if what must stay is longer."""
    cutter = Cutter(reduction, census or Census(reduction), budget, measure)
    if not cutter.selection.keep((span.start, span.stop) for span in reduction.exact_spans()):
        return None
    cutter.spend(OF_A_CUT)
    return cutter.selection.markers()
