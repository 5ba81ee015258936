"""The diagnostics of rustc and clippy, long or short."""

from __future__ import annotations

import re
from collections.abc import Iterator

from fonn.adapters.grammar import Grammar
from fonn.adapters.marks import Lines, Marks
from fonn.adapters.problem import ERROR
from fonn.adapters.shared import code_frames
from fonn.adapters.shared.diagnostics import Diagnostic, mark_diagnostics
from fonn.adapters.shared.totals import COUNT, read_total

_HEAD = Grammar(r"(error|warning)(?:\[(\w+)\])?: (.*)")
_SHORT = Grammar(r"(\S{1,500}\.rs:\d+:\d+): (error|warning)(?:\[(\w+)\])?: (.*)")
_ROWS = Grammar(_HEAD, _SHORT, code_frames.GUTTER_ROWS)
_VERDICTS = ("error: could not compile ", "error: aborting due to ")
# rustc says why a lint is on only the first time that it fires.
_LINT_LEVEL = re.compile(
    r"(?:= )?(?:note: (?:`#\[(?:warn|deny|forbid)\(|`-[WDF] |requested on the command line|the lint level is)"
    r"|help: to override `)"
).match


def mark(marks: Marks, lines: Lines, words: frozenset[str]) -> None:
    mark_diagnostics(marks, lines, list(_diagnostics(lines)), _ROWS)
    # Each target counts the errors that it shares with another, which cargo prints once.
    verdicts = [index for index, line in enumerate(lines) if line.startswith(_VERDICTS)]
    if len(verdicts) == 1:
        read_total(marks, lines, verdicts[0], rf"due to {COUNT} previous error", ERROR)


def _diagnostics(lines: Lines) -> Iterator[Diagnostic]:
    for index, line in enumerate(lines):
        if line.startswith(("error", "warning")) and (head := _HEAD(line)):
            if index + 1 < len(lines) and (arrow := code_frames.ARROW(lines[index + 1])):
                yield _with_body(lines, Diagnostic(index, arrow[1], head[1], head[3], head[2] or ""))
        elif ".rs:" in line and (short := _SHORT(line)):
            yield Diagnostic(index, short[1], short[2], short[4], short[3] or "")


def _with_body(lines: Lines, one: Diagnostic) -> Diagnostic:
    one.place_line = one.stop
    one.stop += 1
    frame, *notes = code_frames.read_body(lines, one)
    one.dedup_key += [one.code, *code_frames.said_in(lines, frame), *code_frames.other_places(lines, frame, one.place)]
    # "mismatched types" means little without the label under the source.
    labelled = [index for index in frame if "^" in lines[index] and code_frames.said_in(lines, range(index, index + 1))]
    one.headline += [one.place_line, *labelled[:1]]
    for index in labelled[:1]:
        one.explain(index, " ".join(code_frames.said_in(lines, range(index, index + 1))))
    for note in notes:
        if not _LINT_LEVEL(lines[note.start].lstrip()):
            one.dedup_key += code_frames.said_in(lines, note)
        if lines[note.start].lstrip().startswith("= note: expected "):
            for index in note[:2]:
                one.explain(index, lines[index])
        is_help = lines[note.start].startswith("help: ")
        if is_help and (edit := code_frames.edit_in(lines, note, one.place)):
            one.add_fix(note.start, note.stop, edit)
        elif not any(code_frames.ARROW(lines[index]) for index in note):
            # With no arrow to say where, the numbers in the gutter are all that tells the note's place.
            one.dedup_key += code_frames.other_places(lines, note, one.place)
        one.notes.append((note.start, note.stop, code_frames.text_of(lines, note)))
    return one
