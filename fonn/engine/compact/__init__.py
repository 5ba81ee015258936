"""Reads in fewer characters: compact forms, for `reads = "compact"`, and outlines by which to cut an oversize read.

Each compact form has a function that rebuilds the original from it, and is used only if that gives every line back.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence

from fonn.adapters.marks import Lines
from fonn.engine import cleanup
from fonn.engine.compact import diff, history, lock_files, paths, search
from fonn.engine.compact.form import Compacted, Shown
from fonn.engine.compact.outline import Outline
from fonn.shell.intent import Intent
from fonn.shell.sources import Source
from fonn.shell.traits import Asks, Prints


def compact(intent: Intent, text: str) -> Compacted | None:
    """The compact form of a read, if it has one."""
    asked = _asked_for(intent)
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


def outline_of(intent: Intent, text: str, read: Sequence[range] | None = None) -> Outline | None:
    """The outline of a diff, or of a search of several files. Beside a run, `read` is the lines that are not its."""
    views = [source for source in _asked_for(intent) if source.prints == Prints.VIEW]
    # `fonn show` is the way to what was cut.
    if not views or any(source.name == "fonn" for source in views):
        return None
    if intent.read and all(source.asks == Asks.SEARCH and source.names_files for source in views):
        patterns = [source.pattern for source in views]
        return search.outline(cleanup.split_lines(text), all(source.is_numbered for source in views), patterns)
    if "@@" not in text and "diff --git" not in text:
        return None
    asks_for_a_diff = all(source.asks in (Asks.HISTORY, Asks.PATCH) for source in views)
    return diff.outline(cleanup.split_lines(text), intent.words, asks_for_a_diff, read)


def _asked_for(intent: Intent) -> list[Source]:
    return [source for source in intent.sources if source.prints not in (Prints.OWN_WORDS, Prints.REMARK)]


def _search(searches: Sequence[Source], lines: Lines) -> Compacted | None:
    numbering = {source.is_numbered for source in searches}
    if len(numbering) > 1 or not all(source.names_files for source in searches):
        return None
    numbered = numbering.pop()
    shown = search.group(lines, search.hits_in(lines, numbered))
    return _if_lossless("hits grouped by file", lines, shown, lambda rows: search.rebuild(rows, numbered))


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
