"""`fonn list`: the newest archived outputs."""

from __future__ import annotations

from dataclasses import asdict
from itertools import islice

import click

from fonn.commands import options
from fonn.engine import archiving
from fonn.reports.layout import local_time
from fonn.reports.printing import print_json
from fonn.reports.terminal import one_line


@click.command("list")
@click.option(
    "-n", "--limit", type=click.IntRange(1, 10**9), default=20, show_default=True, metavar="N", help="How many."
)
@options.as_json
def command(limit: int, as_json: bool) -> None:
    """List archived outputs, newest first. Sizes are in characters."""
    entries = list(islice(archiving.opened().entries(), limit))
    if as_json:
        print_json([asdict(entry) for entry in entries])
        return
    if not entries:
        click.echo("Nothing is archived yet. Run `fonn install`, or pipe a long output into `fonn filter`.")
        return
    row = "{:8}  {:16}  {:8}  {:7}  {:>4}  {:>10}  {:>9}  {}"
    click.echo(row.format("ID", "TIME", "AGENT", "MODE", "EXIT", "ORIGINAL", "SHORTENED", "COMMAND"))
    for entry in entries:
        when = local_time(entry.created)
        how = (
            one_line(entry.agent, 8) or "-",
            one_line(entry.mode, 7),
            "-" if entry.exit_code is None else entry.exit_code,
        )
        sizes = (f"{entry.original_size:,}", f"{entry.proposed_size:,}")
        click.echo(row.format(entry.id, when, *how, *sizes, one_line(entry.command, 60) or "-"))
