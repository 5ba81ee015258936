"""`fonn explain`: why an output was shortened or left alone."""

from __future__ import annotations

import sys

import click

from fonn import limits, paths
from fonn.commands import options
from fonn.engine import archiving
from fonn.engine.observation import Observation
from fonn.reports import explanation, explanation_text
from fonn.reports.printing import print_json, print_lines
from fonn.settings.loading import load_settings
from fonn.store.record import to_text
from fonn.system import launcher

_NOTHING_GIVEN = "give an id from `fonn list`, or pipe an output in: pytest -v 2>&1 | fonn explain"


@click.command("explain")
@click.argument("output_id", metavar="[ID]", required=False)
@options.command_line
@options.exit_code
@options.mode
@options.level
@options.budget
@click.option("--brief", is_flag=True, help="Print only the first and last lines of each fold.")
@options.as_json
def command(
    output_id: str | None,
    command_line: str,
    exit_code: int | None,
    mode: str | None,
    level: str | None,
    budget: int | None,
    brief: bool,
    as_json: bool,
) -> None:
    """Show why an output is shortened or left alone, line by line.

    Explains the archived output ID, or else stdin, and stores nothing. With an ID, the options try other values.
    For a command with a pipe, it also says whether fonn would see the output before the pipe.

    \b
      pytest -v 2>&1 | fonn explain --command 'pytest -v'
    """
    in_force = load_settings()
    record = None if output_id in (None, "-") else archiving.find(archiving.opened(), str(output_id))
    has_options = bool(command_line or mode or level or budget) or exit_code is not None
    if record and not has_options:
        explained = explanation.of_record(record, in_force)
    else:
        observation = (
            explanation.observation_of(record)
            if record
            else Observation(_piped_text(command_line), folder=paths.working_folder())
        )
        observation.command = command_line or observation.command
        observation.exit_code = observation.exit_code if exit_code is None else exit_code
        if budget:
            observation.budget, observation.native_size = budget, min(len(observation.text), budget)
        usual = record or in_force
        tried = in_force.replace(mode=mode or usual.mode, level=level or usual.level)
        explained = explanation.of_trial(observation, tried, launcher.show_command_on_path())
    if as_json:
        print_json(explained.as_json())
    else:
        print_lines(explanation_text.lines(explained, brief))


def _piped_text(command_line: str) -> str:
    is_open = sys.stdin is not None and not sys.stdin.isatty()
    data = sys.stdin.buffer.read(limits.MAX_INPUT + 1) if is_open else b""
    # Whether a pipe is watched depends on the command alone.
    if not data and "|" not in command_line:
        raise click.UsageError(f"stdin is empty; {_NOTHING_GIVEN}" if is_open else _NOTHING_GIVEN)
    if len(data) > limits.MAX_INPUT:
        raise click.ClickException(f"fonn leaves this output alone: {limits.OVER_THE_LIMIT} {limits.MAX_INPUT:,} bytes")
    return to_text(data)
