"""A read in its compact form, or cut."""

from __future__ import annotations

from collections.abc import Sequence

from fonn.engine.render import Marker

Shown = Sequence[str | None]
"""Each line of the original as the model reads it. It may gain a heading before it; None is padding that is dropped."""


class Compacted:
    def __init__(self, form: str, shown: Shown) -> None:
        self.form = form
        """What was done, in the footer's words."""
        self.shown = shown
        self.markers: list[Marker] = []
        self.index: Sequence[str] = ()
        """Markers that come before the first line."""

    def body(self) -> str:
        rows: list[str | None] = [*self.index]
        position = 0
        for marker in self.markers:
            rows += [*self.shown[position : marker.start], marker.text]
            position = marker.stop
        rows += self.shown[position:]
        return "".join(f"{row}\n" for row in rows if row is not None)
