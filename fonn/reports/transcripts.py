"""Finding transcripts and streaming their calls. What cannot be read is counted and named, never fatal."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from fonn.hosts.claude import folders
from fonn.hosts.claude.sessions import ClaudeTranscript
from fonn.hosts.codex.sessions import CodexTranscript
from fonn.hosts.shared.calls import Call
from fonn.nested import Json
from fonn.reports import json_rows
from fonn.reports.grouping import short_path
from fonn.settings import Settings

_SUFFIXES = (".jsonl", ".jsonl.zst", ".jsonl.gz")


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

    def __str__(self) -> str:
        file = short_path(self.file, 200)
        if self.line is None:
            return f"{file} {self.problem}"
        later = f" (and {self.rows - 1:,} more)" if self.rows > 1 else ""
        return f"{file}, line {self.line}{later}: {self.problem}"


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
        readers = (CodexTranscript(settings), ClaudeTranscript(path, settings))
        known = unknown = False
        for row in self._rows_of(path, advance):
            reader = next((reader for reader in readers if reader.knows(row)), None)
            if reader is None:
                unknown = True
            else:
                known = True
                for call in reader.calls_in(row):
                    call.stretch = (str(path), reader.changes)
                    yield call
        for reader in readers:
            for call in reader.unfinished():
                call.stretch = (str(path), reader.changes)
                yield call
        if unknown and not known:
            self.problems.append(Problem(str(path), None, "is not a transcript of Claude Code or Codex"))

    def _rows_of(self, path: Path, advance: Callable[[int], None]) -> Iterator[Json]:
        problems: dict[str, Problem] = {}
        position = 0
        try:
            with open(path, "rb") as file:
                for number, row in json_rows.read(file):
                    if file.seekable():
                        advance(file.tell() - position)
                        position = file.tell()
                    self.rows += 1
                    if isinstance(row, str):
                        problems.setdefault(row, Problem(str(path), number, row)).rows += 1
                    else:
                        yield row
        except json_rows.ERRORS as error:
            cause = getattr(error, "strerror", None) or error
            self.problems.append(Problem(str(path), None, f"cannot be read: {cause}"))
        self.problems += problems.values()
