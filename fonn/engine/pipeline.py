"""The way of one observation: eight checks in order, giving one `Decision`."""

from __future__ import annotations

from collections.abc import Callable

from fonn import limits
from fonn.adapters.shared.data import JSON, is_log_record, kind_of_document
from fonn.engine import render
from fonn.engine.decision import Check, Code, Decision, Step
from fonn.engine.observation import Observation
from fonn.engine.plain import why_not_text
from fonn.engine.proposal import COMPACT, TOLD_LATER, DoesNotFitError, Proposal
from fonn.engine.reduction import Reduction
from fonn.settings import Settings
from fonn.settings.project import with_project
from fonn.shell.intent import Intent, read_intent
from fonn.store.record import ArchiveError, Record, new_id

TYPE_CHECKING = False
if TYPE_CHECKING:
    from fonn.engine.compact.form import Compacted
    from fonn.engine.compact.outline import Outline
    from fonn.engine.groups.census import Census

Save = Callable[[Record], None]
_UNSTORED_ID = "XXXXXXXX"


class _Stop(Exception):
    """A check has failed."""

    def __init__(self, code: str, reason: str) -> None:
        super().__init__(reason)
        self.code = code


def decide(
    observation: Observation,
    settings: Settings,
    save: Save | None = None,
    show_command: str = "fonn show",
    at: float | None = None,
) -> Decision:
    """Run the checks. `save` commits an original or raises `ArchiveError`; without it, this is a dry run.

    With `at`, a run is compared with the last one that was archived before that time.
    """
    run = _Run(observation, with_project(settings, observation.folder), save, show_command, at)
    decision = run.decision
    for name, check in _CHECKS:
        if decision.stopped_by:
            decision.checks.append(Check(name, None, "not reached"))
        elif name == Step.ARCHIVED and save is None:
            decision.checks.append(Check(name, None, "a dry run stores nothing"))
        else:
            try:
                decision.checks.append(Check(name, True, check(run)))
            except _Stop as stop:
                decision.checks.append(Check(name, False, str(stop), stop.code))
                decision.withdraw()
    return decision


def _intent_of(observation: Observation) -> Intent:
    intent = read_intent(observation.command, observation.shell)
    if observation.exit_code and intent.may_contain_read and "&&" in observation.command:
        from fonn.engine.read_or_run.unreached import without_unreached_reads

        intent = without_unreached_reads(intent, observation)
    if not any(source.files for source in intent.sources):
        return intent
    from fonn.engine.read_or_run.logs import with_logs_as_runs

    return with_logs_as_runs(intent, observation)


