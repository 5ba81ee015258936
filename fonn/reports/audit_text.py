"""An `Audit` for a terminal."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from fonn.reports.audit import Audit, Change, Tally, ranked
from fonn.reports.grouping import short_path
from fonn.reports.layout import CHARACTERS_PER_TOKEN, Row, counted, estimated_tokens, heading, rest, share, table
from fonn.reports.reruns import PipedRuns
from fonn.reports.terminal import one_line, printable
from fonn.reports.transcripts import Transcripts

_MOST_ROWS = 10
_HINT = ", which --all prints"


def lines(audit: Audit, transcripts: Transcripts, everything: bool) -> Iterator[str]:
    most = None if everything else _MOST_ROWS
    yield from _headline(audit, transcripts)
    yield from _pipes(audit.pipes.total)
    levels = [(f"{level} *" if level == audit.level else level, tally) for level, tally in audit.levels.items()]
    yield from _savings("By level", levels, None)
    yield from _savings("By format", ranked(audit.formats), most)
    yield from _savings("By project", ranked(audit.projects), most)
    yield from _savings("By agent", ranked(audit.agents) if len(audit.agents) > 1 else [], most)
    yield from _costs("Left alone, because", audit.left_alone, audit.total, most)
    yield from _costs("Supported, with little or nothing to fold", audit.supported, audit.total, most)
    yield from _costs("Costly and not yet covered", audit.uncovered, audit.total, most)
    yield from _changes(audit.changes, most)
    yield from problems(transcripts, everything)
    yield ""
    yield f"Sizes are exact characters. Tokens are an estimate, at {CHARACTERS_PER_TOKEN} characters each."
    yield "Nothing was changed or stored. `fonn install` turns fonn on."


def problems(transcripts: Transcripts, everything: bool) -> Iterator[str]:
    if transcripts.unreadable_rows:
        yield ""
        yield heading(f"Could not read {transcripts.unreadable_rows:,} of {counted(transcripts.rows, 'row')}")
    elif transcripts.problems:
        yield ""
        yield heading(f"Could not read {counted(len(transcripts.problems), 'file')}")
    shown = transcripts.problems[: None if everything else _MOST_ROWS]
    for problem in shown:
        yield printable(str(problem))
    yield from rest(len(transcripts.problems) - len(shown), _HINT)


def _headline(audit: Audit, transcripts: Transcripts) -> Iterator[str]:
    total = audit.total
    saved, read = total.saved_characters, total.read_characters
    yield (
        f"Replayed {counted(total.calls, 'shell call')} from {counted(len(transcripts.sizes), 'transcript')}. "
        f"The models read {read:,} characters of their output."
    )
    yield heading(
        f"At the {audit.level} level fonn would {'save' if saved >= 0 else 'add'} {abs(saved):,} characters "
        f"({share(abs(saved), read)}), an estimated {estimated_tokens(abs(saved)):,} tokens."
    )
    if total.longer_calls:
        yield (
            f"That counts {total.added_characters:,} characters more in {counted(total.longer_calls, 'call')}, "
            "where fonn delivers the facts and the agent only showed a preview."
        )
    if audit.compact_reads.changed_calls:
        yield _compact_reads(audit.compact_reads, read)
    for reason, tally in ranked(audit.uncounted):
        change = f"{abs(tally.saved_characters):,} characters {'saved' if tally.saved_characters >= 0 else 'added'}"
        yield f"Not counted: {change} in {counted(tally.calls, 'call')} where {reason}."


def _pipes(pipes: PipedRuns) -> Iterator[str]:
    if not pipes.calls:
        return
    yield ""
    yield heading(
        f"{counted(pipes.calls, 'call')} piped a test, build or check. {pipes.failing_calls:,} showed a failure."
    )
    if pipes.failing_calls:
        yield (
            f"Of those, {pipes.failing_calls_that_exited_0:,} exited 0, "
            f"and fonn would have watched {pipes.failing_calls_watched:,} to add a note."
        )
        yield (
            f"{counted(pipes.reruns, 'rerun')} followed with no edit in between, "
            f"and the models read {pipes.rerun_characters:,} characters of them."
        )


def _compact_reads(tally: Tally, read: int) -> str:
    size = abs(tally.saved_characters)
    change = f"save {size:,} characters more" if tally.saved_characters >= 0 else f"add {size:,} characters"
    calls = counted(tally.changed_calls, "call")
    return f'The setting reads = "compact" would {change} ({share(size, read)}), in {calls}.'


def _savings(title: str, tallies: Sequence[tuple[str, Tally]], most: int | None) -> list[str]:
    rows: list[Row] = []
    for name, tally in tallies:
        read, saved = tally.read_characters, tally.saved_characters
        rows.append([short_path(name), tally.calls, tally.changed_calls, read, saved, share(saved, read)])
    return table([title, "calls", "changed", "read", "saved", "share"], rows, most=most, hint=_HINT)


def _costs(title: str, tallies: Mapping[str, Tally], total: Tally, most: int | None) -> list[str]:
    rows: list[Row] = [
        [one_line(name, 64), tally.calls, tally.read_characters, share(tally.read_characters, total.read_characters)]
        for name, tally in ranked(tallies)
    ]
    return table([title, "calls", "read", "of all"], rows, most=most, hint=_HINT)


def _changes(changes: Sequence[Change], most: int | None) -> Iterator[str]:
    rows: list[Row] = []
    for change in changes:
        saved = f"({change.saved_characters:,})" if change.uncounted else change.saved_characters
        rows.append([change.id, change.read_characters, saved, change.format, one_line(change.command, 56)])
    yield from table(["Change", "read", "saved", "format", "command"], rows, left=(0, 3, 4), most=most, hint=_HINT)
    if changes:
        yield f"To see one, add --show {changes[0].id}"
