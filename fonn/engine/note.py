"""A note that is added to the part of a run that the model reads: what that part leaves untold, and a footer."""

from __future__ import annotations

import time

from fonn import errorlog, limits
from fonn.engine import archiving, render
from fonn.engine.fit.untold import untold
from fonn.engine.last_run import census_since, last_run
from fonn.engine.observation import Observation
from fonn.engine.plain import why_not_text
from fonn.engine.reduction import Reduction
from fonn.settings import Settings
from fonn.settings.project import with_project
from fonn.shell.intent import Intent, read_intent
from fonn.store.record import NOTE, Record, new_id
from fonn.system.deadline import Deadline

LONGEST = 2_000
END = f"\n{render.OPENING}end of the note. "
"""Only a note of more than one line has this."""
_MISSING = "not shown above:"
_LONGEST_TALLY = 100


def noted(whole: Observation, seen: str, lead: str, settings: Settings, show_command: str, run: str = "") -> str:
    """The note, within `whole.budget`, once `whole` is archived. It is empty if none can be made. Never raises.

    `lead` is its first sentence. `run` is the part of the command that printed `whole`, if not all of it did.
    """
    try:
        with Deadline():
            settings = with_project(settings, whole.folder)
            if record := drafted(whole, seen, lead, settings, show_command, run, at=time.time()):
                archiving.save(record, settings)
    except Exception as error:
        errorlog.record(whole.agent, error)
        return ""
    return record.proposed.removesuffix("\n") if record else ""


def drafted(
    whole: Observation,
    seen: str,
    lead: str,
    settings: Settings,
    show_command: str,
    run: str = "",
    at: float | None = None,
) -> Record | None:
    """The note's record, not yet archived. With `at`, the run is compared with the last one before then."""
    intent = read_intent(run or whole.command, whole.shell)
    if not _may_be_noted(whole, intent, settings):
        return None
    reduction = Reduction(whole, intent, settings)
    if reduction.is_cleaned and render.is_filtered("\n".join(reduction.shown)):
        return None
    earlier = None if at is None else last_run(whole, at, is_a_copy=True)
    return _record(whole, reduction, earlier, seen, lead, settings, show_command)


def _may_be_noted(whole: Observation, intent: Intent, settings: Settings) -> bool:
    if settings.mode == "off" or whole.stand_back or intent.opts_out or intent.read:
        return False
    if settings.rules:
        from fonn.engine.rules import exempts

        if exempts(settings.rules, whole.command):
            return False
    is_within_limits = len(whole.text) <= limits.MAX_INPUT and whole.text.count("\n") <= limits.MAX_LINES
    return is_within_limits and not why_not_text(whole.text) and not render.is_filtered(whole.text)


def _record(
    whole: Observation,
    reduction: Reduction,
    earlier: Record | None,
    seen: str,
    lead: str,
    settings: Settings,
    show_command: str,
) -> Record | None:
    size = render.size_in_bytes if whole.counts_bytes else render.size
    budget, output_id = min(whole.budget or LONGEST, LONGEST), new_id()
    source = "Original" if whole.whole else "What it had printed by then"
    pointer = f"{source}: {show_command} {output_id}, optionally --lines A-B or --grep RE]\n"
    footer = END.lstrip() + pointer
    frame = size(f"{render.OPENING}{lead}. {_MISSING}]\n{footer}") + _LONGEST_TALLY
    census = census_since(reduction, earlier, settings)
    rest = untold(reduction, census, seen, max(budget - frame, 0), size)
    # A count of the failures in a part would read as the run's.
    tally = rest.tally if whole.whole and size(rest.tally) < _LONGEST_TALLY - 2 else ""
    if rest.text:
        heading = f"{tally}; {_MISSING}" if tally else _MISSING.capitalize()
        text = f"{render.OPENING}{lead}. {heading}]\n{rest.text}{footer}"
    else:
        text = f"{render.OPENING}{lead}{tally and f', with {tally}'}. {pointer}"
    if size(text) > budget:
        return None
    return Record(
        id=output_id,
        original=whole.text,
        proposed=text,
        agent=whole.agent,
        session=whole.session,
        folder=whole.folder,
        command=whole.command,
        exit_code=whole.exit_code,
        mode=settings.mode,
        level=settings.level,
        adapters=[NOTE, *reduction.formats()],
        native_size=0,
        budget=budget,
        whole=whole.whole,
    )