class _Run:
    """The checks, and what each leaves for the next. A check returns why it passed, or raises `_Stop`."""

    reduction: Reduction

    def __init__(
        self, observation: Observation, settings: Settings, save: Save | None, show_command: str, at: float | None
    ) -> None:
        self.at = at
        self.observation = observation
        self.settings = settings
        self.save = save
        self.decision = Decision(observation, settings.mode, settings.level)
        self.intent = _intent_of(observation)
        self.is_json = False
        self.may_compact = settings.reads == COMPACT and bool(self.intent.read) and not observation.identical_only
        self.compacted: Compacted | None = None
        self.may_cut_a_read = observation.is_cut_by_agent and observation.whole and not observation.identical_only
        self.outline: Outline | None = None
        self.id = new_id() if save else _UNSTORED_ID
        self.proposal = Proposal(self.decision, show_command, self.id)
        self.over_budget = self.proposal.is_over_budget

    def mode(self) -> str:
        if self.intent.opts_out:
            raise _Stop(Code.OPTED_OUT, "the command sets FONN_MODE=off")
        if self.settings.rules:
            from fonn.engine.rules import exempts

            commands = filter(None, self.intent.told_later)
            if any(exempts(self.settings.rules, command) for command in (self.observation.command, *commands)):
                raise _Stop(Code.EXEMPT, "one of your rules never filters this command")
        if self.settings.mode == "off":
            raise _Stop(Code.MODE_OFF, "the mode is off")
        if self.observation.stand_back:
            raise _Stop(Code.OTHER_HOOK, self.observation.stand_back)
        return f"the mode is {self.settings.mode}"

    def plain_text(self) -> str:
        problem = self.observation.not_plain or why_not_text(self.observation.text)
        # `git diff && pytest` starts like a patch. The part that was read stays exact in any case.
        may_change_a_read = self.may_compact or (self.intent.read and self.may_cut_a_read)
        if not problem and not self.intent.beside_a_view and not may_change_a_read:
            problem = kind_of_document(self.observation.text)
        if problem == JSON and self._may_change_json():
            self.is_json = True
            return "it is JSON that a run printed"
        if problem:
            raise _Stop(Code.NOT_PLAIN, f"it is {problem}")
        return "it is plain text"

    def not_already_filtered(self) -> str:
        if render.is_filtered(self.observation.text):
            raise _Stop(Code.ALREADY_FILTERED, "it has a fonn marker or footer")
        return "it has no fonn marker or footer"

    def length(self) -> str:
        length = len(self.observation.text)
        if length > limits.MAX_INPUT:
            raise _Stop(Code.TOO_LONG, f"{limits.OVER_THE_LIMIT} {limits.MAX_INPUT:,} characters")
        if self.observation.text.count("\n") > limits.MAX_LINES:
            raise _Stop(Code.TOO_LONG, f"{limits.OVER_THE_LIMIT} {limits.MAX_LINES:,} lines")
        if length < limits.MIN_LENGTH and not (self.over_budget or self.observation.any_size):
            raise _Stop(Code.TOO_SHORT, f"under {limits.MIN_LENGTH:,} characters")
        return f"{length:,} characters"

    def recognised(self) -> str:
        if self.may_compact:
            from fonn.engine.compact import compact

            self.compacted = compact(self.intent, self.observation.text)
            if self.compacted:
                return f"a read with a compact form: {self.compacted.form}"
        if self.intent.read:
            self.outline = self._outline()
            if self.outline:
                return f"a {self.outline.kind} that the agent would cut"
            raise _Stop(Code.READ, self.intent.read)
        self.reduction = reduction = Reduction(self._as_the_run(), self.intent, self.settings, self.is_json)
        if reduction.is_cleaned and render.is_filtered("\n".join(reduction.shown)):
            raise _Stop(Code.ALREADY_FILTERED, "after clean-up, one of its lines would read as a fonn marker")
        self.decision.formats, self.decision.problems = reduction.formats(), reduction.findings.problems
        found = reduction.proposers()
        if reduction.is_cleaned:
            found.append("clean-up")
        if self.over_budget:
            found.append("the budget")
        if found:
            return f"work for {', '.join(found)}"
        if reduction.refused:
            raise _Stop(Code.STRICT, "the strict level refuses colour and redrawn lines")
        raise _Stop(Code.NOTHING_TO_FOLD if self.decision.formats else Code.UNKNOWN_FORMAT, "nothing to fold")

    def safe_reduction(self) -> str:
        if self.compacted:
            return "the lines that are shown give the original's back"
        if self.outline:
            return "the lines that are shown are exact"
        reduction = self.reduction
        self.decision.lines = reduction.shown
        self.decision.markers = render.markers_for(reduction.shown, reduction.streams.bare, reduction.folds)
        if any(fold.is_listed for fold in reduction.folds):
            from fonn.engine.groups.repeats import with_places_listed

            problems = reduction.findings.problems()
            self.decision.markers = with_places_listed(self.decision.markers, problems, reduction.streams.bare)
        if not (self.decision.markers or self.over_budget or reduction.is_cleaned):
            raise _Stop(Code.NO_SAFE_FOLD, "no fold passed the guard and was longer than its marker")
        return f"the guard passed {len(reduction.folds):,} of the folds"

    def minimum_saving(self) -> str:
        observation, proposal = self.observation, self.proposal
        try:
            proposed = self._write()
        except DoesNotFitError as error:
            raise _Stop(Code.DOES_NOT_FIT, str(error)) from None
        if self.intent.told_later:
            self.decision.adapters.append(TOLD_LATER)
        if len(proposed) > proposal.longest and not observation.any_size:
            raise _Stop(Code.SMALL_SAVING, f"under {limits.MIN_SAVING} characters would be saved")
        if observation.ceiling is not None and proposal.size(proposed) > observation.ceiling:
            raise _Stop(Code.OVER_CEILING, "the agent would cut the shorter text")
        return f"{len(observation.text) - len(proposed):,} characters saved"

    def archived(self) -> str:
        assert self.save is not None
        try:
            self.save(self._record())
        except ArchiveError as error:
            raise _Stop(Code.NOT_ARCHIVED, str(error)) from None
        self.decision.id = self.id
        return f"stored as {self.id}"

    def _as_the_run(self) -> Observation:
        """A log gets the rules of the command that wrote it."""
        if not any(self.intent.told_later):
            return self.observation
        return Observation(self.observation.text, command=max(self.intent.told_later, key=len))

    def _outline(self) -> Outline | None:
        if not self.may_cut_a_read or not (self.intent.read or self.intent.beside_a_view):
            return None
        from fonn.engine.compact import outline_of

        read = None if self.intent.read else self.reduction.exact_spans()
        return outline_of(self.intent, self.observation.text, read)

    def _write(self) -> str:
        """A read is cut only if nothing gentler fits."""
        if self.outline:
            return self.proposal.write_cut_read(self.outline)
        census = None if self.compacted else self._compared_with_the_last_run()
        try:
            if self.compacted:
                return self.proposal.write_compacted(self.compacted)
            return self.proposal.write_folded(self.reduction, census, is_a_log=bool(self.intent.told_later))
        except DoesNotFitError:
            if (outline := self._outline()) is None:
                raise
        if self.compacted:
            return self.proposal.write_cut_read(outline)
        return self.proposal.write_diff_beside_a_run(outline, self.reduction, census)

    def _compared_with_the_last_run(self) -> Census | None:
        if self.at is None or not (self.over_budget or self.reduction.findings.has_problems()):
            return None
        from fonn.engine.last_run import census_since, last_run

        earlier = last_run(self.observation, self.at)
        return census_since(self.reduction, earlier, self.settings) if earlier else None

    def _may_change_json(self) -> bool:
        """Only where the agent would cut it anyway, or where it is a log and the level allows that."""
        if self.intent.read or self.observation.identical_only:
            return False
        if self.over_budget:
            return True
        return self.settings.level == "similar" and is_log_record(self.observation.text[:100_000].partition("\n")[0])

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
            budget=self.proposal.budget_used,
            whole=observation.whole,
        )


_CHECKS: tuple[tuple[str, Callable[[_Run], str]], ...] = (
    (Step.MODE, _Run.mode),
    (Step.PLAIN_TEXT, _Run.plain_text),
    (Step.NOT_FILTERED, _Run.not_already_filtered),
    (Step.LENGTH, _Run.length),
    (Step.RECOGNISED, _Run.recognised),
    (Step.SAFE_REDUCTION, _Run.safe_reduction),
    (Step.MINIMUM_SAVING, _Run.minimum_saving),
    (Step.ARCHIVED, _Run.archived),
)
