"""The pipeline as hooks, `fonn filter` and `fonn run` use it: with the archive, a deadline, and failing open."""

from __future__ import annotations

import time

from fonn import errorlog
from fonn.engine import archiving
from fonn.engine.decision import Check, Code, Decision, Step
from fonn.engine.observation import Observation
from fonn.engine.pipeline import Save, decide
from fonn.settings import Settings
from fonn.system.deadline import Deadline


def filtered(
    observation: Observation, settings: Settings, show_command: str, save: Save | None = None, use_signals: bool = True
) -> Decision:
    """Never raises. On any trouble the decision is to deliver the original; `trouble` and the error log say why.

    A caller that gives `save` judges an output piece by piece, and itself counts one that is left alone.
    """
    decision = _decided(observation, settings, show_command, save, use_signals)
    if save is None and decision.stopped_by:
        from fonn.engine import left_alone

        left_alone.count(decision, settings)
    return decision


def _decided(
    observation: Observation, settings: Settings, show_command: str, save: Save | None, use_signals: bool
) -> Decision:
    try:
        with Deadline(use_signals=use_signals):
            # A piece of a run that goes on is no run to compare.
            at = None if save and observation.exit_code is None else time.time()
            save = save or (lambda record: archiving.save(record, settings))
            decision = decide(observation, settings, save, show_command, at)
    except Exception as error:
        errorlog.record(observation.agent or "filter", error)
        decision = Decision(observation, settings.mode, settings.level)
        decision.checks.append(Check(Step.NO_ERROR, False, str(error) or type(error).__name__, Code.ERROR))
        decision.trouble = decision.checks[0].reason
        return decision
    stop = decision.stopped_by
    if stop and stop.code in (Code.NOT_ARCHIVED, Code.TOO_LONG):
        decision.trouble = stop.reason
        errorlog.record(observation.agent or "filter", f"stepped aside: {stop.reason}")
    return decision
