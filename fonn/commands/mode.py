"""`fonn mode`: show or set the mode."""

from __future__ import annotations

import os

import click

from fonn import settings
from fonn.install import config
from fonn.settings.loading import load_settings


@click.command("mode", short_help="Show or set the mode: filter, observe or off.")
@click.argument("mode", required=False, type=click.Choice(settings.MODES, case_sensitive=False))
def command(mode: str | None) -> None:
    """Show the mode, or set it for every agent from its next command on.

    \b
      filter   shorten outputs (the default)
      observe  archive what would be shortened, but deliver the original
      off      do nothing
    """
    if mode and (change := config.change({"mode": mode})):
        change.apply()
    in_force = load_settings().mode
    click.echo(mode or in_force)
    if os.environ.get("FONN_MODE") and in_force != mode:
        click.echo(f"Here, FONN_MODE={in_force} overrides config.toml.", err=True)
