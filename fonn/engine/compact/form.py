"""A read in its compact form."""

from __future__ import annotations

from collections.abc import Sequence

from fonn.engine.render import Marker

Shown = Sequence[str | None]
"""Each line of the original as the model reads it. It may gain a heading before it; None is padding that is dropped."""


class Hit:
    """A line of a search's output that names its file."""

    __slots__ = ("is_context", "path")

    def __init__(self, path: str, is_context: bool) -> None:
        self.path = path
        self.is_context = is_context


class Compacted:
    def __init__(self, form: str, shown: Shown) -> None:
        self.form = form
        """What was done, in the footer's words."""
        self.shown = shown
        self.markers: list[Marker] = []
        self.hits: Sequence[Hit | None] = ()
        """For a search, what each line is."""

    def body(self) -> str:
        rows: list[str | None] = []
        position = 0
        for marker in self.markers:
            rows += [*self.shown[position : marker.start], marker.text]
            position = marker.stop
        rows += self.shown[position:]
        return "".join(f"{row}\n" for row in rows if row is not None)
