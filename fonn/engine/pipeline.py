"""The way of one observation: eight checks in order, giving one `Decision`."""

from __future__ import annotations

from collections.abc import Callable

from fonn import limits
from fonn.adapters.marks import Fold
from fonn.engine import guard, render
from fonn.engine.decision import Check, Decision
from fonn.engine.observation import Observation
from fonn.engine.plain import why_not_plain
from fonn.engine.reduction import Reduction
from fonn.settings import Settings
from fonn.shell.intent import read_intent
from fonn.store.record import ArchiveError, Record, new_id

Save = Callable[[Record], None]
_Verdict = tuple[bool | None, str]
_UNSTORED_ID = "XXXXXXXX"


def decide(
    observation: Observation, settings: Settings, save: Save | None = None, show_command: str = "fonn show"
) -> Decision:
    """Run the checks. `save` commits an original or raises `ArchiveError`; without it, this is a dry run."""
    run = _Run(observation, settings, save, show_command)
    stopped = False
    for name, check in _CHECKS:
        passed, reason = (None, "not reached") if stopped else check(run)
        run.decision.checks.append(Check(name, passed, reason))
        stopped = stopped or passed is False
    if stopped:
        run.decision.proposed, run.decision.markers, run.decision.adapters = None, [], []
    return run.decision


class _Run:
    """The checks, and what each leaves for the next."""

    reduction: Reduction
    folds: list[Fold]

    def __init__(self, observation: Observation, settings: Settings, save: Save | None, show_command: str) -> None:
        self.observation = observation
        self.settings = settings
        self.save = save
        self.show_command = show_command
        self.decision = Decision(observation, settings.mode, settings.level)
        self.intent = read_intent(observation.command)
        self.id = new_id() if save else _UNSTORED_ID
        self.over_budget = observation.budget is not None and render.size(observation.text) > observation.budget

    def mode(self) -> _Verdict:
        if self.intent.opts_out:
            return False, "the command sets FONN_MODE=off"
        if self.settings.rules:
            from fonn.engine.rules import exempts

            if exempts(self.settings.rules, self.observation.command):
                return False, "one of your rules never filters this command"
        return self.settings.mode != "off", f"the mode is {self.settings.mode}"

    def plain_text(self) -> _Verdict:
        problem = self.observation.not_plain or why_not_plain(self.observation.text)
        return not problem, f"it is {problem or 'plain text'}"

    def not_already_filtered(self) -> _Verdict:
        filtered = render.is_filtered(self.observation.text)
        return not filtered, f"it has {'a' if filtered else 'no'} fonn marker or footer"

    def length(self) -> _Verdict:
        length = len(self.observation.text)
        if length > limits.MAX_INPUT:
            return False, f"{limits.OVER_THE_LIMIT} {limits.MAX_INPUT:,} characters"
        if self.observation.text.count("\n") > limits.MAX_LINES:
            return False, f"{limits.OVER_THE_LIMIT} {limits.MAX_LINES:,} lines"
        if length < limits.MIN_LENGTH and not self.over_budget:
            return False, f"under {limits.MIN_LENGTH:,} characters"
        return True, f"{length:,} characters"

    def recognised(self) -> _Verdict:
        if self.intent.read:
            return False, self.intent.read
        self.reduction = reduction = Reduction(self.observation, self.intent, self.settings)
        found = list(dict.fromkeys(fold.adapter for fold in reduction.folds))
        found += ["clean-up"] * (reduction.shown != reduction.original) + ["the budget"] * self.over_budget
        if found:
            return True, f"work for {', '.join(found)}"
        return False, "the strict level refuses colour and redrawn lines" if reduction.refused else "nothing to fold"

    def safe_reduction(self) -> _Verdict:
        reduction = self.reduction
        self.folds = guard.verified(reduction.lines, reduction.folds, reduction.claims)
        self.decision.markers = render.markers_for(reduction.shown, self.folds)
        if self.decision.markers or self.over_budget or reduction.shown != reduction.original:
            return True, f"{len(self.folds):,} of {len(reduction.folds):,} folds passed the guard"
        return False, "no fold passed the guard and was longer than its marker"

    def minimum_saving(self) -> _Verdict:
        observation, decision = self.observation, self.decision
        proposed = self._rendered(cut=False)
        longest = len(observation.text) - limits.MIN_SAVING
        budget = observation.budget if self.over_budget else None
        cut = budget is not None and (render.size(proposed) > budget or len(proposed) > longest)
        if budget is not None and cut:
            from fonn.engine.budget.cutter import fit

            markers = fit(self.reduction, self.folds, min(budget, longest) - render.size(self._footer(cut=True)))
            if markers is None:
                return False, "what must stay does not fit the budget"
            decision.markers = markers
            proposed = self._rendered(cut=True)
        if len(proposed) > longest:
            return False, f"under {limits.MIN_SAVING} characters would be saved"
        if observation.ceiling is not None and render.size(proposed) > observation.ceiling:
            return False, "the agent would cut the shorter text"
        decision.proposed = proposed
        decision.adapters = self._adapters_used() + ["budget"] * cut
        return True, f"{len(observation.text) - len(proposed):,} characters saved"

    def archived(self) -> _Verdict:
        if self.save is None:
            return None, "a dry run stores nothing"
        try:
            self.save(self._record())
        except ArchiveError as error:
            return False, str(error)
        self.decision.id = self.id
        return True, f"stored as {self.id}"

    def _rendered(self, cut: bool) -> str:
        return render.body(self.reduction.shown, self.decision.markers) + self._footer(cut)

    def _footer(self, cut: bool) -> str:
        return render.footer(self.show_command, self.id, cut=cut, whole=self.observation.whole)

    def _adapters_used(self) -> list[str]:
        hidden: dict[str, int] = {}
        for fold in self.folds:
            hidden[fold.adapter] = hidden.get(fold.adapter, 0) + fold.stop - fold.start
        cleaned = self.reduction.shown != self.reduction.original
        return sorted(hidden, key=lambda adapter: -hidden[adapter]) + ["cleanup"] * cleaned

    def _record(self) -> Record:
        observation, decision = self.observation, self.decision
        return Record(
            id=self.id,
            original=observation.text,
            proposed=decision.proposed or "",
            agent=observation.agent,
            session=observation.session,
            folder=observation.folder,
            command=observation.command,
            exit_code=observation.exit_code,
            mode=decision.mode,
            level=decision.level,
            adapters=decision.adapters,
            native_size=observation.native_size,
            budget=observation.budget,
            whole=observation.whole,
        )


_CHECKS: tuple[tuple[str, Callable[[_Run], _Verdict]], ...] = (
    ("mode", _Run.mode),
    ("plain text", _Run.plain_text),
    ("not already filtered", _Run.not_already_filtered),
    ("length", _Run.length),
    ("recognised", _Run.recognised),
    ("safe reduction", _Run.safe_reduction),
    ("minimum saving", _Run.minimum_saving),
    ("archived", _Run.archived),
)
