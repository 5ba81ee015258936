"""Finding transcripts and streaming their calls. What cannot be read is counted and named, never fatal."""

from __future__ import annotations

import codecs
import gzip
import io
import json
import os
import zlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, cast

import zstandard

from fonn import limits
from fonn.hosts.claude import folders
from fonn.hosts.claude.sessions import ClaudeTranscript
from fonn.hosts.codex.sessions import CodexTranscript
from fonn.hosts.shared.calls import Call
from fonn.nested import Json
from fonn.settings import Settings

_SUFFIXES = (".jsonl", ".jsonl.zst", ".jsonl.gz")
_UNPACKING_ERRORS = (EOFError, zlib.error, zstandard.ZstdError)


def default_folders() -> list[Path]:
    codex = Path(os.path.expanduser(os.environ.get("CODEX_HOME") or "~/.codex"))
    return [Path(folders.sessions_folder()), codex / "sessions", codex / "archived_sessions"]


@dataclass
class Problem:
    file: str
    line: int | None
    """The first line with this problem, or None if it is the file's."""
    problem: str
    rows: int = 0


@dataclass
class Transcripts:
    """A set of files. The counts fill as `calls` is consumed."""

    sizes: dict[Path, int] = field(default_factory=dict)
    rows: int = 0
    repeated_calls: int = 0
    problems: list[Problem] = field(default_factory=list)

    @property
    def unreadable_rows(self) -> int:
        return sum(problem.rows for problem in self.problems)

    def add(self, paths: Iterable[Path], since: float = 0) -> None:
        """Files are taken whatever their name. Folders are searched for the names that agents give transcripts."""
        seen: set[tuple[int, int]] = set()
        for path in paths:
            for file in sorted(self._files_under(path)) if os.path.isdir(path) else [path]:
                try:
                    status = file.stat()
                except OSError as error:
                    self._cannot_open(error)
                    continue
                if status.st_mtime >= since and (status.st_dev, status.st_ino) not in seen:
                    seen.add((status.st_dev, status.st_ino))
                    self.sizes[file] = status.st_size

    def calls(self, settings: Settings, advance: Callable[[int], None]) -> Iterator[Call]:
        """Each call once. `advance` is told how many more bytes have been read."""
        seen: set[bytes] = set()
        for path in self.sizes:
            for call in self._calls_of(path, settings, advance):
                if call.digest in seen:
                    self.repeated_calls += 1
                else:
                    seen.add(call.digest)
                    yield call

    def _files_under(self, folder: Path) -> Iterator[Path]:
        for parent, _, names in os.walk(folder, onerror=self._cannot_open):
            files = (Path(parent, name) for name in names if name.lower().endswith(_SUFFIXES))
            yield from filter(os.path.isfile, files)

    def _cannot_open(self, error: OSError) -> None:
        self.problems.append(Problem(str(error.filename), None, f"cannot be read: {error.strerror}"))

    def _calls_of(self, path: Path, settings: Settings, advance: Callable[[int], None]) -> Iterator[Call]:
        readers = (CodexTranscript(path, settings), ClaudeTranscript(path, settings))
        known = unknown = False
        for row in self._rows_of(path, advance):
            reader = next((reader for reader in readers if reader.knows(row)), None)
            known, unknown = known or reader is not None, unknown or reader is None
            yield from reader.calls_in(row) if reader else ()
        for reader in readers:
            yield from reader.unfinished()
        if unknown and not known:
            self.problems.append(Problem(str(path), None, "is not a transcript of Claude Code or Codex"))

    def _rows_of(self, path: Path, advance: Callable[[int], None]) -> Iterator[Json]:
        problems: dict[str, Problem] = {}
        position = 0
        try:
            with open(path, "rb") as file, _decoded(file) as text:
                for number, line in enumerate(_lines(text), 1):
                    if file.seekable():
                        advance(-position + (position := file.tell()))
                    if line is not None and not line.strip("\ufeff\x1a \t\r\n"):
                        continue
                    self.rows += 1
                    if isinstance(row := _row(line), str):
                        problems.setdefault(row, Problem(str(path), number, row)).rows += 1
                    else:
                        yield row
        except (OSError, UnicodeError, *_UNPACKING_ERRORS) as error:
            self.problems.append(Problem(str(path), None, f"cannot be read: {getattr(error, 'strerror', 0) or error}"))
        self.problems += problems.values()


def _decoded(file: io.BufferedReader) -> IO[str]:
    """A file's text, whether an agent compressed it or an editor saved it as UTF-16."""
    if file.peek(4).startswith(zstandard.FRAME_HEADER):
        unpacked: object = zstandard.ZstdDecompressor().stream_reader(file, read_across_frames=True)
        file = io.BufferedReader(cast(io.RawIOBase, unpacked))
    elif file.peek(2).startswith(b"\x1f\x8b"):
        file = io.BufferedReader(cast(io.RawIOBase, gzip.GzipFile(fileobj=file)))
    if file.peek(2).startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return io.TextIOWrapper(file, "utf-16", "replace")
    return io.TextIOWrapper(file, "utf-8", "surrogateescape")


def _lines(text: IO[str]) -> Iterator[str | None]:
    """None stands for a line that is too long to hold."""
    while line := text.readline(limits.MAX_PAYLOAD):
        too_long = False
        while len(line) == limits.MAX_PAYLOAD and not line.endswith("\n"):
            too_long, line = True, text.readline(limits.MAX_PAYLOAD)
        yield None if too_long else line


def _row(line: str | None) -> Json | str:
    """The row, or what is wrong with it."""
    if line is None:
        return f"{limits.OVER_THE_LIMIT} {limits.MAX_PAYLOAD:,} characters"
    try:
        row = json.loads(line.removeprefix("\ufeff"), strict=False)
    except (ValueError, RecursionError):
        row = None
    return row if isinstance(row, dict) else "not one JSON object on one line"
