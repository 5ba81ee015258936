"""The output of a running command, shortened piece by piece.

Each piece is judged with what came before it, so that adapters know which section they are in. Line numbers count
from the start of the run, and each footer's original is the run up to there.
"""

from __future__ import annotations

import os

from fonn import errorlog, limits, paths
from fonn.settings import Settings
from fonn.store.record import ArchiveError, Record, to_bytes, to_text
from fonn.system import launcher, worker

# Past this, the next piece starts a new original, so that a long run costs time in proportion to its size.
MAX_CONTEXT = 1_000_000
_OPENING_BYTES = 8_192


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
        self._was_shortened = False

    def __len__(self) -> int:
        return len(self._data) - self._released

    def add(self, data: bytes) -> None:
        self._data += data

    def release(self, exit_code: int | None = None) -> bytes | bytearray:
        """What is held, shortened if that pays. With no exit code, the command is still running."""
        start, stop = self._first_whole_line(), len(self._data)
        if exit_code is None:
            stop = self._data.rfind(b"\n") + 1
        shorter = None
        if stop >= limits.MIN_LENGTH and stop - start > limits.MIN_SAVING:
            try:
                shorter, trouble = worker.apart(lambda: self._shortened(start, stop, exit_code))
            except Exception as error:  # Nothing may cost the command its output.
                trouble = str(error) or type(error).__name__
                errorlog.record("run", trouble)
            self.trouble = trouble or self.trouble
        unchanged = self.release_unchanged()
        if shorter is None:
            return unchanged
        self._was_shortened = True
        return shorter

    def release_unchanged(self) -> bytearray:
        """A long piece is handed over and not copied, because there may be no memory left for a copy."""
        if len(self._data) > MAX_CONTEXT:
            piece = self._data
            # An unfinished line leaves its last byte, as a sign that the next piece starts inside it.
            self._data = piece[-1:].strip(b"\n")
            del piece[: self._released]
        else:
            piece = self._data[self._released :]
        self._released = len(self._data)
        return piece

    def _first_whole_line(self) -> int:
        if not self._released:
            return 0
        newline = self._data.find(b"\n", self._released - 1)
        return newline + 1 if newline >= 0 else len(self._data)

    def _shortened(self, start: int, stop: int, exit_code: int | None) -> tuple[bytes | None, str]:
        """All that is held, with the lines from `start` to `stop` shortened, and any trouble on the way."""
        from fonn.adapters.shared.data import opens_a_document
        from fonn.engine import left_alone
        from fonn.engine.filtering import filtered
        from fonn.engine.observation import Observation

        if exit_code is None and opens_a_document(to_text(bytes(self._data[:_OPENING_BYTES]))):
            return None, ""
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
        if decision.proposed is None:
            # A run counts once, at its end.
            if exit_code is not None and not self._was_shortened:
                left_alone.count(decision, self.settings, min(len(observation.text), self.shows))
            return None, decision.trouble
        piece = decision.body_from(self._data.count(b"\n", 0, start)) + decision.footer
        if len(piece) > size - limits.MIN_SAVING:
            return None, ""
        records[0].proposed = piece
        _store(records[0], self.settings)
        if decision.replacement is None:
            return None, ""
        # The two ends are parts of lines: one that was begun in the last piece, and one that is not finished.
        return b"".join([self._data[self._released : start], to_bytes(piece), self._data[stop:]]), ""


def _store(record: Record, settings: Settings) -> None:
    from fonn.engine import archiving
    from fonn.store import spool

    try:
        archiving.save(record, settings)
    except ArchiveError:
        if not os.access(paths.spool_dir(), os.W_OK):
            raise
        spool.save(paths.spool_dir(), record)
