"""Options that several commands share."""

from __future__ import annotations

import click

from fonn import limits
from fonn.settings import LEVELS, MODES

mode = click.option(
    "--mode",
    type=click.Choice(MODES, case_sensitive=False),
    help="filter shortens; observe archives what it would shorten but delivers the original; off does nothing.",
)
level = click.option("--level", type=click.Choice(LEVELS, case_sensitive=False), help="How much may be folded.")
command_line = click.option(
    "--command", "command_line", default="", metavar="TEXT", help="The command that printed the output."
)
exit_code = click.option("--exit-code", type=click.IntRange(-(2**31), 2**32), metavar="N", help="Its exit status.")
budget = click.option(
    "--budget",
    type=click.IntRange(min=limits.MIN_BUDGET, max=limits.MAX_INPUT),
    metavar="N",
    help="Cut what is still longer than N characters, least important first.",
)
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
yes = click.option("-y", "--yes", is_flag=True, help="Do not ask.")
project = click.option("--project", is_flag=True, help="For the project in the current folder, not for the user.")
