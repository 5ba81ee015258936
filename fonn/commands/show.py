"""`fonn show`: an original, whole or in part."""

from __future__ import annotations

import os
import stat
import sys

import click

from fonn.commands import paging
from fonn.engine import archiving, excerpt
from fonn.store.record import to_bytes


def _line_range(context: click.Context, parameter: click.Parameter, text: str | None) -> range | None:
    try:
        return None if text is None else excerpt.parse_range(text)
    except ValueError as error:
        raise click.BadParameter(str(error)) from None


@click.command("show")
@click.argument("output_id", metavar="ID")
@click.option(
    "--lines", metavar="A-B", callback=_line_range, help="Only these lines, as markers number them. Also A, A- and -B."
)
@click.option("--grep", "pattern", metavar="RE", help="Only lines that match this Python regular expression.")
@click.option("-C", "--context", type=click.IntRange(min=0), default=0, metavar="N", help="Lines around each match.")
@click.option("-B", "--before", type=click.IntRange(min=0), metavar="N", help="Lines before each match.")
@click.option("-A", "--after", type=click.IntRange(min=0), metavar="N", help="Lines after each match.")
@click.option("-i", "--ignore-case", is_flag=True, help="Match in any letter case.")
@click.option("-n", "--number", is_flag=True, help="Number the lines.")
def command(
    output_id: str,
    lines: range | None,
    pattern: str | None,
    context: int,
    before: int | None,
    after: int | None,
    ignore_case: bool,
    number: bool,
) -> None:
    """Print the original of a shortened output, byte for byte.

    The ID is in the output's footer. Exits 1 if it is unknown or expired, or if --grep finds nothing.

    \b
      fonn show k3f9qh2m --grep 'FAILED|Error' -C 3
    """
    archive = archiving.opened()
    record = archiving.find(archive, output_id)
    around = (context if before is None else before, context if after is None else after)
    try:
        search = None if pattern is None else excerpt.Search(pattern, ignore_case, *around)
        part = excerpt.select(record.original, lines, search, number)
    except ValueError as error:
        raise click.ClickException(str(error)) from None
    advice = paging.paging_advice(record, part, lines, searched=search is not None)
    merged, reaches_agent = _destination()
    if advice and merged and reaches_agent:
        # At both ends, because some agents keep the head of a long output and others the tail.
        click.echo(advice, err=True)
    archive.count_fetch(record.id, min(len(part), paging.page_size(record)))
    click.echo(to_bytes(part), nl=False)
    if advice and reaches_agent:
        if not part.endswith("\n"):
            click.echo(err=True)
        click.echo(advice, err=True)


def _destination() -> tuple[bool, bool]:
    """Whether stdout and stderr are one stream, and whether an agent may be reading both."""
    if sys.__stdout__ is None or sys.__stderr__ is None:
        return False, False
    out, err = os.fstat(1), os.fstat(2)
    merged = os.path.samestat(out, err)
    # One of the two in a file means that the shell has sent stdout elsewhere.
    redirected = not merged and (stat.S_ISREG(out.st_mode) or stat.S_ISREG(err.st_mode))
    return merged, not (redirected or os.isatty(1) or os.isatty(2))
