"""`fonn filter`: stdin to stdout."""

from __future__ import annotations

import sys

import click

from fonn import errorlog, limits, paths
from fonn.commands import options
from fonn.settings import Settings, SettingsError
from fonn.settings.loading import load_settings
from fonn.store.record import to_bytes, to_text
from fonn.system import launcher, processes, streams, worker


class _PassesOnBadUsage(click.Command):
    """A mistyped flag must not swallow the output of the command that is piped in."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        try:
            return super().parse_args(ctx, args)
        except click.UsageError:
            if not sys.stdin.isatty():
                streams.pass_on_stdin()
            raise


@click.command("filter", cls=_PassesOnBadUsage)
@options.command_line
@options.exit_code
@options.mode
@options.level
@options.budget
def command(command_line: str, exit_code: int | None, mode: str | None, level: str | None, budget: int | None) -> None:
    """Shorten the output on stdin, and archive the original.

    Whatever cannot be shortened or archived is printed as it came, and the status is still 0.

    \b
      pytest -v 2>&1 | fonn filter --command 'pytest -v'
    """
    received = _Received()
    shorter = None
    try:
        with processes.signals_raised():
            trouble = received.read()
            if received.is_all:
                shorter, trouble = _attempt(received.chunks, command_line, exit_code, budget, mode=mode, level=level)
    except processes.Signalled as stop:
        # Ctrl-C, or an agent's timeout, ends the whole pipe. What the command had printed is still wanted.
        received.print_held()
        processes.end_with(-stop.number)
    if shorter is None:
        received.pass_on()
    else:
        click.echo(shorter, nl=False)
    if not received.is_all:
        errorlog.record("filter", f"stepped aside: {trouble}")
    if trouble:
        streams.warn(f"left unchanged: {trouble}")


class _Received:
    """What has come in on stdin. It stays in chunks, because there may be no memory left for a copy."""

    def __init__(self) -> None:
        self.chunks: list[bytes] = []
        self.is_all = False

    def read(self) -> str:
        """Read to the end, or say why the rest was left."""
        size = 0
        try:
            while size <= limits.MAX_INPUT:
                # The place is made first, so that running out of memory cannot drop what has been read.
                self.chunks.append(b"")
                self.chunks[-1] = streams.read_chunk()
                if not self.chunks[-1]:
                    self.is_all = True
                    return ""
                size += len(self.chunks[-1])
        except MemoryError:
            return "there is not enough memory to hold it"
        except OSError as error:
            self.print_held()
            raise click.ClickException(f"stdin cannot be read: {error.strerror}") from None
        return f"{limits.OVER_THE_LIMIT} {limits.MAX_INPUT:,} bytes"

    def print_held(self) -> None:
        for chunk in self.chunks:
            click.echo(chunk, nl=False)
        self.chunks.clear()

    def pass_on(self) -> None:
        self.print_held()
        if not self.is_all:
            streams.pass_on_stdin()


def _attempt(
    chunks: list[bytes], command_line: str, exit_code: int | None, budget: int | None, **flags: object
) -> tuple[bytes | None, str]:
    """The shorter output if there is one, and any trouble on the way."""
    try:
        in_force = load_settings(**flags)
        return worker.apart(lambda: _shortened(chunks, command_line, exit_code, budget, in_force))
    except SettingsError as error:
        return None, str(error)
    except Exception as error:  # Nothing may cost the command its output.
        trouble = str(error) or type(error).__name__
        errorlog.record("filter", trouble)
        return None, trouble


def _shortened(
    chunks: list[bytes], command_line: str, exit_code: int | None, budget: int | None, in_force: Settings
) -> tuple[bytes | None, str]:
    from fonn.engine.filtering import filtered
    from fonn.engine.observation import Observation

    text = to_text(b"".join(chunks))
    observation = Observation(
        text,
        command=command_line,
        exit_code=exit_code,
        folder=paths.working_folder(),
        native_size=min(len(text), budget or len(text)),
        budget=budget,
    )
    decision = filtered(observation, in_force, launcher.show_command_on_path())
    if decision.replacement is None:
        return None, decision.trouble
    return to_bytes(decision.replacement), ""
