"""`fonn forget`: remove outputs from the archive."""

from __future__ import annotations

import click

from fonn.commands import confirm, options
from fonn.engine import archiving, forgetting
from fonn.hosts.claude import copies
from fonn.reports.layout import counted
from fonn.store.archive import Archive, UnknownIdError
from fonn.store.record import tidy_id


@click.command("forget", short_help="Remove outputs from the archive for good.")
@click.argument("ids", metavar="[ID]...", nargs=-1)
@click.option("--all", "everything", is_flag=True, help="Every output, and all other records of commands and errors.")
@options.yes
def command(ids: tuple[str, ...], everything: bool, yes: bool) -> None:
    """Remove outputs from the archive, and overwrite the space that they took.

    If one ID is wrong, none is removed.
    """
    if bool(ids) == everything:
        raise click.UsageError("give either ids or --all")
    archive = archiving.opened()
    if everything:
        _forget_all(archive, yes)
        return
    wanted = set(map(tidy_id, ids))
    for output_id in sorted(wanted - forgetting.known_ids(archive)):
        try:
            archive.entry(output_id)  # The archive knows why an id is missing.
        except UnknownIdError as error:
            raise click.ClickException(f"{error}. Nothing was removed.") from None
    click.echo(f"Forgot {counted(forgetting.forget(archive, wanted), 'output')}.")
    for warning in forgetting.warnings(archive):
        click.echo(warning, err=True)


def _forget_all(archive: Archive, yes: bool) -> None:
    held = forgetting.holdings(archive)
    if held and not yes and not confirm.asked(f"Forget {held}?"):
        raise SystemExit(1)
    forgetting.forget_all(archive)
    copies.remove_all()
    click.echo(f"Forgot {held or '0 outputs'}.")
