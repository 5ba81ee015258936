"""Writing a decision's body and footer, and cutting the body where it must fit a budget."""

from __future__ import annotations

from collections.abc import Sequence

from fonn import limits
from fonn.engine import render
from fonn.engine.decision import Decision
from fonn.engine.reduction import Reduction
from fonn.engine.render import Marker

TYPE_CHECKING = False
if TYPE_CHECKING:
    from fonn.engine.compact.cutting import Cutter
    from fonn.engine.compact.form import Compacted
    from fonn.engine.compact.outline import Outline
    from fonn.engine.groups.census import Census

COMPACT = "compact"
"""The setting's value, and the adapter's name under which a compacted read is archived."""
TOLD_LATER = "log"
"""Among the adapters of a file that was shortened as the run which wrote it."""
_FOR_A_RUN_BESIDE_A_DIFF = 2 / 3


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

    def write_folded(self, reduction: Reduction, census: Census | None, is_a_log: bool) -> str:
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
        end = self._observation.native_size if is_a_log else 0
        markers = fit(reduction, room, self.size, census, end_of_a_log=end)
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

    def write_cut_read(self, outline: Outline) -> str:
        from fonn.engine.compact.cutting import Cutter

        footer = self._footer(cut=False, how=f"cut to fit, since this {outline.kind} is too long to show whole")
        cut = self._cut(Cutter(outline, self.size), outline, footer, 0)
        return self._render_read(cut, [outline.kind, "budget"], footer)

    def write_diff_beside_a_run(self, outline: Outline, reduction: Reduction, census: Census | None) -> str:
        """The run is told first, and the diff gets the room that is left."""
        from fonn.engine.compact.cutting import Cutter
        from fonn.engine.fit.fitting import fit

        footer = self._footer(cut=True)
        usual, _ = self._rooms(footer)
        room = int(usual * _FOR_A_RUN_BESIDE_A_DIFF)
        diff = [file.span for file in outline.files]
        diff_size = sum(self.size(reduction.shown[line]) + 1 for span in diff for line in span)

        def size_with(markers: Sequence[Marker]) -> int:
            return self.size(render.body(reduction.shown, markers)) - diff_size

        markers = self._decision.markers
        if size_with(markers) > room and self._observation.budget is not None:
            # If what must stay is longer, an index may still fit beside it.
            markers = fit(reduction, room, self.size, census, cut_apart=diff) or markers
        cut = self._cut(Cutter(outline, self.size, cuts_other_text=False), outline, footer, size_with(markers))
        cut.shown = reduction.shown
        cut.markers = sorted([*markers, *cut.markers], key=lambda marker: (marker.start, marker.stop))
        return self._render_read(cut, [outline.kind, *_adapters_used(reduction), "budget"], footer)

    def _rooms(self, footer: str) -> tuple[int, int]:
        """The usual room for a cut read's body, and the most."""
        observation = self._observation
        most = (observation.budget or observation.ceiling or 0) - self.size(footer)
        return min(most, observation.cut_to - self.size(footer)) if observation.cut_to else most, most

    def _cut(self, cutter: Cutter, outline: Outline, footer: str, taken: int) -> Compacted:
        observation = self._observation
        usual, most = self._rooms(footer)
        room = cutter.room_wanted(max(usual - taken, min(usual // 3, most - taken)), most - taken)
        cut = cutter.cut(min(room, self.longest - len(footer) - taken), observation.native_size)
        # Without a budget, the agent's own cut shows more than a replacement can hold.
        if cut is None or (observation.budget is None and not outline.hides_only_lock_files(cut.markers)):
            raise DoesNotFitError("the agent's own cut is no worse")
        self.budget_used = room + taken + self.size(footer)
        return cut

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
