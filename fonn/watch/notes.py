"""The note that follows a pipe's text, for each run that failed before it."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from fonn.engine import note
from fonn.engine.observation import Observation
from fonn.engine.render import OPENING, size_in_bytes
from fonn.settings import Settings
from fonn.shell.piped import PipedRun
from fonn.system import launcher
from fonn.watch import arming
from fonn.watch.copies import FailedRun
from fonn.watch.naming import as_planned, name_of

_BROKEN_PIPE = 141
# With more, none would have room for its failures.
_MOST_TOLD = 3


def note_for(runs: Sequence[FailedRun], call: Observation, settings: Settings, room: int = note.LONGEST) -> str:
    """What to put on a new line after `call.text`, the pipe's text. It is archived by now, and may be empty."""
    if call.stand_back or not runs:
        return ""
    planned = arming.plan(call.command, call.folder, settings).runs
    known = [(run, piped) for run in runs if (piped := as_planned(run.words, planned))]
    leads = [what_happened(run, name_of(run, piped.name, planned, call.command)) for run, piped in known]
    lines = [f"{OPENING}{lead}]" for lead in leads]
    room = min(room, note.LONGEST)
    while lines and _size(lines) > room:
        lines.pop()
    told = [index for index in range(len(lines)) if _has_more_to_tell(*known[index])][:_MOST_TOLD]
    # The shortest first, which leaves what it does not need to the others.
    told.sort(key=lambda index: len(known[index][0].output or ""))
    for position, index in enumerate(told):
        share = size_in_bytes(lines[index]) + (room - _size(lines)) // (len(told) - position)
        lines[index] = _told(known[index][0], leads[index], call, settings, share) or lines[index]
    return "\n".join(lines) if settings.mode == "filter" else ""


def stays_exact(is_cut: bool, its_note: Callable[[], str]) -> bool:
    """Whether a pipe's text may not be shortened, since its note tells what is "not shown above".

    The note is not asked for if the agent would cut the text, so that it can be made for the shorter one.
    """
    return not is_cut and note.END in its_note()


def after(text: str, added: str) -> str:
    return f"{text}{added}" if text.endswith("\n") or not text else f"{text}\n{added}"


def _size(lines: Sequence[str]) -> int:
    return size_in_bytes("\n".join(lines))


def what_happened(run: FailedRun, name: str) -> str:
    if not run.was_cut_off:
        return f"{name} exited {run.status} before the pipe"
    if run.status == _BROKEN_PIPE:
        return f"the filter closed the pipe, which ended {name} early, so its result is not known"
    return f"{name} exited {run.status} after the filter had closed the pipe, which may be the cause"


def _has_more_to_tell(run: FailedRun, piped: PipedRun) -> bool:
    return bool(run.output) and not piped.may_hide and not (run.was_cut_off and run.status == _BROKEN_PIPE)


def _told(run: FailedRun, lead: str, call: Observation, settings: Settings, room: int) -> str:
    unpiped = Observation(
        run.output or "",
        command=call.command,
        exit_code=run.status,
        agent=call.agent,
        session=call.session,
        folder=call.folder,
        whole=not run.was_cut_off,
        budget=room,
        counts_bytes=call.counts_bytes,
    )
    return note.noted(unpiped, call.text, lead, settings, launcher.show_command(), launcher.shell_words(run.words))
