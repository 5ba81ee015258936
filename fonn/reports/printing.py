"""Printing a report."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable
from itertools import islice

import click

from fonn.reports.layout import to_json
from fonn.system import WINDOWS

_LINES_PER_WRITE = 2_000


def print_lines(lines: Iterable[str]) -> None:
    """Styles reach a terminal only, and a character that it cannot show is spelled out."""
    styled = _shows_styles()
    remaining = iter(lines)
    while batch := list(islice(remaining, _LINES_PER_WRITE)):
        text = "\n".join(batch) + "\n"
        click.echo((text if styled else click.unstyle(text)).encode(sys.stdout.encoding, "backslashreplace"), nl=False)


def _shows_styles() -> bool:
    if not sys.stdout.isatty() or os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb":
        return False
    # Windows' old console prints escape codes as text.
    return not WINDOWS or "WT_SESSION" in os.environ


def print_json(value: object) -> None:
    click.echo(to_json(value, indent=2).encode())
