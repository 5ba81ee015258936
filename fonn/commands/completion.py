"""`fonn completion`: the script that completes fonn's commands in a shell."""

from __future__ import annotations

import click
from click import shell_completion

_SHELLS = {
    "bash": shell_completion.BashComplete,
    "zsh": shell_completion.ZshComplete,
    "fish": shell_completion.FishComplete,
}


@click.command("completion")
@click.argument("shell", type=click.Choice(list(_SHELLS), case_sensitive=False))
@click.pass_context
def command(context: click.Context, shell: str) -> None:
    """Print the completion script for a shell.

    \b
      bash, in ~/.bashrc:  eval "$(fonn completion bash)"
      zsh, in ~/.zshrc:    eval "$(fonn completion zsh)"
      fish:                fonn completion fish > ~/.config/fish/completions/fonn.fish
    """
    click.echo(_SHELLS[shell](context.find_root().command, {}, "fonn", "_FONN_COMPLETE").source())
