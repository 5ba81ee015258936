"""`fonn stats`: what fonn has saved."""

from __future__ import annotations

import click

from fonn.commands import options
from fonn.engine import archiving
from fonn.reports import period, stats_text
from fonn.reports.printing import print_json, print_lines
from fonn.reports.stats import GROUPINGS, Stats

_ROWS_IN_OVERVIEW = 10


@click.command("stats")
@click.option(
    "--by",
    "groupings",
    type=click.Choice(GROUPINGS, case_sensitive=False),
    multiple=True,
    help="Print only this table, with all its rows. May be repeated.",
)
@period.days_option
@options.as_json
def command(groupings: tuple[str, ...], days: int | None, as_json: bool) -> None:
    """Show what fonn has saved, by day, project, agent and format.

    Savings count against what the agent would have shown, less what was fetched back with `fonn show`.
    """
    archive = archiving.opened()
    stats = Stats(archive.entries(period.start_of(days)))
    advice = period.nothing_archived(days, archive.count()) if stats.is_empty else None
    if as_json:
        print_json(stats.as_json() | {"advice": advice})
    elif advice:
        print_lines([advice])
    else:
        print_lines(stats_text.lines(stats, groupings or GROUPINGS, None if groupings else _ROWS_IN_OVERVIEW))
