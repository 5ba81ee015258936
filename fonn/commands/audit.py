"""`fonn audit`: what fonn would have done to past sessions."""

from __future__ import annotations

import sys
from collections.abc import Generator, Iterable, Sequence
from contextlib import closing
from dataclasses import asdict
from pathlib import Path

import click

from fonn import settings
from fonn.commands import options
from fonn.hosts.shared.calls import Call
from fonn.reports import audit_text, explanation, explanation_text, period
from fonn.reports.audit import Audit, replay
from fonn.reports.grouping import short_path
from fonn.reports.layout import counted
from fonn.reports.printing import print_json, print_lines
from fonn.reports.terminal import printable
from fonn.reports.transcripts import Transcripts, default_folders
from fonn.settings.loading import load_settings
from fonn.system import launcher


@click.command("audit")
@click.argument("paths", metavar="[PATH]...", nargs=-1, type=click.Path(exists=True, readable=False, path_type=Path))
@options.level
@click.option("--show", "change_id", metavar="ID", help="Show one proposed change, line by line.")
@click.option("--all", "everything", is_flag=True, help="Print every row; with --show, every line.")
@period.days_option
@options.as_json
def command(
    paths: tuple[Path, ...], level: str | None, change_id: str | None, everything: bool, days: int | None, as_json: bool
) -> None:
    """Show what fonn would have done to your past sessions.

    Reads Claude Code and Codex transcripts, and runs and stores nothing.
    A PATH is a transcript or a folder of them. Without one, it reads your own.
    """
    in_force = load_settings(level=level)
    transcripts = Transcripts()
    transcripts.add(paths or [folder for folder in default_folders() if folder.is_dir()], period.start_of(days))
    with closing(_with_progress(transcripts, in_force)) as calls:
        if change_id is not None:
            call = _find(calls, change_id)
            calls.close()
            _print_change(call, in_force, everything, as_json)
            return
        audit = Audit(in_force)
        for call in calls:
            audit.add(call)
    advice = None if audit.total.calls else _no_calls(transcripts, paths or default_folders(), days)
    if as_json:
        print_json(_about(transcripts) | audit.as_json() | {"advice": advice})
    elif advice:
        print_lines([printable(advice), *audit_text.problems(transcripts, everything)])
    else:
        print_lines(audit_text.lines(audit, transcripts, everything))


def _with_progress(transcripts: Transcripts, in_force: settings.Settings) -> Generator[Call]:
    size = sum(transcripts.sizes.values())
    with click.progressbar(
        length=size,
        label=f"Replaying {counted(len(transcripts.sizes), 'transcript')}",
        file=sys.stderr,
        hidden=not size or not sys.stderr.isatty(),
        update_min_steps=max(size // 500, 1),
    ) as bar:
        yield from transcripts.calls(in_force, bar.update)
        bar.finish()
        bar.render_progress()


def _find(calls: Iterable[Call], change_id: str) -> Call:
    for call in calls:
        if call.id == change_id.strip().lower() or call.key == change_id:
            return call
    raise click.ClickException(f"no call has the id {change_id!r}; `fonn audit --all` with the same paths lists them")


def _print_change(call: Call, in_force: settings.Settings, everything: bool, as_json: bool) -> None:
    explained = explanation.Explanation(replay(call, in_force, launcher.show_command()))
    if call.uncounted:
        explained.note = f"The audit does not count this change: {call.uncounted}."
    if as_json:
        print_json(explained.as_json())
    else:
        print_lines(explanation_text.lines(explained, brief=not everything))


def _about(transcripts: Transcripts) -> dict[str, object]:
    return {
        "transcripts": len(transcripts.sizes),
        "rows": transcripts.rows,
        "unreadable_rows": transcripts.unreadable_rows,
        "repeated_calls": transcripts.repeated_calls,
        "problems": [asdict(problem) for problem in transcripts.problems],
    }


def _no_calls(transcripts: Transcripts, places: Sequence[Path], days: int | None) -> str:
    files = counted(len(transcripts.sizes), "file")
    if transcripts.problems:
        return f"No shell calls could be read from {files}: {transcripts.problems[0]}."
    if transcripts.sizes:
        found = f"No shell calls were found in {files}."
    else:
        recent = f" from the last {counted(days, 'day')}" if days else ""
        folders = ", ".join(short_path(str(place), 200) for place in places)
        found = f"No transcripts{recent} were found in {folders}, where only .jsonl files are looked for."
    return (
        f"{found} Work with Claude Code or Codex first, or give the path of their transcripts. `fonn ui` has samples."
    )
