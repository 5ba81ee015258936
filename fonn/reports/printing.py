"""Printing a report."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable
from itertools import islice

import click

from fonn.reports.layout import to_json
from fonn.reports.terminal import write_bytes

_LINES_PER_WRITE = 2_000


def print_lines(lines: Iterable[str]) -> None:
    """Styles reach a terminal only, and a character that it cannot show is spelled out."""
    styled = sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    remaining = iter(lines)
    while batch := list(islice(remaining, _LINES_PER_WRITE)):
        text = "\n".join(batch) + "\n"
        write_bytes((text if styled else click.unstyle(text)).encode(sys.stdout.encoding, "backslashreplace"))


def print_json(value: object) -> None:
    write_bytes(to_json(value, indent=2).encode() + b"\n")
