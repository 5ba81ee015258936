"""The command line. Each subcommand is the `command` of a module in `commands/`, loaded when it is called."""

from __future__ import annotations

import importlib
from typing import Any

import click

from fonn import __version__
from fonn.install.plan import InstallError
from fonn.settings import SettingsError
from fonn.store.record import ArchiveError

COMMANDS = (
    "install", "uninstall", "doctor", "mode", "trust", "formats",
    "show", "list", "search", "forget",
    "audit", "explain", "stats", "ui",
    "filter", "run", "hook", "completion",
)  # fmt: skip


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = importlib.import_module(f"fonn.commands.{cmd_name}").command
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (ArchiveError, InstallError, SettingsError) as error:
            raise click.ClickException(str(error)) from None


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(__version__, "--version", prog_name="fonn", message="%(prog)s %(version)s")
def cli() -> None:
    """Shorten the shell output that a coding agent reads, and keep every original.

    Start with `fonn audit`, then `fonn install`. A mistake in usage exits 2, and any other error 1.
    """
