"""go build and go vet, and the modules that they download."""

from __future__ import annotations

from collections.abc import Iterator

from fonn.adapters.grammar import Grammar
from fonn.adapters.marks import Lines, Marks
from fonn.adapters.shared.code_frames import BARE_ROWS, has_bare_frame
from fonn.adapters.shared.diagnostics import Diagnostic, mark_diagnostics
from fonn.adapters.shared.rows import fold_rows

CUES = (".go:", "\ngo: downloading ")

# The column tells a diagnostic from a line of Go's logger.
_HEAD = Grammar(r"(?:vet(?:\.exe)?: )?(\S{1,500}\.go:\d+:\d+): (\S.*)")
_ROWS = Grammar(_HEAD, BARE_ROWS)
_DOWNLOAD = Grammar(r"go: (?:downloading|extracting) \S++ v\d[\w.+-]*+")


def mark(marks: Marks, lines: Lines, words: frozenset[str]) -> None:
    # A download that ends the output may be the one that hangs.
    keep_last = 1 if _DOWNLOAD(lines[-1]) else 0
    fold_rows(marks, lines, 0, len(lines), _DOWNLOAD, "module downloads", keep_last)
    mark_diagnostics(marks, lines, list(_diagnostics(lines)), _ROWS)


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
