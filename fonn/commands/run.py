"""`fonn run`: run a command and shorten what it prints."""

from __future__ import annotations

import click

from fonn.commands import options
from fonn.run.running import run
from fonn.system import processes, shells


@click.command("run", context_settings={"allow_interspersed_args": False})
@click.option("-c", "script", metavar="SCRIPT", help="Run this text in a shell.")
@options.mode
@options.level
@click.argument("words", metavar="[-- COMMAND...]", nargs=-1, type=click.UNPROCESSED)
def command(script: str | None, mode: str | None, level: str | None, words: tuple[str, ...]) -> None:
    """Run a command, shorten its output, and archive the original.

    The exit status, signals and stdin pass through, and stderr joins stdout. A long run is shown as it goes.

    \b
      fonn run -- pytest -v
      fonn run -c 'make && make test'
    """
    if bool(words) == (script is not None) or words[:1] == ("",):
        raise click.UsageError("give either a command after --, or a script with -c")
    if script is None:
        run(list(words), shells.shell_words(list(words)), mode=mode, level=level)
    run(processes.script_argv(script), script, mode=mode, level=level)
