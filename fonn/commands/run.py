"""`fonn run`: run a command and shorten what it prints."""

from __future__ import annotations

import os
import shutil

import click

from fonn.commands import options
from fonn.system import launcher


@click.command("run", context_settings={"allow_interspersed_args": False})
@click.option("-c", "script", metavar="SCRIPT", help="Run this text in a shell.")
@options.mode
@options.level
@click.argument("words", metavar="[-- COMMAND...]", nargs=-1, type=click.UNPROCESSED)
def command(script: str | None, mode: str | None, level: str | None, words: tuple[str, ...]) -> None:
    """Run a command, shorten its output, and archive the original.

    \b
    Examples:
      fonn run -- pytest -v
      fonn run -c 'make && make test'

    The exit status, signals and stdin pass through, and stderr joins stdout. A long run is shown as it goes.
    Whatever cannot be shortened or archived is printed as it came.
    """
    if bool(words) == (script is not None) or words[:1] == ("",):
        raise click.UsageError("give either a command after --, or a script with -c")
    from fonn.run.running import run

    if script is None:
        run(list(words), launcher.shell_words(list(words)), mode=mode, level=level)
    run([_shell(), "-c", script], script, mode=mode, level=level)


def _shell() -> str:
    """The user's shell, if fonn's lexer reads its language."""
    chosen = os.environ.get("SHELL", "")
    return (os.path.basename(chosen) in ("bash", "zsh") and shutil.which(chosen)) or shutil.which("bash") or "/bin/sh"
