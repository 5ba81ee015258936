"""`fonn install`: put fonn's hook into an agent's settings."""

from __future__ import annotations

import os
from dataclasses import dataclass, replace
from pathlib import Path

import click

from fonn import hosts, settings
from fonn.commands import confirm, harmless, options
from fonn.install import changes, config, versions
from fonn.install.plan import InstallError, Setup
from fonn.reports.terminal import printable
from fonn.settings.loading import load_settings
from fonn.system import WINDOWS, shells


@dataclass(frozen=True)
class _Request:
    settings: dict[str, object]
    rewrite: bool | None
    project: Path | None
    hooks_only: bool
    yes: bool


@click.command("install", short_help="Add fonn to an agent.")
@click.argument("name", metavar="[HOST]", required=False, type=click.Choice(hosts.NAMES, case_sensitive=False))
@options.yes
@options.project
@options.mode
@click.option(
    "--rewrite/--no-rewrite", default=None, help="Rewrite test and build commands to go through fonn (claude, codex)."
)
@click.option("--trap/--no-trap", default=None, help="Reach the output of failing commands (claude; on by default).")
@click.option("--mcp/--no-mcp", default=None, help="Fold identical lines in MCP results (claude).")
@click.option("--hooks", is_flag=True, help="Install only settings hooks, without the hook module (claude).")
def command(name: str | None, yes: bool, project: bool, hooks: bool, rewrite: bool | None, **flags: object) -> None:
    """Add fonn to an agent: claude, codex, hermes, gemini, opencode, copilot or pi.

    Shows the change to the agent's settings, and asks first. With no HOST, offers each agent that it finds.
    --mode, --rewrite, --trap and --mcp are saved to config.toml. --yes declines further offers, such as the rewrite.
    Install again after you move fonn.
    """
    chosen = {setting: value for setting, value in flags.items() if value is not None}
    if WINDOWS and (rewrite or chosen.get("trap")):
        raise click.UsageError("--rewrite and --trap are off on Windows, where they have not been tested")
    request = _Request(chosen, rewrite, Path.cwd() if project else None, hooks, yes)
    if name is None:
        succeeded = _offer_each(request)
    elif rewrite and name not in settings.REWRITING_HOSTS:
        raise click.UsageError(f"--rewrite is for {' and '.join(settings.REWRITING_HOSTS)}; {name} needs none")
    else:
        succeeded = _install(name, request)
    if not succeeded:
        raise SystemExit(1)


def _offer_each(request: _Request) -> bool:
    """One agent's trouble does not stop the others. An offer that the user declines is no failure."""
    present = [name for name in hosts.NAMES if _is_present(name)]
    if not present:
        raise click.ClickException(f"no agent was found; name one: fonn install {'|'.join(hosts.NAMES)}")
    click.echo(f"Found {', '.join(hosts.load(name).title for name in present)}.")
    succeeded = True
    for name in present:
        click.echo()
        try:
            _install(name, request)
        except InstallError as error:
            click.echo(f"Error: {printable(str(error))}", err=True)
            succeeded = False
    return succeeded


def _is_present(name: str) -> bool:
    host = hosts.load(name)
    return bool(shells.find_program(host.program)) or host.plan(Setup(settings.Settings())).agent_folder.is_dir()


def _install(name: str, request: _Request) -> bool:
    host, in_force = hosts.load(name), load_settings()
    version = versions.of_program(host.program)
    if too_old := host.too_old(version):
        raise InstallError(f"{too_old}. Nothing was changed: upgrade {host.title}, and run this again")
    setup, work = _work(name, request, Setup(in_force, request.project, version, request.hooks_only))
    question = f"Install fonn for {host.title}?"
    if work.changes and not confirm.confirmed(work, host.plan(setup).notes, question, request.yes):
        click.echo("Nothing was changed.")
        return False
    work.apply()
    installed = (
        f"fonn is {'now' if work.changes else 'already'} installed for {host.title}, in {setup.settings.mode} mode"
    )
    if missed := host.missed_without_rewrite(setup):
        click.echo(f"{installed}, but without the rewrite.")
        confirm.paragraph(missed)
        if request.rewrite is None and not request.yes and not WINDOWS:
            setup = _offer_the_rewrite(name, request, setup)
    else:
        click.echo(f"{installed}.")
    if version is None:
        confirm.paragraph(host.version_unknown())
    harmless.review(host, setup, request.yes)
    for step in host.plan(setup).next_steps:
        confirm.paragraph(step)
    if os.environ.get("FONN_HOME"):
        click.echo("FONN_HOME is set: start the agent with the same value.")
    click.echo("`fonn doctor` checks that it works.")
    return True


def _work(name: str, request: _Request, setup: Setup) -> tuple[Setup, changes.Work]:
    """The setup with the request's settings in it, and the changes that bring it about."""
    chosen = dict(request.settings)
    if request.rewrite is not None and name in settings.REWRITING_HOSTS:
        chosen |= config.rewriting(setup.settings, name, request.rewrite)
    setup = replace(setup, settings=setup.settings.replace(**chosen))
    work = changes.to_install(hosts.load(name).plan(setup))
    if change := config.change(chosen):
        work.changes.insert(0, change)
    return setup, work


def _offer_the_rewrite(name: str, request: _Request, setup: Setup) -> Setup:
    """Returns the setup that is installed afterwards."""
    rewriting, work = _work(name, replace(request, rewrite=True), setup)
    click.echo()
    confirm.show(work, hosts.load(name).plan(rewriting).notes)
    if not confirm.accepted("Turn on the rewrite?"):
        click.echo("The rewrite stays off, so the default models' output is not shortened.")
        return setup
    work.apply()
    click.echo("The rewrite is on.")
    return rewriting
