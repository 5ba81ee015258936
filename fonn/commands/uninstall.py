"""`fonn uninstall`: take out what `fonn install` put in."""

from __future__ import annotations

from enum import Enum, auto
from pathlib import Path

import click

from fonn import hosts, paths, settings
from fonn.commands import confirm, options
from fonn.engine import forgetting
from fonn.hosts import claude_plugin
from fonn.hosts.claude import copies
from fonn.install import changes, config
from fonn.install.plan import InstallError, Setup
from fonn.reports.terminal import printable
from fonn.settings.loading import load_settings
from fonn.store.archive import Archive
from fonn.store.record import ArchiveError


class _Outcome(Enum):
    ABSENT = auto()
    REMOVED = auto()
    KEPT = auto()


@click.command("uninstall", short_help="Remove fonn from an agent.")
@click.argument("name", metavar="[HOST]", required=False, type=click.Choice(hosts.NAMES, case_sensitive=False))
@click.option("--all", "everywhere", is_flag=True, help="From every agent.")
@options.yes
@options.project
def command(name: str | None, everywhere: bool, yes: bool, project: bool) -> None:
    """Remove what `fonn install` added, after showing the change.

    config.toml and the archive stay. --all offers to remove the archive; --yes declines that.
    """
    if bool(name) == everywhere:
        raise click.UsageError(f"name one agent ({', '.join(hosts.NAMES)}), or give --all")
    folder = Path.cwd() if project else None
    outcomes = {_uninstall(name, folder, yes)} if name else _uninstall_each(folder, yes)
    if name in (None, "claude") and claude_plugin.is_enabled():
        click.echo(
            f"fonn is a plugin of Claude Code. To remove that, run `claude plugin uninstall {claude_plugin.NAME}`."
        )
    elif outcomes == {_Outcome.ABSENT}:
        agent = hosts.load(name).title if name else "any agent"
        where = "in this project" if project else "for this user; --project looks in the current folder"
        click.echo(f"fonn is not installed for {agent} {where}.")
    if everywhere and not project and _Outcome.KEPT not in outcomes:
        if _Outcome.REMOVED in outcomes:
            click.echo("An install that was made with --project stays until you give --project in its folder.")
        copies.remove_all()
        _offer_to_remove_the_archive(yes)
    elif _Outcome.REMOVED in outcomes:
        click.echo(f"Originals stay in {paths.data_dir()} until `fonn forget --all`.")
    if _Outcome.KEPT in outcomes:
        raise SystemExit(1)


def _offer_to_remove_the_archive(yes: bool) -> None:
    archive = Archive(paths.archive_file())
    try:
        held = forgetting.holdings(archive)
        if not held:
            # The error log and the notes of running commands would never expire.
            forgetting.forget_all(archive)
            return
    except ArchiveError as error:
        confirm.paragraph(f"The files in {paths.data_dir()} stay, since {error}.")
        return
    confirm.paragraph(
        f"{paths.data_dir()} holds {held}, with any secrets in them. Without fonn, nothing there expires."
    )
    if not yes and confirm.accepted("Remove the archive?"):
        forgetting.remove_archive(archive)
        click.echo("The archive is removed.")
    else:
        click.echo("The archive stays until `fonn forget --all`.")


def _uninstall_each(project: Path | None, yes: bool) -> set[_Outcome]:
    """One agent's trouble does not stop the others."""
    outcomes = set()
    for name in hosts.NAMES:
        if project and not hosts.load(name).has_project_scope:
            continue
        try:
            outcomes.add(_uninstall(name, project, yes))
        except InstallError as error:
            click.echo(f"Error: {printable(str(error))}", err=True)
            outcomes.add(_Outcome.KEPT)
    return outcomes


def _uninstall(name: str, project: Path | None, yes: bool) -> _Outcome:
    host = hosts.load(name)
    try:
        in_force = load_settings()
    except settings.SettingsError:
        # A broken config must not keep anyone from leaving.
        in_force = settings.Settings()
    work = changes.to_uninstall(host.plan(Setup(in_force, project)))
    if not work.changes:
        return _Outcome.ABSENT
    if not project and (change := config.change(config.rewriting(in_force, name, wanted=False))):
        work.changes.append(change)
    if not confirm.confirmed(work, (), f"Remove fonn from {host.title}?", yes):
        click.echo("Nothing was changed.")
        return _Outcome.KEPT
    work.apply()
    if name == "claude":
        copies.disarm_sessions()
    click.echo(f"fonn is removed from {host.title}.")
    return _Outcome.REMOVED
