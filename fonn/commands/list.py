"""`fonn list`: the newest archived outputs."""

from __future__ import annotations

from dataclasses import asdict
from itertools import islice

import click

from fonn.commands import options
from fonn.engine import archiving
from fonn.reports.layout import local_time, table
from fonn.reports.printing import print_json, print_lines
from fonn.reports.terminal import one_line
from fonn.store.archive import Entry
from fonn.store.record import is_note


@click.command("list")
@options.limit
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
    titles = ("ID", "TIME", "AGENT", "MODE", "EXIT", "ORIGINAL", "SHORTENED", "COMMAND")
    print_lines(table(titles, map(_row, entries), left=(0, 1, 2, 3, 7))[1:])


def _row(entry: Entry) -> list[str | int]:
    status = "-" if entry.exit_code is None else str(entry.exit_code)
    about = (entry.id, local_time(entry.created), one_line(entry.agent, 8) or "-", one_line(entry.mode, 7), status)
    shortened = f"note +{entry.proposed_size:,}" if is_note(entry.adapters) else entry.proposed_size
    return [*about, entry.original_size, shortened, one_line(entry.command, 60) or "-"]
