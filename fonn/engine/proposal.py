"""Writing a decision's body and footer, and cutting the body where it must fit a budget."""

from __future__ import annotations

from fonn import limits
from fonn.engine import render
from fonn.engine.decision import Decision
from fonn.engine.reduction import Reduction

TYPE_CHECKING = False
if TYPE_CHECKING:
    from fonn.engine.compact.form import Compacted

COMPACT = "compact"
"""The setting's value, and the adapter's name under which a compacted read is archived."""


class DoesNotFitError(Exception):
    """What must stay is longer than the budget."""


class Proposal:
    def __init__(self, decision: Decision, show_command: str, output_id: str) -> None:
        self._decision = decision
        self._observation = observation = decision.observation
        self._show_command = show_command
        self._id = output_id
        self.size = render.size_in_bytes if observation.counts_bytes else render.size
        self.longest = len(observation.text) - limits.MIN_SAVING
        self.is_over_budget = observation.budget is not None and self.size(observation.text) > observation.budget
        self.budget_used = observation.budget
        """The size that the text was cut to, which a replay needs."""

    def write_folded(self, reduction: Reduction) -> str:
        """From the decision's lines and markers. Returns the body with its footer."""
        self._decision.adapters = _adapters_used(reduction)
        proposed = self._render(cut=False)
        budget = self._observation.budget
        if budget is None or not self.is_over_budget:
            return proposed
        if self.size(proposed) <= budget and len(proposed) <= self.longest:
            return proposed
        from fonn.engine.fit.cutter import fit

        self.budget_used = min(budget, self._observation.cut_to or budget)
        room = min(self.budget_used, self.longest) - self.size(self._footer(cut=True))
        markers = fit(reduction, room, self.size)
        if markers is None:
            raise DoesNotFitError("what must stay does not fit the budget")
        self._decision.markers = markers
        self._decision.adapters.append("budget")
        return self._render(cut=True)

    def write_compacted(self, compacted: Compacted) -> str:
        decision, budget = self._decision, self._observation.budget
        decision.adapters = [COMPACT]
        decision.footer = self._footer(cut=False, how=compacted.form)
        if budget is not None and self.is_over_budget and self.size(compacted.body() + decision.footer) > budget:
            decision.footer = self._footer(cut=True)
            self._cut_search(compacted, budget)
        decision.lines = [line or "" for line in compacted.shown]
        decision.markers = compacted.markers
        decision.body = compacted.body()
        return decision.body + decision.footer

    def _cut_search(self, compacted: Compacted, budget: int) -> None:
        """To the smaller size if the names of its files leave room, and otherwise to the agent's own limit."""
        from fonn.engine.compact import search

        for size in (min(budget, self._observation.cut_to or budget), budget):
            if search.cut(compacted, size - self.size(self._decision.footer), self.size):
                self.budget_used = size
                self._decision.adapters.append("budget")
                return
        raise DoesNotFitError("the compact form does not fit the budget")

    def _render(self, cut: bool) -> str:
        decision = self._decision
        decision.body = render.body(decision.lines, decision.markers)
        decision.footer = self._footer(cut)
        return decision.body + decision.footer

    def _footer(self, cut: bool, how: str = "shortened") -> str:
        return render.footer(self._show_command, self._id, cut=cut, whole=self._observation.whole, how=how)


def _adapters_used(reduction: Reduction) -> list[str]:
    hidden: dict[str, int] = {}
    for fold in reduction.folds:
        hidden[fold.adapter] = hidden.get(fold.adapter, 0) + fold.stop - fold.start
    used = sorted(hidden, key=lambda adapter: -hidden[adapter])
    if reduction.is_cleaned:
        used.append("cleanup")
    return used
