"""Options that several commands share."""

from __future__ import annotations

import click

from fonn import limits
from fonn.settings import LEVELS, MODES

mode = click.option(
    "--mode",
    type=click.Choice(MODES, case_sensitive=False),
    help="Use this mode; see `fonn mode --help`.",
)
level = click.option(
    "--level",
    type=click.Choice(LEVELS, case_sensitive=False),
    help="How much to fold: strict only routine rows, standard also repeats, similar also near repeats.",
)
command_line = click.option(
    "--command",
    "command_line",
    default="",
    metavar="TEXT",
    help="The command that printed the output. It tells a read, which stays exact, from a run.",
)
exit_code = click.option(
    "--exit-code", type=click.IntRange(-(2**31), 2**32), metavar="N", help="That command's exit status."
)
budget = click.option(
    "--budget",
    type=click.IntRange(min=limits.MIN_BUDGET, max=limits.MAX_INPUT),
    metavar="N",
    help="Cut to N characters (at least 200), least important lines first.",
)
limit = click.option(
    "-n",
    "--limit",
    type=click.IntRange(1, 10**9),
    default=20,
    show_default=True,
    metavar="N",
    help="At most N outputs.",
)
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
yes = click.option("-y", "--yes", is_flag=True, help="Do not ask.")
project = click.option("--project", is_flag=True, help="Only for the project in the current folder.")
