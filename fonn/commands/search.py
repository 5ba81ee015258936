"""`fonn search`: archived outputs that hold a text."""

from __future__ import annotations

from itertools import islice

import click

from fonn.commands import options
from fonn.engine import archiving
from fonn.reports import period
from fonn.reports.printing import print_json, print_lines
from fonn.reports.search import search


@click.command("search")
@click.argument("words", metavar="TEXT", nargs=-1, required=True)
@click.option("-s", "--case-sensitive", is_flag=True, help="Match the letter case too.")
@options.limit
@period.days_option
@options.as_json
def command(words: tuple[str, ...], case_sensitive: bool, limit: int, days: int | None, as_json: bool) -> None:
    """Find archived outputs by their text or command, newest first.

    TEXT is literal, and is found in folded lines too. Put `--` before one that starts with a dash.
    Exits 0 even if nothing matches.
    """
    text = " ".join(words)
    if not text.strip():
        raise click.BadParameter("it is empty; `fonn list` shows every output", param_hint="TEXT")
    archive = archiving.opened()
    found = list(islice(search(archive, text, match_case=case_sensitive, since=period.start_of(days)), limit + 1))
    hits, more = found[:limit], len(found) > limit
    if more:
        advice = f"Older outputs match too: raise --limit above {limit:,}."
    elif hits:
        advice = "`fonn show ID --lines A-B` prints the lines around a match."
    elif archive.count():
        advice = "No archived output matches. Only outputs that fonn shortened or observed are archived."
    else:
        advice = period.EMPTY_ARCHIVE
    if as_json:
        print_json({"outputs": [hit.as_json() for hit in hits], "more": more, "advice": advice})
    else:
        print_lines([*(line for hit in hits for line in (*hit.lines(), "")), advice])
