"""`fonn trust`: let a project's `.fonn.toml` take effect."""

from __future__ import annotations

import click

from fonn import paths
from fonn.adapters import registry
from fonn.commands import options
from fonn.commands.confirm import asked, paragraph
from fonn.reports.terminal import printable
from fonn.settings import project
from fonn.settings.parser import decoded


@click.command("trust", short_help="Let this project's .fonn.toml take effect.")
@options.yes
@click.option("--revoke", is_flag=True, help="Stop trusting the file.")
def command(yes: bool, revoke: bool) -> None:
    """Show this project's .fonn.toml, and ask whether fonn should use it.

    The file does nothing until you trust it, and any edit ends that trust.
    """
    found = project.find(paths.working_folder())
    if found is None:
        raise click.ClickException(f"there is no {project.FILE_NAME} in this folder or above it")
    path = printable(found.path)
    if revoke:
        found.distrust()
        click.echo(f"fonn does not use {path}.")
        return
    # A file with a mistake is refused before the question.
    added = found.values()
    click.secho(path, bold=True)
    for line in decoded(found.path, found.data).replace("\r\n", "\n").rstrip("\n").split("\n"):
        click.echo(f"  {printable(line)}")
    click.echo()
    if found.is_trusted:
        click.echo("You already trust this file.")
        return
    for table in added.formats:
        replaces = f", in place of fonn's own {table['name']}" if table["name"] in registry.CUES else ""
        click.echo(f"It adds the format {table['name']}{replaces}.")
    paragraph("A rule can hide lines from your agent, warnings and errors included. Any edit will end the trust.")
    if not (yes or asked("Trust this file?")):
        raise click.ClickException("nothing was changed")
    found.trust()
    click.echo(f"fonn now uses {path}.")
