"""fonn for people who build their own agents: `fonn.shorten` and `fonn.show`. Both work from any thread."""

from __future__ import annotations

from dataclasses import dataclass

from fonn import errorlog, limits, paths
from fonn.engine import archiving, excerpt
from fonn.engine.filtering import filtered
from fonn.engine.observation import Observation
from fonn.settings.loading import load_settings
from fonn.store.record import ArchiveError
from fonn.system import launcher


@dataclass(frozen=True)
class Result:
    text: str
    """What the model should read."""
    id: str | None
    """The original's id, or None if `text` is the input."""


class ShowError(LookupError):
    """The original, or the part that was asked for, cannot be given. The message is fit for a model to read."""


def shorten(
    text: str,
    command: str = "",
    exit_code: int | None = None,
    budget: int | None = None,
    *,
    folder: str | None = None,
    show_command: str | None = None,
) -> Result:
    """Shorten a command's output, and archive the original. It never raises: on any trouble it returns the input.

    `command` lets fonn leave reads alone. `budget` is the length at which your agent would cut the text anyway.
    `folder` is where the command ran. `show_command` is what the footer tells the model to run, before the id.
    """
    try:
        if budget is not None and budget < limits.MIN_BUDGET:
            raise ValueError(f"the budget must be at least {limits.MIN_BUDGET}")
        observation = Observation(
            text,
            command=command,
            exit_code=exit_code,
            folder=paths.working_folder() if folder is None else folder,
            native_size=min(len(text), budget or len(text)),
            budget=budget,
        )
        footer_command = show_command or launcher.show_command_on_path()
        decision = filtered(observation, load_settings(), footer_command, use_signals=False)
    except Exception as error:
        errorlog.record("library", error)
        return Result(text, None)
    replacement = decision.replacement
    return Result(text, None) if replacement is None else Result(replacement, decision.id)


def show(
    id: str,
    *,
    lines: str | tuple[int, int] | None = None,
    grep: str | None = None,
    context: int = 0,
    before: int | None = None,
    after: int | None = None,
    ignore_case: bool = False,
    number: bool = False,
) -> str:
    """The original, or a part of it. The options are those of `fonn show`. Raises `ShowError`."""
    if not isinstance(id, str):
        raise ShowError(f"{id!r} is not an id: an output that was not shortened has none")
    if isinstance(lines, tuple):
        lines = f"{lines[0]}-{lines[1]}"
    around = (context if before is None else before, context if after is None else after)
    try:
        if min(around) < 0:
            raise ValueError("the lines around a match cannot be fewer than 0")
        wanted = None if lines is None else excerpt.parse_range(lines)
        search = None if grep is None else excerpt.Search(grep, ignore_case, *around)
        archive = archiving.opened()
        record = archiving.find(archive, id)
        part = excerpt.select(record.original, wanted, search, number)
    except (ArchiveError, ValueError) as error:
        raise ShowError(str(error)) from None
    archive.count_fetch(record.id, len(part))
    return part
