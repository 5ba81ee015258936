"""`fonn formats`: list the formats, or check tables against their samples."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from fonn import paths
from fonn.adapters import indexing, registry
from fonn.reports import layout
from fonn.reports.printing import print_lines
from fonn.reports.samples import Trial
from fonn.reports.terminal import printable
from fonn.settings import SettingsError, parser, project
from fonn.settings.loading import load_settings

if TYPE_CHECKING:
    from fonn.adapters.tables.patterns import Entry


@click.command("formats")
@click.argument("wanted", metavar="[NAME|FILE]...", nargs=-1)
def command(wanted: tuple[str, ...]) -> None:
    """List the formats, or check tables against their samples.

    A NAME is one from the list. A FILE holds `[[formats]]` or one table, and need not be trusted yet.
    A check prints each sample as the model would read it, and exits 1 if a table is wrong, has no samples or fails one.
    """
    if not wanted:
        print_lines(_listing())
        return
    tables = [table for one in wanted for table in _tables(one)]
    if failed := [table["name"] for table in tables if not _check(table)]:
        raise click.ClickException(f"the check failed for {', '.join(failed)}")


def _listing() -> list[str]:
    settings, found = load_settings(), project.find(paths.working_folder())
    tables = indexing.table_files()
    rows = {name: ["table" if name in tables else "Python", "built in"] for name in registry.NAMES}
    rows |= {table["name"]: ["table", paths.config_file()] for table in settings.formats}
    ignored = []
    if found and found.is_trusted:
        rows |= {table["name"]: ["table", found.path] for table in found.values().formats}
    elif found:
        ignored = [[table["name"], "table", found.path, "not trusted"] for table in found.values().formats]
    disabled = project.with_project(settings, paths.working_folder()).disabled
    listed = [[name, *row, "disabled" if name in disabled else ""] for name, row in rows.items()]
    return layout.table(("Format", "Kind", "From", ""), sorted(listed + ignored), left=range(4))[1:]


def _tables(wanted: str) -> Iterator[Entry]:
    """A project's table can be checked before it is trusted."""
    if wanted.lower().endswith(".toml"):
        yield from _tables_in(Path(wanted))
        return
    name, found = wanted.lower(), project.find(paths.working_folder())
    own = {table["name"]: table for table in (*load_settings().formats, *(found.values().formats if found else ()))}
    if name in own:
        yield own[name]
    elif name in indexing.table_files():
        yield indexing.read_table(indexing.table_files()[name])
    elif name in registry.NAMES:
        raise click.ClickException(
            f"{name} is written in Python, and has no samples; try an output with `fonn explain`"
        )
    else:
        raise click.ClickException(f"there is no format {printable(wanted)}; `fonn formats` lists them")


def _tables_in(path: Path) -> tuple[Entry, ...]:
    try:
        data = path.read_bytes()
    except OSError as error:
        raise SettingsError(f"{path} cannot be read: {error.strerror}") from None
    if tables := parser.parse_tables(str(path), path.stem, data):
        return tables
    raise click.ClickException(f"{path} holds no [[formats]]")


def _check(table: Entry) -> bool:
    if "samples" not in table:
        print_lines([f"{table['name']}: the table is sound, but has no samples to check it against"])
        return False
    passed = True
    for number, sample in enumerate(table["samples"], 1):
        trial = Trial(table, sample)
        passed &= not trial.problems
        report = [f"  | {line}" for line in trial.delivered.removesuffix("\n").split("\n")]
        report += [f"  note: {note}" for note in trial.notes]
        report += [f"  {line}" for line in (*trial.groups, *trial.problems)]
        verdict = "FAILED" if trial.problems else "ok"
        print_lines([layout.heading(f"{table['name']}, sample {number}: {verdict}"), *map(printable, report)])
    return passed
