"""The output of a running command, shortened piece by piece.

Each piece is judged with what came before it, so that adapters know which section they are in. Line numbers count
from the start of the run, and each footer's original is the run up to there.
"""

from __future__ import annotations

import os
import re

from fonn import limits, paths
from fonn.engine.observation import Observation
from fonn.settings import Settings
from fonn.store.record import ArchiveError, Record, to_bytes, to_text
from fonn.system import errorlog, launcher

# Past this, the next piece starts a new original, so that a long run costs time in proportion to its size.
MAX_CONTEXT = 1_000_000
# The pipeline knows JSON and markup only once they are complete.
_OPENS_A_DOCUMENT = rb'\s*(?:\{\s*"|\[\s*[\n{"]|<[?!]|<html|<svg)'


class HeldOutput:
    def __init__(self, command: str, settings: Settings, agent: str = "", session: str = "", shows: int = 0) -> None:
        self.command = command
        self.settings = settings
        self.agent = agent
        self.session = session
        self.shows = shows or limits.MAX_INPUT
        self.trouble = ""
        """Why a piece that could have been shortened was not."""
        self._data = bytearray()
        self._released = 0

    def __len__(self) -> int:
        return len(self._data) - self._released

    def add(self, data: bytes) -> None:
        self._data += data

    def release(self, exit_code: int | None = None) -> bytes:
        """What is held, shortened if that pays. With no exit code, the command is still running."""
        data = self._data
        start = (data.find(b"\n", self._released - 1) + 1 or len(data)) if self._released else 0
        stop = len(data) if exit_code is not None else data.rfind(b"\n") + 1
        try:
            shorter = self._shortened(start, stop, exit_code) if stop - start > limits.MIN_SAVING else None
        except Exception as error:  # Nothing may cost the command its output.
            errorlog.record("run", error)
            shorter, self.trouble = None, str(error)
        # The two ends are parts of lines: one that was begun in the last piece, and one that is not finished.
        ends = bytes(data[self._released : start]), bytes(data[stop:])
        unchanged = self.release_unchanged()
        return unchanged if shorter is None else shorter.join(ends)

    def release_unchanged(self) -> bytes:
        piece = bytes(self._data[self._released :])
        if len(self._data) > MAX_CONTEXT:
            # An unfinished line leaves its last byte, as a sign that the next piece starts inside it.
            self._data = self._data[-1:].strip(b"\n")
        self._released = len(self._data)
        return piece

    def _shortened(self, start: int, stop: int, exit_code: int | None) -> bytes | None:
        if stop < limits.MIN_LENGTH or (exit_code is None and re.match(_OPENS_A_DOCUMENT, self._data)):
            return None
        from fonn.engine.filtering import filtered

        size = len(to_text(bytes(self._data[start:stop])))
        observation = Observation(
            to_text(bytes(self._data[:stop])),
            command=self.command,
            exit_code=exit_code,
            agent=self.agent,
            session=self.session,
            folder=paths.working_folder(),
            native_size=min(size, self.shows),
        )
        records: list[Record] = []
        decision = filtered(observation, self.settings, launcher.show_command_on_path(), save=records.append)
        self.trouble = decision.trouble or self.trouble
        if decision.proposed is None:
            return None
        piece = decision.body_from(self._data.count(b"\n", 0, start)) + decision.footer
        if len(piece) > size - limits.MIN_SAVING:
            return None
        records[0].proposed = piece
        _store(records[0], self.settings)
        return None if decision.replacement is None else to_bytes(piece)


def _store(record: Record, settings: Settings) -> None:
    from fonn.engine import archiving
    from fonn.store import spool

    try:
        archiving.save(record, settings)
    except ArchiveError:
        if not os.access(paths.spool_dir(), os.W_OK):
            raise
        spool.save(paths.spool_dir(), record)
