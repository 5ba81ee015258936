"""Deciding when `fonn run` passes on what a command has printed."""

from __future__ import annotations

import os
import time

from fonn import limits
from fonn.run.held_output import HeldOutput
from fonn.system import streams

HOLD_SECONDS = 5.0
# A little text and then silence may be a question, or a hang.
QUIET_SECONDS = 1.0


class Pacer:
    def __init__(self, held: HeldOutput) -> None:
        self._held = held
        self._observing = held.settings.mode != "filter"
        self._holding = True
        self._held_since = self._last_heard = 0.0
        self.is_read = True
        """False once stdout takes no more."""
        self.write_failed = False
        """Whether that is for another reason than a reader who has seen enough."""

    def patience(self) -> float | None:
        """The seconds until what is held must be shown."""
        if not self._held or self._observing:
            return None
        due = self._held_since + HOLD_SECONDS
        if len(self._held) < limits.MIN_LENGTH:
            due = min(due, self._last_heard + QUIET_SECONDS)
        return max(due - time.monotonic(), 0)

    def take(self, data: bytes) -> None:
        if len(self._held) + len(data) > limits.MAX_INPUT:
            self.stop_holding()
        if self._holding:
            self._hold(data)
        if self._observing or not self._holding:
            self._write(data)

    def show_if_due(self) -> None:
        if self.patience() == 0:
            self._write(self._held.release())

    def finish(self, exit_code: int) -> None:
        """The command has ended. Whatever comes later is a daemon's, and passes through."""
        self._holding = False
        piece = self._held.release(exit_code)
        if not self._observing:
            self._write(piece)
        if self._held.trouble and os.isatty(streams.STDERR):
            streams.warn(f"left unchanged: {self._held.trouble}")

    def stop_holding(self) -> None:
        self._holding = False
        piece = self._held.release_unchanged()
        if not self._observing:
            self._write(piece)

    def _hold(self, data: bytes) -> None:
        self._last_heard = time.monotonic()
        if not self._held:
            self._held_since = self._last_heard
        try:
            self._held.add(data)
        except MemoryError:
            self.stop_holding()

    def _write(self, data: bytes | bytearray) -> None:
        if not self.is_read:
            return
        try:
            self.is_read = streams.write_all(data)
        except streams.OutputError as error:
            self.is_read, self.write_failed = False, True
            streams.warn(str(error))
