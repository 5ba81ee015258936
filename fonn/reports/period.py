"""The `--days` of a report, and what to say when the archive has nothing for it."""

from __future__ import annotations

from datetime import date, datetime, timedelta

import click

from fonn.reports.layout import counted

days_option = click.option(
    "--days", type=click.IntRange(1, 10_000), metavar="N", help="Only the last N days, today being the first."
)

EMPTY_ARCHIVE = (
    "Nothing is archived yet. `fonn audit` shows what fonn would save on your past sessions, `fonn install` "
    "turns it on, and `fonn doctor` checks that it runs."
)


def start_of(days: int | None) -> float:
    """The local midnight at which the last `days` days began."""
    if days is None:
        return 0
    return datetime.combine(date.today() - timedelta(days - 1), datetime.min.time()).timestamp()


def nothing_archived(days: int | None, archived: int) -> str:
    if days is None or not archived:
        return EMPTY_ARCHIVE
    return f"Nothing was archived in the last {counted(days, 'day')}. Leave out --days for all {archived:,}."
