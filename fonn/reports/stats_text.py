"""`Stats` for a terminal."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from fonn.reports.grouping import short_path
from fonn.reports.layout import CHARACTERS_PER_TOKEN, counted, estimated_tokens, heading, share, table
from fonn.reports.stats import GROUPINGS, Notes, Savings, Stats, Totals
from fonn.reports.stats_left_alone import LEFT_ALONE_GROUPINGS, LeftAlone, in_words

_HINT = ": fonn stats --by "


def lines(stats: Stats, groupings: Sequence[str], most_rows: int | None, advice: str | None) -> Iterator[str]:
    """`advice` stands in for the savings, where nothing is archived."""
    if advice:
        yield advice
    else:
        yield from _savings(stats, [grouping for grouping in groupings if grouping in GROUPINGS], most_rows)
        yield from _notes(stats.notes, stats.observed_notes)
    if stats.left_alone.total.outputs:
        wanted = [grouping for grouping in groupings if grouping in LEFT_ALONE_GROUPINGS]
        yield from _left_alone(stats.left_alone, wanted, most_rows)
    if not advice:
        yield ""
        yield f"Characters are exact. Tokens are an estimate, at {CHARACTERS_PER_TOKEN} characters each."
        yield "A saving's share is of the archived outputs only. `fonn audit` gives the share of all shell output."


def _savings(stats: Stats, groupings: Sequence[str], most_rows: int | None) -> Iterator[str]:
    filtered, observed = stats.filtered.total, stats.observed.total
    if filtered.outputs:
        yield heading(f"Saved {_amount(filtered)}")
        yield from _sums(filtered)
        yield from _tables(stats.filtered, groupings, most_rows, real=True)
    elif observed.outputs:
        yield heading("Nothing has been saved yet: every output was only observed.")
    else:
        yield heading("Nothing has been saved yet: no output was shortened.")
    if observed.outputs:
        yield ""
        yield heading(f"Observe mode would have saved {_amount(observed)}")
        yield "The model read these originals, so this is no real saving. `fonn mode filter` makes it one."
        yield from _tables(stats.observed, groupings, most_rows, real=False)


def _notes(real: Notes, observed: Notes) -> Iterator[str]:
    if real.notes:
        yield ""
        yield heading(f"Added {_added(real)}")
        yield (
            f"After {real.fetched_notes:,} of them the whole output was fetched, {real.fetched_characters:,} "
            "characters in all. None of this is in the savings."
        )
    if observed.notes:
        yield ""
        yield heading(f"Observe mode would have added {_added(observed)}")


def _added(notes: Notes) -> str:
    size = notes.added_characters
    return f"{size:,} characters in {counted(notes.notes, 'note')}, an estimated {estimated_tokens(size):,} tokens"


def _left_alone(left_alone: LeftAlone, groupings: Sequence[str], most_rows: int | None) -> Iterator[str]:
    total = left_alone.total
    yield ""
    yield heading(f"Left alone: {total.characters:,} characters in {counted(total.outputs, 'long output')}")
    for grouping in groupings:
        titles = [f"By {grouping}", "outputs", "characters", "share"]
        if grouping == "program":
            titles.append("main reason")
        rows: list[list[str | int]] = []
        for name, cost in left_alone.by(grouping):
            figures: list[str | int] = [cost.outputs, cost.characters, share(cost.characters, total.characters)]
            rows.append([name, *figures, cost.main_reason] if grouping == "program" else [in_words(name), *figures])
        yield from table(titles, rows, left=(0, 4), most=most_rows, hint=_HINT + grouping)


def _amount(totals: Totals) -> str:
    saved = totals.saved_characters
    return (
        f"{saved:,} characters ({share(saved, totals.characters_without_fonn)}) on {counted(totals.outputs, 'output')}"
        f", an estimated {estimated_tokens(saved):,} tokens"
    )


def _sums(totals: Totals) -> Iterator[str]:
    width = len(f"{max(totals.characters_without_fonn, totals.characters_with_fonn, totals.fetched_characters):,}")
    yield f"    {totals.characters_without_fonn:{width},}  the agents would have shown"
    yield f"  - {totals.characters_with_fonn:{width},}  fonn delivered"
    yield f"  - {totals.fetched_characters:{width},}  fetched back with `fonn show`"
    if totals.longer_outputs:
        longer = counted(totals.longer_outputs, "output")
        yield f"In {longer} fonn delivered more than the agent's own preview. That counts against the saving."


def _tables(savings: Savings, groupings: Sequence[str], most_rows: int | None, real: bool) -> Iterator[str]:
    if real:
        titles = ["outputs", "without fonn", "with fonn", "fetched back", "saved", "share", "outputs fetched"]
    else:
        titles = ["outputs", "without fonn", "proposed", "would save", "share"]
    for grouping in groupings:
        rows = ([short_path(name), *_row(sums, real)] for name, sums in savings.by(grouping))
        yield from table([f"By {grouping}", *titles], rows, most=most_rows, hint=_HINT + grouping)
        if grouping == "format" and real and savings.total.fetched_outputs:
            yield "A format whose originals are often fetched hides too much: `fonn explain ID` shows what."


def _row(totals: Totals, real: bool) -> list[str | int]:
    sizes: list[str | int] = [totals.outputs, totals.characters_without_fonn, totals.characters_with_fonn]
    saved: list[str | int] = [totals.saved_characters, share(totals.saved_characters, totals.characters_without_fonn)]
    if not real:
        return sizes + saved
    rate = f"{totals.fetched_outputs:,} ({totals.fetched_outputs / totals.outputs:.0%})"
    return [*sizes, totals.fetched_characters, *saved, rate]
