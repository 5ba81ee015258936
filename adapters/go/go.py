"""go build and go vet, and the modules that they download."""

from __future__ import annotations

import re
from collections.abc import Iterator

from fonn.adapters.marks import Lines, Marks
from fonn.adapters.shared.code_frames import has_bare_frame, is_caret_row
from fonn.adapters.shared.diagnostics import Diagnostic, mark_diagnostics
from fonn.adapters.shared.rows import fold_rows

# The column tells a diagnostic from a line of Go's logger.
_HEAD = re.compile(r"(?:vet: )?(\S{1,500}\.go:\d+:\d+): (\S.*)").match
_DOWNLOAD = re.compile(r"go: (?:downloading|extracting) \S+ v\d\S*$").match


def mark(marks: Marks, lines: Lines, words: frozenset[str]) -> None:
    fold_rows(marks, lines, 0, len(lines), _DOWNLOAD, "module downloads", keep_last=bool(_DOWNLOAD(lines[-1])))
    found = list(_diagnostics(lines))
    sources = {lines[one.start + 1] for one in found if has_bare_frame(lines, one.start + 1)}
    mark_diagnostics(
        marks, lines, found, lambda line: line[:1] == "\t" or line in sources or is_caret_row(line) or _HEAD(line)
    )


def _diagnostics(lines: Lines) -> Iterator[Diagnostic]:
    reach = 0
    for index, line in enumerate(lines):
        if index >= reach and ".go:" in line and (head := _HEAD(line)):
            one = Diagnostic(index, head[1], "error", head[2])
            stop = one.stop
            while stop < len(lines) and lines[stop].startswith("\t"):
                stop += 1
            # golangci-lint adds the source.
            if has_bare_frame(lines, one.stop) and not _HEAD(lines[one.stop]):
                one.stop += 2
            elif stop > one.stop:
                one.add_note(one.stop, stop, "\n".join(lines[one.stop : stop]))
            reach = one.stop
            yield one
