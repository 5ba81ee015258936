"""How a check says no."""

from __future__ import annotations

from collections.abc import Sequence


class Refusal(Exception):
    """`lines` are those that must stay. With none, the whole fold is wrong."""

    def __init__(self, reason: str, lines: Sequence[int] = (), adapter: str = "") -> None:
        super().__init__(reason)
        self.reason = reason
        self.lines = lines
        self.adapter = adapter
