"""A run behind `| tail`, for the playground, whose text is then what the run printed before the pipe."""

from __future__ import annotations

from fonn.engine import cleanup, note, pipeline
from fonn.engine.decision import Check, Decision
from fonn.engine.observation import Observation
from fonn.engine.render import OPENING
from fonn.reports.explanation import Explanation
from fonn.settings import Settings
from fonn.settings.project import with_project
from fonn.shell.piped import PipedRun
from fonn.store.record import NOTE
from fonn.system.deadline import Deadline
from fonn.system.shells import shell_words
from fonn.ui import notes, piped_commands
from fonn.watch import arming
from fonn.watch.copies import FailedRun
from fonn.watch.notes import stays_exact, what_happened


def tried(run: Observation, tail: int, settings: Settings, show_command: str) -> dict[str, object]:
    """The run's last `tail` lines, and the note that would follow them or the check that says why none would."""
    run.command = piped_commands.behind_tail(run.command, tail)
    printed = "".join(f"{line}\n" for line in cleanup.split_lines(run.text)[-tail:])
    # As in a hook, the budget is for the pipe's text. The note has a limit of its own.
    budget, run.budget = run.budget, None
    is_cut = budget is not None and len(printed) > budget
    shortened = _shortened(printed, run, budget, settings, show_command)
    decision = Decision(run, settings.mode, settings.level)
    decision.adapters, decision.body = [NOTE], ""
    with Deadline():
        settings = with_project(settings, run.folder)
        if piped := _failed_run(run, tail, settings, decision.checks):
            decision.body = _note(run, piped, shortened if is_cut else printed, settings, show_command)
    body = decision.body
    seen = printed if stays_exact(is_cut, lambda: body) else shortened
    return Explanation(decision).as_json() | {
        "markers": notes.markers(run.text, body),
        "tail": tail,
        "piped": {"text": seen, "about": _about(printed, seen, budget)},
    }


def _shortened(printed: str, run: Observation, budget: int | None, settings: Settings, show_command: str) -> str:
    call = Observation(
        printed,
        command=run.command,
        exit_code=0,
        folder=run.folder,
        native_size=min(len(printed), budget or len(printed)),
        budget=budget,
    )
    return pipeline.decide(call, settings, None, show_command).replacement or printed


def _about(printed: str, seen: str, budget: int | None) -> str:
    about = f"{len(seen):,} characters"
    if seen != printed:
        about += f", shortened from {len(printed):,}"
    if budget:
        about += f", {'within' if len(seen) <= budget else 'which the agent would cut to'} the budget of {budget:,}"
    return about


def _failed_run(run: Observation, tail: int, settings: Settings, checks: list[Check]) -> PipedRun | None:
    watch = arming.plan(run.command, run.folder, settings)
    if not watch.runs or watch.runs[-1].may_hide:
        checks.append(Check("watched", False, watch.why_not or "Another filter may be there to hide something."))
        return None
    checks.append(Check("watched", True, run.command))
    if piped_commands.lines_kept(watch.runs[-1].filters) != tail:
        checks.append(Check("only tail", False, "The playground runs no filter but `tail`. Take the others out."))
        return None
    if not run.exit_code:
        checks.append(Check("failed", False, "A note follows only a run whose exit code is not 0."))
        return None
    checks.append(Check("failed", True, f"it exited {run.exit_code}"))
    return watch.runs[-1]


def _note(run: Observation, piped: PipedRun, seen: str, settings: Settings, show_command: str) -> str:
    lead = what_happened(FailedRun(piped.words, run.exit_code or 0, run.text, was_cut_off=False), piped.name)
    record = note.drafted(run, seen, lead, settings, show_command, shell_words(piped.words))
    return record.proposed if record else f"{OPENING}{lead}]\n"
