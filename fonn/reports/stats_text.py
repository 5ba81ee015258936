"""`Stats` for a terminal."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from fonn.reports.grouping import short_path
from fonn.reports.layout import CHARACTERS_PER_TOKEN, counted, estimated_tokens, heading, share, table
from fonn.reports.stats import Savings, Stats, Totals


def lines(stats: Stats, groupings: Sequence[str], most_rows: int | None) -> Iterator[str]:
    filtered, observed = stats.filtered.total, stats.observed.total
    if filtered.outputs:
        yield heading(f"Saved {_amount(filtered)}")
        yield from _sums(filtered)
        yield from _tables(stats.filtered, groupings, most_rows, real=True)
    else:
        yield heading("Nothing has been saved yet: every output was only observed.")
    if observed.outputs:
        yield ""
        yield heading(f"Observe mode would have saved {_amount(observed)}")
        yield "The model read these originals, so this is no real saving. `fonn mode filter` makes it one."
        yield from _tables(stats.observed, groupings, most_rows, real=False)
    yield ""
    yield f"Characters are exact. Tokens are an estimate, at {CHARACTERS_PER_TOKEN} characters each."
    yield "Shares are of the archived outputs only: what fonn left alone is not recorded."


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
        groups = savings.by(grouping)
        shown = groups[:most_rows]
        yield from table([f"By {grouping}", *titles], ([short_path(name), *_row(sums, real)] for name, sums in shown))
        if len(shown) < len(groups):
            yield f"and {len(groups) - len(shown):,} more: fonn stats --by {grouping}"
        if grouping == "format" and real and savings.total.fetched_outputs:
            yield "A format whose originals are often fetched hides too much: `fonn explain ID` shows what."


def _row(totals: Totals, real: bool) -> list[str | int]:
    sizes: list[str | int] = [totals.outputs, totals.characters_without_fonn, totals.characters_with_fonn]
    saved: list[str | int] = [totals.saved_characters, share(totals.saved_characters, totals.characters_without_fonn)]
    if not real:
        return sizes + saved
    rate = f"{totals.fetched_outputs:,} ({totals.fetched_outputs / totals.outputs:.0%})"
    return [*sizes, totals.fetched_characters, *saved, rate]
