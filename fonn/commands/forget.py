"""`fonn forget`: remove outputs from the archive."""

from __future__ import annotations

import click

from fonn.commands import confirm, options
from fonn.engine import archiving, forgetting, left_alone
from fonn.reports.layout import counted
from fonn.store.archive import Archive, UnknownIdError
from fonn.store.record import tidy_id


@click.command("forget", short_help="Remove outputs from the archive for good.")
@click.argument("ids", metavar="[ID]...", nargs=-1)
@click.option("--all", "everything", is_flag=True, help="Every output, and the counts of those left alone.")
@options.yes
def command(ids: tuple[str, ...], everything: bool, yes: bool) -> None:
    """Remove outputs, and overwrite the space that they took in the archive."""
    if bool(ids) == everything:
        raise click.UsageError("give either ids or --all")
    archive = archiving.opened()
    known = forgetting.known_ids(archive)
    wanted = known if everything else set(map(tidy_id, ids))
    for output_id in sorted(wanted - known):
        _refuse(archive, output_id)
    if everything and known and not yes and not confirm.asked(f"Forget all {len(known):,} outputs?"):
        raise SystemExit(1)
    click.echo(f"Forgot {counted(forgetting.forget(archive, wanted), 'output')}.")
    if everything:
        _forget_counts()
    for warning in forgetting.warnings(archive):
        click.echo(warning, err=True)


def _refuse(archive: Archive, output_id: str) -> None:
    """The archive knows why an id is missing."""
    try:
        archive.entry(output_id)
    except UnknownIdError as error:
        raise click.ClickException(f"{error}. Nothing was removed.") from None


def _forget_counts() -> None:
    try:
        left_alone.forget()
    except OSError as error:
        raise click.ClickException(f"{error.filename} cannot be removed: {error.strerror}") from None
