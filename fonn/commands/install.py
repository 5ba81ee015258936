"""`fonn install`: put fonn's hook into an agent's settings."""

from __future__ import annotations

import os
import shutil
from pathlib import Path

import click

from fonn import hosts, settings
from fonn.commands import confirm, options
from fonn.install import changes, config, versions
from fonn.install.plan import InstallError, Setup
from fonn.settings.loading import load_settings


@click.command("install", short_help="Add fonn to an agent.")
@click.argument("name", metavar="[HOST]", required=False, type=click.Choice(hosts.NAMES, case_sensitive=False))
@options.yes
@options.project
@options.mode
@click.option("--rewrite/--no-rewrite", default=None, help="Rewrite test and build commands (claude, codex).")
@click.option(
    "--trap/--no-trap", default=None, help="Reach failing commands with an EXIT trap (claude; on by default)."
)
@click.option("--mcp/--no-mcp", default=None, help="Fold identical lines in MCP results (claude).")
@click.option("--hooks", is_flag=True, help="Use hooks in the settings file, not a hook module (claude).")
def command(name: str | None, yes: bool, project: bool, hooks: bool, rewrite: bool | None, **flags: object) -> None:
    """Add fonn to an agent: claude, codex, hermes, gemini, opencode, copilot or pi.

    Shows a diff and asks first. With no HOST, offers each agent that it finds. The options that are
    settings are saved to config.toml. Run it again after you move fonn.
    """
    chosen = {setting: value for setting, value in flags.items() if value is not None}
    if name:
        if rewrite and name not in settings.REWRITING_HOSTS:
            raise click.UsageError(f"--rewrite is for {' and '.join(settings.REWRITING_HOSTS)}; {name} needs none")
        if not _install(name, chosen, rewrite, project, hooks, yes):
            raise SystemExit(1)
        return
    present = [name for name in hosts.NAMES if _is_present(name)]
    if not present:
        raise click.ClickException(f"no agent was found; name one: fonn install {'|'.join(hosts.NAMES)}")
    click.echo(f"Found {', '.join(hosts.load(name).title for name in present)}.")
    failed = False
    for name in present:
        click.echo()
        try:
            _install(name, chosen, rewrite, project, hooks, yes)
        except InstallError as error:
            click.echo(f"Error: {error}", err=True)
            failed = True
    raise SystemExit(int(failed))


def _is_present(name: str) -> bool:
    host = hosts.load(name)
    return bool(shutil.which(host.program)) or host.plan(Setup(settings.Settings())).agent_folder.is_dir()


def _install(name: str, chosen: dict[str, object], rewrite: bool | None, project: bool, hooks: bool, yes: bool) -> bool:
    host, in_force = hosts.load(name), load_settings()
    if rewrite is not None and name in settings.REWRITING_HOSTS and rewrite != (name in in_force.rewrite):
        chosen = chosen | {"rewrite": tuple(sorted({*in_force.rewrite} ^ {name}))}
    in_force = in_force.replace(**chosen)
    plan = host.plan(Setup(in_force, Path.cwd() if project else None, versions.of_program(host.program), hooks))
    work = changes.to_install(plan)
    if change := config.change(chosen):
        work.changes.insert(0, change)
    if work.changes and not confirm.confirmed(work, plan.notes, f"Install fonn for {host.title}?", yes):
        click.echo("Nothing was changed.")
        return False
    work.apply()
    click.echo(f"fonn is {'now' if work.changes else 'already'} installed for {host.title}, in {in_force.mode} mode.")
    for step in plan.next_steps:
        confirm.paragraph(step)
    if os.environ.get("FONN_HOME"):
        click.echo("FONN_HOME is set: start the agent with the same value.")
    click.echo("`fonn doctor` checks that it works.")
    return True
