"""Telling an agent how to read an original that is longer than it shows at once."""

from __future__ import annotations

import sys

from fonn import hosts
from fonn.engine import cleanup, render
from fonn.store.record import Record
from fonn.system import launcher


def page_size(record: Record) -> int:
    """The most that the agent which made this record shows of one command."""
    if record.agent in hosts.NAMES:
        return hosts.load(record.agent).shows
    return record.budget or sys.maxsize


def paging_advice(record: Record, part: str, wanted: range | None, searched: bool) -> str:
    """How to read on, if the agent will cut `part`."""
    limit = page_size(record)
    if render.size(part) <= limit:
        return ""
    too_long = f"{render.OPENING}{len(part):,} characters are more than the agent shows at once."
    if searched:
        return f"{too_long} Narrow the pattern, or add --lines A-B]"
    lines = cleanup.split_lines(record.original)
    first = wanted.start if wanted else 0
    count = max(min(part.count("\n", 0, limit * 4 // 5), 1_900), 1)
    page = f"{launcher.show_command()} {record.id} --lines {first + 1}-{first + count}"
    return f"{too_long} Page through the {len(lines):,} lines with: {page}, and so on, or use --grep RE]"
