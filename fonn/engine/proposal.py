"""Writing a decision's body and footer, and cutting the body where it must fit a budget."""

from __future__ import annotations

from fonn import limits
from fonn.engine import render
from fonn.engine.decision import Decision
from fonn.engine.reduction import Reduction

TYPE_CHECKING = False
if TYPE_CHECKING:
    from fonn.engine.compact.form import Compacted
    from fonn.engine.compact.outline import Outline
    from fonn.engine.groups.census import Census

COMPACT = "compact"
"""The setting's value, and the adapter's name under which a compacted read is archived."""
TOLD_LATER = "log"
"""Among the adapters of a file that was shortened as the run which wrote it."""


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

    def write_folded(self, reduction: Reduction, census: Census | None) -> str:
        """From the decision's lines and markers. Returns the body with its footer.

        `census` is given where the run has been compared with the last one.
        """
        self._decision.adapters = _adapters_used(reduction)
        if census:
            from fonn.engine.groups import news

            self._decision.markers = render.with_notes(self._decision.markers, news.notes(census))
        proposed = self._render(cut=False)
        budget = self._observation.budget
        if budget is None or not self.is_over_budget:
            return proposed
        if self.size(proposed) <= budget and len(proposed) <= self.longest:
            return proposed
        from fonn.engine.fit.fitting import fit

        self.budget_used = min(budget, self._observation.cut_to or budget)
        room = min(self.budget_used, self.longest) - self.size(self._footer(cut=True))
        markers = fit(reduction, room, self.size, census)
        if markers is None:
            raise DoesNotFitError("what must stay does not fit the budget")
        self._decision.markers = markers
        self._decision.adapters.append("budget")
        return self._render(cut=True)

    def write_compacted(self, compacted: Compacted) -> str:
        proposed = self._render_read(compacted, [COMPACT], self._footer(cut=False, how=compacted.form))
        if self.is_over_budget and self.size(proposed) > (self._observation.budget or 0):
            raise DoesNotFitError("the compact form does not fit the budget")
        return proposed

    def write_cut_read(self, outline: Outline, beside_a_run: bool) -> str:
        from fonn.engine.compact.cutting import Cutter

        observation, cutter = self._observation, Cutter(outline, self.size)
        footer = self._footer(cut=False, how=f"cut to fit, since this {outline.kind} is too long to show whole")
        most = (observation.budget or observation.ceiling or 0) - self.size(footer)
        usual = min(most, observation.cut_to - self.size(footer)) if observation.cut_to else most
        room = cutter.room_wanted(usual, most)
        cut = cutter.cut(min(room, self.longest - len(footer)), observation.native_size)
        # Without a budget, the agent's own cut shows more than a replacement can hold.
        if cut is None or (observation.budget is None and not outline.hides_only_lock_files(cut.markers)):
            raise DoesNotFitError("the agent's own cut is no worse")
        if beside_a_run and outline.hides_other_text(cut.markers):
            raise DoesNotFitError("what must stay does not fit the budget")
        self.budget_used = room + self.size(footer)
        return self._render_read(cut, [outline.kind, "budget"], footer)

    def _render_read(self, compacted: Compacted, adapters: list[str], footer: str) -> str:
        decision = self._decision
        decision.lines = [line or "" for line in compacted.shown]
        decision.index, decision.markers, decision.adapters = compacted.index, compacted.markers, adapters
        decision.body, decision.footer = compacted.body(), footer
        return decision.body + footer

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
