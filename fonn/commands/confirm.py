"""Showing what an install or uninstall would change, and asking before it does."""

from __future__ import annotations

from collections.abc import Iterable

import click

from fonn.install.changes import Work
from fonn.reports.terminal import printable

_COLOURS = {"+": "green", "-": "red", "@": "cyan"}


def confirmed(work: Work, notes: Iterable[str], question: str, yes: bool) -> bool:
    show(work, notes)
    return yes or asked(question)


def show(work: Work, notes: Iterable[str]) -> None:
    for change in work.changes:
        for line in change.diff():
            click.secho(printable(line), fg=_COLOURS.get(line[:1]))
        click.echo()
    for note in notes:
        paragraph(note)
        click.echo()


def asked(question: str) -> bool:
    try:
        return click.confirm(question)
    except click.Abort:
        raise click.ClickException("no answer, so nothing was changed; --yes skips the question") from None


def accepted(offer: str) -> bool:
    """For a question after the work is done, to which no answer is a no."""
    try:
        return click.confirm(offer)
    except click.Abort:
        click.echo()
        return False


def paragraph(text: str) -> None:
    import textwrap

    click.echo(textwrap.fill(printable(text), 100, break_long_words=False, break_on_hyphens=False))
