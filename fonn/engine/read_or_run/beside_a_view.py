"""Finding a run in an output that also holds a view, which may itself show a run.

Each end of the run needs evidence. The best comes from the command: a line that it echoes, or how far a read can
reach. Failing that, it comes from the run: its banner and its totals. Without either, nothing changes.

This assumes that stdout and stderr arrive in the order of their writing. Only a saved log of the same tool can mislead
the banner and the totals: one with no banner after a run that died without a word, or one with no totals before a run
whose settings hide its banner. That log's routine rows may then fold.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import groupby

from fonn.adapters.marks import Lines
from fonn.adapters.registry import Formats
from fonn.engine.read_or_run.extents import Extents
from fonn.engine.read_or_run.whole_runs import WholeRuns
from fonn.shell.intent import Intent
from fonn.shell.sources import Source
from fonn.shell.traits import Prints

# The work for each source grows with the output, and no agent chains more than this.
_MOST_SOURCES = 60


def runs_in(intent: Intent, lines: Lines, original: Lines, formats: Formats) -> list[range]:
    if len(intent.sources) > _MOST_SOURCES:
        return []
    extents = Extents(intent, original)
    whole_runs = WholeRuns(lines, formats)
    runs: list[range] = []
    for sources, section in _sections(intent.sources, lines, extents):
        for before, started, after in _groups_of_runs(sources):
            span = _span_of(before, started, after, section, extents, whole_runs)
            if span and (not runs or runs[-1].stop <= span.start):
                runs.append(span)
    return runs


def _sections(sources: Sequence[Source], lines: Lines, extents: Extents) -> Iterator[tuple[Sequence[Source], range]]:
    """The output, split at the lines that the command echoes, with the sources that print each piece."""
    first_source = first_line = 0
    for position, line in _echoed_lines(sources, lines, extents):
        yield sources[first_source:position], range(first_line, line)
        first_source, first_line = position + 1, line + 1
    yield sources[first_source:], range(first_line, len(lines))


def _echoed_lines(sources: Sequence[Source], lines: Lines, extents: Extents) -> list[tuple[int, int]]:
    """Each echo and its line, if the output has that text exactly as often as the command is sure to echo it."""
    found: list[tuple[int, int]] = []
    for text in {source.text for source in sources if source.text}:
        echoes = [position for position, source in enumerate(sources) if source.text == text]
        # A file that has no last newline shares a line with the echo after it.
        places = [index for index, line in enumerate(lines) if line.rstrip("\r").endswith(text)]
        may_be_missing = extents.has_complaints or any(sources[position].may_be_skipped for position in echoes)
        if len(places) == len(echoes) and not may_be_missing:
            found += zip(echoes, places, strict=True)
    found.sort()
    places = [line for _, line in found]
    return found if places == sorted(set(places)) else []


def _groups_of_runs(sources: Sequence[Source]) -> Iterator[tuple[Sequence[Source], Sequence[Source], Sequence[Source]]]:
    """Each stretch of runs with no view among them, and the sources before and after it."""
    for is_view, group in groupby(range(len(sources)), lambda position: sources[position].prints == Prints.VIEW):
        positions = list(group)
        runs = [sources[position] for position in positions if sources[position].prints == Prints.RUN]
        if runs and not is_view:
            yield sources[: positions[0]], runs, sources[positions[-1] + 1 :]


def _span_of(
    before: Sequence[Source],
    started: Sequence[Source],
    after: Sequence[Source],
    section: range,
    extents: Extents,
    whole_runs: WholeRuns,
) -> range:
    start = extents.end_of(before, section)
    stop = extents.start_of(after, section)
    by_edges = range(0)
    if before and stop is not None and not extents.has_complaints:
        by_edges = whole_runs.last_in(range(section.start, stop), started[-1], _is_code(before))
    if after and start is not None and not by_edges:
        by_edges = whole_runs.first_in(range(start, section.stop), started[0], _is_code(after))
    if start is None or stop is None:
        return by_edges
    # A read may be shorter than its limit, and then the run's own edge lies further out.
    return max(range(start, stop), by_edges, key=len)


def _is_code(sources: Sequence[Source]) -> bool:
    return all(source.is_code for source in sources if source.prints in (Prints.VIEW, Prints.RUN))
