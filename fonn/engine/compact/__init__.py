"""Searches, path lists and git's history in fewer characters, for `reads = "compact"`.

Each form has a function that rebuilds the original from it, and is used only if that gives every line back.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence

from fonn.adapters.marks import Lines
from fonn.engine import cleanup
from fonn.engine.compact import history, lock_files, paths, search
from fonn.engine.compact.form import Compacted, Shown
from fonn.shell.intent import Intent
from fonn.shell.sources import Source
from fonn.shell.traits import Asks, Prints


def compact(intent: Intent, text: str) -> Compacted | None:
    """The compact form of a read, if it has one."""
    asked = [source for source in intent.sources if source.prints not in (Prints.OWN_WORDS, Prints.REMARK)]
    if not asked:
        return None
    lines = cleanup.split_lines(text)
    kinds = {source.asks for source in asked}
    if kinds == {Asks.SEARCH}:
        return _search(asked, lines)
    if kinds == {Asks.PATHS}:
        return _if_lossless("paths grouped by folder", lines, paths.group(lines), paths.rebuild)
    if all(source.asks in (Asks.HISTORY, Asks.PATCH) or source.prints == Prints.LISTING for source in asked):
        return _from_git(intent, lines, has_history=Asks.HISTORY in kinds)
    return None


def _search(searches: Sequence[Source], lines: Lines) -> Compacted | None:
    numbering = {source.is_numbered for source in searches}
    if len(numbering) > 1 or not all(source.names_files for source in searches):
        return None
    numbered = numbering.pop()
    hits = search.hits_in(lines, numbered)
    shown = search.group(lines, hits)
    compacted = _if_lossless("hits grouped by file", lines, shown, lambda rows: search.rebuild(rows, numbered))
    if compacted:
        compacted.hits = hits
    return compacted


def _from_git(intent: Intent, lines: Lines, has_history: bool) -> Compacted | None:
    compacted = None
    if has_history:
        compacted = _if_lossless("commits without their padding", lines, history.unpad(lines), history.rebuild)
    markers = lock_files.markers(lines, intent.words)
    if markers:
        compacted = Compacted("lock files folded", compacted.shown if compacted else lines)
        compacted.markers = markers
    return compacted


def _if_lossless(form: str, lines: Lines, shown: Shown, rebuild: Callable[[Lines], list[str]]) -> Compacted | None:
    if shown == lines:
        return None
    as_read = "\n".join(line for line in shown if line is not None).split("\n")
    return Compacted(form, shown) if rebuild(as_read) == lines else None
