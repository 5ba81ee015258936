"""`fonn hook check`, and the help for `fonn hook`. `fonn hook HOST` itself turns off earlier, in `__main__`."""

from __future__ import annotations

import os

import click

from fonn import hosts, paths, settings
from fonn.engine.observation import Observation
from fonn.hosts.claude.rewrite import rewritten as rewritten_for_claude
from fonn.hosts.codex import other_hooks as codex_hooks
from fonn.hosts.codex.rewrite import rewritten as rewritten_for_codex
from fonn.hosts.shared.other_hooks import why_stand_back
from fonn.reports import watching
from fonn.reports.terminal import printable
from fonn.run.rewrite import Declined
from fonn.settings.loading import load_settings


@click.group("hook", subcommand_metavar="HOST | check COMMAND", epilog=f"Hosts: {', '.join(hosts.NAMES)}.")
def command() -> None:
    """Answer an agent's hook, or check a command.

    Installed hooks run `fonn hook HOST`. It reads one event on stdin, may print a reply, and always exits 0.
    """


@command.command("check", short_help="Say what fonn would do with a command.")
@click.option(
    "--host",
    type=click.Choice(hosts.NAMES, case_sensitive=False),
    help="By default, the agent that has the rewrite on, or else codex.",
)
@click.argument("command_line", metavar="COMMAND")
def check(host: str | None, command_line: str) -> None:
    """Say whether fonn would see COMMAND's output before its pipe, and how it would rewrite COMMAND. Nothing is run.

    \b
      fonn hook check 'pytest 2>&1 | tail -30'
    """
    in_force = load_settings()
    call = Observation("", command=command_line, agent=host or "", folder=paths.working_folder())
    watched = printable(watching.verdict(call, in_force))
    host = host or ("claude" if in_force.rewrite == ("claude",) else "codex")
    try:
        click.echo("\n".join(map(printable, _rewritten(host, command_line, in_force).split("\n"))))
    except Declined as reason:
        click.echo(f"Not rewritten: {printable(str(reason))}.")
        click.echo(watched)
        return
    # A script may take the rewritten command from stdout.
    click.echo(watched, err=True)
    if in_force.mode == "off":
        click.echo("The mode is off, so nothing is rewritten for now.", err=True)
    elif host not in in_force.rewrite:
        click.echo(f"Rewriting is off for {host}. To turn it on: fonn install {host} --rewrite", err=True)


def _rewritten(host: str, command_line: str, in_force: settings.Settings) -> str:
    if host not in settings.REWRITING_HOSTS:
        raise Declined(f"fonn rewrites no command for {hosts.load(host).title}")
    if host == "claude":
        return rewritten_for_claude(command_line)
    if reason := why_stand_back(codex_hooks.on("PreToolUse", os.getcwd()), in_force):
        raise Declined(reason)
    return rewritten_for_codex(command_line, os.getcwd())
