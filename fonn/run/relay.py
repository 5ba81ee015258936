"""The process that reads a command's output for `fonn run`.

It has a session of its own, so that whatever kills the command and `fonn run` leaves it to print what it holds.
"""

from __future__ import annotations

import os
import select
import signal
from contextlib import suppress

from fonn.run.pacing import Pacer
from fonn.system.streams import CHUNK

# More than any pipe holds: a daemon that never stops printing must not keep `fonn run` from ending.
_MAX_DRAINED_CHUNKS = 32

# The lines that `fonn run` sends, each with a number.
STARTED, SIGNALLED, ENDED = b"started", b"signalled", b"ended"
# The relay's only answer.
WRITE_FAILED = b"!"


class Relay:
    def __init__(self, pacer: Pacer, output: int, news: int) -> None:
        self.pacer = pacer
        self.output = output
        """The pipe that the command writes to."""
        self.news = news
        """A socket to `fonn run`, which waits until it is closed."""
        self.sources = [output, news]
        self.victim = 0

    def run(self) -> None:
        try:
            self._relay()
        except Exception:  # Such as no memory for the next read. Passing output through takes next to none.
            self.pacer.stop_holding()
            self._relay()

    def _relay(self) -> None:
        while self.sources:
            ready = select.select(self.sources, [], [], self.pacer.patience())[0]
            if self.output in ready:
                self._read()
            if self.news in ready:
                self._hear()
            self.pacer.show_if_due()
            if not self.pacer.is_read:
                # The command learns of it as it would have: by SIGPIPE.
                self._close(self.output)

    def _read(self) -> None:
        if data := os.read(self.output, CHUNK):
            self.pacer.take(data)
        else:
            self._close(self.output)

    def _hear(self) -> None:
        lines = os.read(self.news, CHUNK).splitlines()
        for word, number in map(bytes.split, lines):
            if word == STARTED:
                self.victim = int(number)
            elif word == SIGNALLED:
                self.pacer.stop_holding()
            else:
                self._finish(int(number))
        if not lines:
            # Only SIGKILL ends `fonn run` without a word, and it was meant for the command.
            if self.victim:
                with suppress(OSError):
                    os.kill(self.victim, signal.SIGKILL)
            self.pacer.stop_holding()
            self._close(self.news)

    def _finish(self, exit_code: int) -> None:
        try:
            for _ in range(_MAX_DRAINED_CHUNKS):
                if self.output not in self.sources or not select.select([self.output], [], [], 0)[0]:
                    break
                self._read()
        finally:
            self.pacer.finish(exit_code)
            if self.pacer.write_failed:
                with suppress(OSError):
                    os.write(self.news, WRITE_FAILED)
            self._close(self.news)

    def _close(self, source: int) -> None:
        if source in self.sources:
            self.sources.remove(source)
            os.close(source)
