"""`fonn doctor`: check an install by running it."""

from __future__ import annotations

from dataclasses import asdict

import click

from fonn.commands import options
from fonn.reports.health import findings
from fonn.reports.layout import counted
from fonn.reports.printing import print_json
from fonn.reports.terminal import printable


@click.command("doctor", short_help="Check an install by running it.")
@options.as_json
def command(as_json: bool) -> None:
    """Try each installed hook on a sample, and check the agent's version, the settings, the archive and recent errors.

    Prints a fix for each problem, and exits 1 if there is any.
    """
    found = list(findings())
    problems = len([finding for finding in found if finding.fix])
    if as_json:
        rows = [{"ok": not finding.fix, **asdict(finding)} for finding in found]
        print_json({"ok": not problems, "findings": rows})
    else:
        for finding in found:
            verdict = click.style("PROBLEM", fg="red") if finding.fix else click.style("ok     ", fg="green")
            click.echo(f"{verdict}  {finding.subject}: {printable(finding.text)}")
            if finding.fix:
                click.echo(f"         Fix: {printable(finding.fix)}")
            for note in finding.notes:
                click.echo(f"         Note: {printable(note)}")
        click.echo(f"\n{counted(problems, 'problem')} found.")
    if problems:
        raise SystemExit(1)
