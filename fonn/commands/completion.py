"""`fonn completion`: the script that completes fonn's commands in a shell."""

from __future__ import annotations

import click
from click.shell_completion import BashComplete, FishComplete, ZshComplete

_SHELLS = {shell.name: shell for shell in (BashComplete, ZshComplete, FishComplete)}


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
