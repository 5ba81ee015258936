"""Figures, tables and JSON for a terminal. Whatever passes through here cannot control it."""

from __future__ import annotations

import json
import re
import time
from collections.abc import Iterable, Sequence

import click

from fonn.reports.terminal import printable

Row = Sequence[str | int]
CHARACTERS_PER_TOKEN = 4
_SURROGATE = re.compile("[\ud800-\udfff]")
_NOT_ASCII = re.compile("[^\x00-\x7e]+")


def estimated_tokens(characters: int) -> int:
    return round(characters / CHARACTERS_PER_TOKEN)


def share(part: int, whole: int) -> str:
    return f"{part / whole:.1%}" if whole else "-"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def local_time(seconds: float) -> str:
    return time.strftime("%Y-%m-%d %H:%M", time.localtime(seconds))


def heading(text: str) -> str:
    return click.style(printable(text), bold=True)


def table(
    titles: Sequence[str], rows: Iterable[Row], left: Sequence[int] = (0,), most: int | None = None, hint: str = ""
) -> list[str]:
    """A blank line, the titles and the rows. Columns are aligned to the right, but for those in `left`.

    Past the first `most` rows, a line counts the rest and ends in `hint`.
    """
    from tabulate import tabulate

    cells = [[f"{cell:,}" if isinstance(cell, int) else printable(cell).expandtabs(1) for cell in row] for row in rows]
    if not cells:
        return []
    shown = cells[:most]
    sides = ["left" if column in left else "right" for column in range(len(titles))]
    # As a row, because a header would get padding of its own.
    lines = tabulate([titles, *shown], tablefmt="plain", colalign=sides, disable_numparse=True).split("\n")
    return ["", heading(lines[0]), *lines[1:], *rest(len(cells) - len(shown), hint)]


def rest(count: int, hint: str) -> list[str]:
    return [f"and {count:,} more{hint}"] if count else []


def to_json(value: object, indent: int | None = None) -> str:
    """ASCII JSON. A byte that was not UTF-8 becomes U+FFFD, because strict parsers refuse a lone surrogate."""
    text = _SURROGATE.sub("\ufffd", json.dumps(value, ensure_ascii=False, indent=indent))
    return _NOT_ASCII.sub(lambda run: json.dumps(run[0])[1:-1], text)
