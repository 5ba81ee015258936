"""A run behind `| tail`, for the playground, whose text is then what the run printed before the pipe."""

from __future__ import annotations

import re

from fonn.engine import cleanup, note
from fonn.engine.decision import Check, Decision
from fonn.engine.observation import Observation
from fonn.engine.render import OPENING
from fonn.reports.explanation import Explanation
from fonn.settings import Settings
from fonn.settings.project import with_project
from fonn.shell.piped import plan_watch
from fonn.store.record import NOTE, Record
from fonn.system.deadline import Deadline
from fonn.system.shells import shell_words
from fonn.ui import notes
from fonn.watch import arming
from fonn.watch.copies import FailedRun
from fonn.watch.notes import what_happened

_TAIL = re.compile(r"\| *tail\b(?: +(?:-n *|--lines[= ]|-)(\d{1,6}))? *(?:$|[;&\n)])")
_TAILS_DEFAULT = 10


def tried(run: Observation, tail: int, settings: Settings, show_command: str) -> dict[str, object]:
    """The note that would follow the run's last `tail` lines, or the check that says why none would."""
    run.command, run.budget = f"{run.command} 2>&1 | tail -{tail}", None
    decision = Decision(run, settings.mode, settings.level)
    with Deadline():
        decision.body = _note(run, tail, with_project(settings, run.folder), show_command, decision.checks)
    decision.adapters = [NOTE]
    return Explanation(decision).as_json() | {"markers": notes.markers(run.text, decision.body), "tail": tail}


def _note(run: Observation, tail: int, settings: Settings, show_command: str, checks: list[Check]) -> str:
    watch = arming.plan(run.command, run.folder, settings)
    if not watch.runs or watch.runs[-1].may_hide:
        checks.append(Check("watched", False, watch.why_not or "Another filter may be there to hide something."))
        return ""
    piped = watch.runs[-1]
    checks.append(Check("watched", True, run.command))
    if not run.exit_code:
        checks.append(Check("failed", False, "A note follows only a run whose exit code is not 0."))
        return ""
    checks.append(Check("failed", True, f"it exited {run.exit_code}"))
    lead = what_happened(FailedRun(piped.words, run.exit_code, run.text, was_cut_off=False), piped.name)
    seen = "\n".join(cleanup.split_lines(run.text)[-tail:])
    record = note.drafted(run, seen, lead, settings, show_command, shell_words(piped.words))
    return record.proposed if record else f"{OPENING}{lead}]\n"


def fields_for(record: Record) -> dict[str, object]:
    """The playground's fields for an archived note. Its original is the run's output, and not the pipe's."""
    runs, lead = plan_watch(record.command).runs, record.proposed.partition("\n")[0]
    run, tail = next((run for run in runs if run.name in lead), None), _TAIL.search(record.command)
    return {
        "command": shell_words(run.words) if run else record.command,
        "tail": int(tail[1] or _TAILS_DEFAULT) if run and tail else None,
        "budget": None,
    }
