"""`fonn filter`: stdin to stdout."""

from __future__ import annotations

import sys

import click

from fonn import limits, paths, settings
from fonn.commands import options
from fonn.engine.filtering import filtered
from fonn.engine.observation import Observation
from fonn.reports.terminal import write_bytes
from fonn.settings.loading import load_settings
from fonn.store.record import to_bytes, to_text
from fonn.system import errorlog, launcher


class _PassesOnBadUsage(click.Command):
    """A mistyped flag must not swallow the output of the command that is piped in."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        try:
            return super().parse_args(ctx, args)
        except click.UsageError:
            if not sys.stdin.isatty():
                _pass_on_rest()
            raise


@click.command("filter", cls=_PassesOnBadUsage)
@options.command_line
@options.exit_code
@options.mode
@options.level
@options.budget
def command(command_line: str, exit_code: int | None, mode: str | None, level: str | None, budget: int | None) -> None:
    """Shorten the output on stdin, and archive the original.

    \b
    Example:
      pytest -v 2>&1 | fonn filter --command 'pytest -v'

    Whatever cannot be shortened or archived is printed as it came.
    """
    data = sys.stdin.buffer.read(limits.MAX_INPUT + 1)
    try:
        in_force = load_settings(mode=mode, level=level)
    except settings.SettingsError as error:
        return _step_aside(data, str(error))
    if len(data) > limits.MAX_INPUT:
        reason = f"{limits.OVER_THE_LIMIT} {limits.MAX_INPUT:,} bytes"
        errorlog.record("filter", f"stepped aside: {reason}")
        return _step_aside(data, reason)
    text = to_text(data)
    observation = Observation(
        text,
        command=command_line,
        exit_code=exit_code,
        folder=paths.working_folder(),
        native_size=min(len(text), budget or len(text)),
        budget=budget,
    )
    decision = filtered(observation, in_force, launcher.show_command_on_path())
    if decision.trouble:
        return _step_aside(data, decision.trouble)
    return write_bytes(data if decision.replacement is None else to_bytes(decision.replacement))


def _step_aside(data: bytes, reason: str) -> None:
    write_bytes(data)
    if len(data) > limits.MAX_INPUT:
        _pass_on_rest()
    click.echo(f"fonn: left unchanged: {reason}", err=True)


def _pass_on_rest() -> None:
    while chunk := sys.stdin.buffer.read(1 << 20):
        write_bytes(chunk)
