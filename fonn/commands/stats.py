"""`fonn stats`: what fonn has saved."""

from __future__ import annotations

import click

from fonn.commands import options
from fonn.engine import archiving
from fonn.reports import period, stats_text
from fonn.reports.printing import print_json, print_lines
from fonn.reports.stats import GROUPINGS, Stats
from fonn.reports.stats_left_alone import LEFT_ALONE_GROUPINGS, left_alone_since

_TABLES = (*GROUPINGS, *LEFT_ALONE_GROUPINGS)
_ROWS_IN_OVERVIEW = 10


@click.command("stats")
@click.option(
    "--by",
    "groupings",
    type=click.Choice(_TABLES, case_sensitive=False),
    multiple=True,
    help="Print only this table, with all its rows. May be repeated.",
)
@period.days_option
@options.as_json
def command(groupings: tuple[str, ...], days: int | None, as_json: bool) -> None:
    """Show what fonn has saved, and what it left alone."""
    archive, since = archiving.opened(), period.start_of(days)
    stats = Stats(archive.entries(since), left_alone_since(since))
    advice = _advice(stats, days, archive.count())
    if as_json:
        print_json(stats.as_json() | {"advice": advice})
    else:
        print_lines(stats_text.lines(stats, groupings or _TABLES, None if groupings else _ROWS_IN_OVERVIEW, advice))


def _advice(stats: Stats, days: int | None, archived: int) -> str | None:
    if not stats.has_nothing_archived:
        return None
    if stats.left_alone.total.outputs and not archived:
        return "Nothing is archived yet: fonn has seen long outputs, and has left each of them alone."
    return period.nothing_archived(days, archived)
