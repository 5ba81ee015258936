"""`fonn forget`: remove outputs from the archive."""

from __future__ import annotations

import click

from fonn import paths
from fonn.commands import confirm, options
from fonn.engine import archiving
from fonn.reports.layout import counted
from fonn.store import connection, spool
from fonn.store.archive import UnknownIdError
from fonn.store.record import tidy_id


@click.command("forget", short_help="Remove outputs from the archive for good.")
@click.argument("ids", metavar="[ID]...", nargs=-1)
@click.option("--all", "everything", is_flag=True, help="Every output.")
@options.yes
def command(ids: tuple[str, ...], everything: bool, yes: bool) -> None:
    """Remove outputs, and overwrite the space that they took in the archive."""
    if bool(ids) == everything:
        raise click.UsageError("give either ids or --all")
    archive = archiving.opened()
    spooled = spool.ids(paths.spool_dir())
    if everything:
        archived = [entry.id for entry in archive.entries()]
        if (archived or spooled) and not yes and not confirm.asked(f"Forget all {len(archived + spooled):,} outputs?"):
            raise SystemExit(1)
    else:
        wanted = list(dict.fromkeys(map(tidy_id, ids)))
        spooled = [output_id for output_id in wanted if output_id in spooled]
        try:
            archived = [archive.entry(output_id).id for output_id in wanted if output_id not in spooled]
        except UnknownIdError as error:
            raise click.ClickException(f"{error}. Nothing was removed.") from None
    archive.forget(archived)
    for output_id in spooled:
        spool.forget(paths.spool_dir(), output_id)
    click.echo(f"Forgot {counted(len(archived) + len(spooled), 'output')}.")
    for copy in connection.damaged_copies(archive.path):
        click.echo(f"The damaged archive {copy} may still hold outputs; delete it yourself.", err=True)
