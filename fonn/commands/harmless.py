"""Telling the user, after an install, which other hooks make fonn stand back, and asking which are harmless."""

from __future__ import annotations

import sys

import click

from fonn import paths
from fonn.commands import confirm
from fonn.hosts.base import Host
from fonn.hosts.shared.other_hooks import OtherHook, not_harmless
from fonn.install import config
from fonn.install.plan import Setup
from fonn.reports.terminal import printable
from fonn.settings import Settings


def review(host: Host, setup: Setup, yes: bool) -> None:
    others = not_harmless(host.other_hooks(setup), setup.settings)
    if not others:
        return
    confirm.paragraph(
        f"{host.title} has other hooks or plugins that see a command's output. If one of them hides secrets, fonn's "
        "text or `fonn show` could bring them back. So fonn leaves output alone beside these:"
    )
    for other in others:
        click.echo(printable(f"  {other}" + (f", for {other.only_for}" if other.only_for else "")))
    # Only a person can vouch for a hook: neither --yes nor a piped `yes` does.
    if not yes and sys.stdin.isatty():
        others = _ask_about(others, setup.settings)
    if others:
        confirm.paragraph(f"If they never hide anything, name them in {paths.config_file()}:")
        click.echo(printable(f"  {config.naming_as_harmless(setup.settings, [other.name for other in others])}"))


def _ask_about(others: list[OtherHook], in_force: Settings) -> list[OtherHook]:
    """Saves the answers, and returns the hooks that still count."""
    named = [other.name for other in others if confirm.accepted(printable(f"Is `{other.name}` sure to hide nothing?"))]
    if named and (change := config.change({"harmless_hooks": (*in_force.harmless_hooks, *named)})):
        change.apply()
    return [other for other in others if other.name not in named]
