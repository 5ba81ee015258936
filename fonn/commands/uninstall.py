"""`fonn uninstall`: take out what `fonn install` put in."""

from __future__ import annotations

from pathlib import Path

import click

from fonn import hosts, paths, settings
from fonn.commands import confirm, options
from fonn.install import changes, config
from fonn.install.plan import Setup
from fonn.settings.loading import load_settings


@click.command("uninstall")
@click.argument("name", metavar="HOST", type=click.Choice(hosts.NAMES, case_sensitive=False))
@options.yes
@options.project
def command(name: str, yes: bool, project: bool) -> None:
    """Remove fonn from an agent. The archive stays, so old footers still work."""
    host = hosts.load(name)
    try:
        in_force = load_settings()
    except settings.SettingsError:
        # A broken config must not keep anyone from leaving.
        in_force = settings.Settings()
    work = changes.to_uninstall(host.plan(Setup(in_force, Path.cwd() if project else None)))
    if not work.changes:
        where = "in this project" if project else "for this user; --project looks in the current folder"
        click.echo(f"fonn is not installed for {host.title} {where}.")
        return
    if name in in_force.rewrite and not project:
        work.changes += filter(None, [config.change({"rewrite": tuple(sorted({*in_force.rewrite} - {name}))})])
    if not confirm.confirmed(work, (), f"Remove fonn from {host.title}?", yes):
        click.echo("Nothing was changed.")
        raise SystemExit(1)
    work.apply()
    click.echo(f"fonn is removed from {host.title}. Originals stay in {paths.data_dir()} until `fonn forget --all`.")
