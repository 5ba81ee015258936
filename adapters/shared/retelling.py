"""Build tools that print a compiler's diagnostics, and then the same ones again in their closing report."""

from __future__ import annotations

from collections.abc import Sequence

from fonn.adapters.grammar import Grammar
from fonn.adapters.marks import Lines, Marks
from fonn.adapters.shared.diagnostics import Diagnostic, mark_diagnostics


class Told(Diagnostic):
    """A diagnostic that may be told again."""

    pointer = ""
    """Its source and carets, where `place` alone does not tell it from another on the same line."""


def mark_diagnostics_once(marks: Marks, lines: Lines, found: Sequence[Told], rows: Grammar) -> None:
    """As `mark_diagnostics`, but a diagnostic that comes again at the same place leaves only a count."""
    _drop_common_folder(found)
    firsts: dict[tuple[str, ...], Diagnostic] = {}
    causes: dict[tuple[str, ...], Diagnostic] = {}
    for one in found:
        cause = causes.setdefault((one.severity, *one.dedup_key), one)
        if firsts.setdefault((one.place, one.pointer, one.severity, *one.dedup_key), one) is not one:
            marks.context(one.start, one.stop, f"retold {one.severity}s", rows, cause.headline, count=1)
            marks.claim(one.start, one.stop)
    mark_diagnostics(marks, lines, list(firsts.values()), rows)


def _drop_common_folder(found: Sequence[Diagnostic]) -> None:
    """These tools print whole paths. The first diagnostic always stays, so markers need not repeat its folder."""
    paths = [one.place for one in found if "/" in one.place or "\\" in one.place]
    if not paths:
        return
    folder, last = _parent(min(paths)), max(paths)
    while not last.startswith(folder):
        folder = _parent(folder[:-1])
    for one in found:
        one.place = one.place.removeprefix(folder)


def _parent(path: str) -> str:
    """The folder with its closing separator, of either kind."""
    return path[: max(path.rfind("/"), path.rfind("\\")) + 1]
