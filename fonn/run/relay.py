"""The process that reads a command's output for `fonn run`, and decides when to pass it on.

It has a session of its own, so that whatever kills the command and `fonn run` leaves it to print what it holds.
"""

from __future__ import annotations

import os
import select
import signal
import time
from contextlib import suppress

from fonn import limits
from fonn.run.held_output import HeldOutput

HOLD_SECONDS = 5.0
# A little text and then silence may be a question, or a hang.
QUIET_SECONDS = 1.0
_CHUNK = 1 << 16
# More than any pipe holds: a daemon that never stops printing must not keep `fonn run` from ending.
_MAX_DRAINED_CHUNKS = 32

# The lines that `fonn run` sends, each with a number.
STARTED, SIGNALLED, ENDED = b"started", b"signalled", b"ended"


class Relay:
    def __init__(self, held: HeldOutput, output: int, news: int) -> None:
        self.held = held
        self.output = output
        """The pipe that the command writes to."""
        self.news = news
        """A socket to `fonn run`, which waits until it is closed."""
        self.sources = [output, news]
        self.observing = held.settings.mode != "filter"
        self.holding = True
        self.victim = 0
        self.held_since = self.last_heard = 0.0

    def run(self) -> None:
        while self.sources:
            ready = select.select(self.sources, [], [], self._patience())[0]
            if self.output in ready:
                self._read()
            if self.news in ready:
                self._hear()
            if self._patience() == 0:
                self._write(self.held.release())

    def _patience(self) -> float | None:
        """The seconds until what is held must be shown."""
        if not self.held or self.observing:
            return None
        due = self.held_since + HOLD_SECONDS
        if len(self.held) < limits.MIN_LENGTH:
            due = min(due, self.last_heard + QUIET_SECONDS)
        return max(due - time.monotonic(), 0)

    def _read(self) -> None:
        data = os.read(self.output, _CHUNK)
        if not data:
            return self._close(self.output)
        if len(self.held) + len(data) > limits.MAX_INPUT:
            self._stop_holding()
        if self.holding:
            self.last_heard = time.monotonic()
            self.held_since = self.held_since if self.held else self.last_heard
            self.held.add(data)
        if self.observing or not self.holding:
            self._write(data)
        return None

    def _hear(self) -> None:
        lines = os.read(self.news, _CHUNK).splitlines()
        for word, number in map(bytes.split, lines):
            if word == STARTED:
                self.victim = int(number)
            elif word == SIGNALLED:
                self._stop_holding()
            else:
                self._finish(int(number))
        if not lines:
            # Only SIGKILL ends `fonn run` without a word, and it was meant for the command.
            if self.victim:
                with suppress(OSError):
                    os.kill(self.victim, signal.SIGKILL)
            self._stop_holding()
            self._close(self.news)

    def _finish(self, exit_code: int) -> None:
        for _ in range(_MAX_DRAINED_CHUNKS):
            if self.output not in self.sources or not select.select([self.output], [], [], 0)[0]:
                break
            self._read()
        piece = self.held.release(exit_code)
        if not self.observing:
            self._write(piece)
        if self.held.trouble and os.isatty(2):
            os.write(2, f"fonn: left unchanged: {self.held.trouble}\n".encode(errors="replace"))
        self.holding = False
        self._close(self.news)

    def _stop_holding(self) -> None:
        self.holding = False
        piece = self.held.release_unchanged()
        if not self.observing:
            self._write(piece)

    def _write(self, data: bytes) -> None:
        rest = memoryview(data)
        while rest:
            try:
                rest = rest[os.write(1, rest) :]
            except BlockingIOError:
                select.select([], [1], [])
            except OSError:
                # Nobody reads any more. The command learns of it as it would have: by SIGPIPE.
                return self._close(self.output)
        return None

    def _close(self, source: int) -> None:
        if source in self.sources:
            self.sources.remove(source)
            os.close(source)
