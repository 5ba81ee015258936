"""Between a piped command and the playground's two fields for it: the run, and the lines that `tail` keeps."""

from __future__ import annotations

import re
from collections.abc import Sequence

from fonn.engine.render import OPENING
from fonn.shell import lexer, programs, runners, sources
from fonn.shell.lexer import Command
from fonn.shell.piped import PipedRun, pipelines, plan_watch
from fonn.store.record import Record
from fonn.system.shells import shell_words

_TAILS = ("tail", "gtail")
_PASS_ALL_ON = ("tee", "cat")
# As `watch.notes.what_happened` and `watch.naming.name_of` word it.
_LEAD = re.compile(
    rf"{re.escape(OPENING)}(?P<name>.+?)"
    r"(?: \(piped run (?P<place>\d+)(?: of (?P<total>\d+))?(?:, with (?P<own>(?:'[^']*'|\\'|[^'])*?))?"
    r"(?:, in .*)?\))? exited "
)


def behind_tail(command: str, tail: int) -> str:
    """With that `tail` behind its last run, in the place of any that is there."""
    try:
        found = list(pipelines(lexer.parse(command)))
    except lexer.ShellSyntaxError:
        found = []
    if not found:
        return f"{command} 2>&1 | tail -{tail}"
    stages = next((each for each in reversed(found) if runners.name_of_run(each[0].words)), found[-1])
    rest = command[stages[-1].end :]
    while len(stages) > 1 and _program(stages[-1]) in _TAILS:
        stages.pop()
    errors = "" if len(stages) > 1 or stages[0].redirects else " 2>&1"
    return f"{command[: stages[-1].end]}{errors} | tail -{tail}{rest}"


def lines_kept(filters: Sequence[Command]) -> int | None:
    """None unless the filters come to one `tail` of so many lines."""
    match [stage for stage in filters if _program(stage) not in _PASS_ALL_ON]:
        case [stage] if _program(stage) in _TAILS:
            return sources.line_limit("tail", stage.words[1:])
    return None


def fields_for(record: Record) -> dict[str, object]:
    """The playground's fields for an archived note. Its original is one run's output, and not the pipe's.

    What the note leaves in doubt is not guessed.
    """
    runs = _runs_that_fit(record)
    commands, tails = {shell_words(run.words) for run in runs}, {lines_kept(run.filters) for run in runs}
    if len(commands) != 1:
        return {"command": record.command, "tail": None, "budget": None}
    return {"command": commands.pop(), "tail": tails.pop() if len(tails) == 1 else None, "budget": None}


def _runs_that_fit(record: Record) -> list[PipedRun]:
    if not (lead := _LEAD.match(record.proposed)):
        return []
    runs = [run for run in plan_watch(record.command).runs if run.name == lead["name"]]
    if not runs:
        return []
    # The note counts the runs that took place. Those are the ones written, unless one was skipped or repeated.
    is_in_order = not any(map(lexer.starts_a_loop, lexer.parse(record.command)))
    if is_in_order and lead["total"] == str(len(runs)):
        return [runs[int(lead["place"]) - 1]]
    own = {word for part in lexer.parse(lead["own"] or "") for word in part.words}
    return [run for run in runs if own <= set(run.words)] or runs


def _program(stage: Command) -> str:
    return programs.program_name(stage.words[0]) if stage.words else ""
