"""PHPStan's errors, whatever format they came in, as diagnostics whose places are line numbers under a file's name."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from fonn.adapters.grammar import Grammar
from fonn.adapters.marks import Lines, Marks, Tier
from fonn.adapters.problem import ERROR, Problem
from fonn.adapters.shared.diagnostics import Diagnostic, mark_diagnostics

_ROWS = Grammar(
    r"  :?-?\d++ ++\S.*",
    r"(?:/|[A-Z]:\\)[^:]{1,1500}:\d++:[A-Z].*",
    r" ++(?:🪪|💡|✏).*",
    # A long message wraps.
    free=r"  .*",
)
_ADVICE = ("https://phpstan.org/", "Because the type is coming from a PHPDoc", "You can fix 3rd party PHPDoc")
_AFTER_A_NAME = r"(?:is|has|does|should|will|can|cannot|expects|given|return|not|never|and|but|in|of|on|to|with)\b"
_GOES_ON = ("Run PHPStan with", "Post the following")


def is_link(cell: str) -> bool:
    """An editor's link, or in JetBrains' terminal the plain `at FILE:LINE`."""
    return cell.startswith("✏") or (cell.startswith("at ") and cell.rpartition(".php:")[2].isdigit())


class Error:
    """The cells of one error: its message, then any identifier, tip and editor link."""

    def __init__(self, number: str, start: int) -> None:
        self.number = number
        self.start = start
        self.cells: list[str] = []
        self.message_length = 0

    @property
    def stop(self) -> int:
        return self.start + len(self.cells)

    def add(self, cell: str, is_note: bool) -> None:
        if not is_note and self.message_length == len(self.cells):
            self.message_length += 1
        self.cells.append(cell)

    @property
    def kind(self) -> str:
        """Its identifier, or else the first plain words of its message."""
        identifier = next((cell for cell in self.cells if cell.startswith("🪪")), "")
        return identifier or " ".join([word for word in self.cells[0].split(" ", 12) if word.isalpha()][:4])

    @property
    def wording(self) -> tuple[str, ...]:
        """The cells up to the editor link, which only spells out the file and line again."""
        link = next((at for at, cell in enumerate(self.cells) if is_link(cell)), len(self.cells))
        is_only_link = not any(" " in cell for cell in self.cells[link + 1 :])
        return tuple(self.cells[:link] if is_only_link else self.cells)


class FileReport:
    """The errors of one file. `header` is a table's heading; `loose` rows have no line number."""

    def __init__(self, file: str, header: range) -> None:
        self.file = file
        self.header = header
        self.errors: list[Error] = []
        self.loose: list[int] = []


def mark_reports(marks: Marks, lines: Lines, reports: list[FileReport]) -> None:
    cells = (cell for report in reports for error in report.errors for cell in error.cells[: error.message_length])
    width = max(map(len, cells), default=0)
    for run in _runs(reports):
        found = [_diagnostic(report, error, width) for report in run for error in report.errors]
        mark_diagnostics(marks, lines, found, _ROWS)
    tips: dict[tuple[str, ...], range] = {}
    for report in reports:
        _rank_file(marks, lines, report)
        marks.problems += _loose_errors(lines, report)
        for error in report.errors:
            _fold_tips(marks, error, tips)


def _runs(reports: list[FileReport]) -> Iterator[list[FileReport]]:
    """Each run shows its own errors. So does a table whose heading was cut off, since a list needs its file."""
    run: dict[str, FileReport] = {}
    for report in reports:
        if not report.file:
            yield [report]
            continue
        if report.file in run:
            yield list(run.values())
            run = {}
        run[report.file] = report
    yield list(run.values())


def _diagnostic(report: FileReport, error: Error, width: int) -> Diagnostic:
    message = _unwrapped(error.cells[: error.message_length], width)
    one = Diagnostic(error.start, error.number, "error", message, error.kind)
    one.stop = error.stop
    one.dedup_key += error.wording[error.message_length :]
    one.headline = [*report.header, *range(error.start, error.start + error.message_length)]
    one.path = report.file.partition(" (in context")[0]
    if one.path != report.file and not report.header:
        # In the raw format, only its own row names the class that uses the trait.
        one.dedup_key.append(report.file)
    return one


def _unwrapped(cells: Sequence[str], width: int) -> str:
    """A table wraps at spaces, and cuts only a word that is wider than its column."""
    parts = list(cells[:1])
    for above, cell in pairwise(cells):
        fills_the_column = len(above) >= width and " " not in above
        starts_a_word = re.match(_AFTER_A_NAME, cell) or (above.endswith((")", ",")) and cell[:1].isalpha())
        parts.append(cell if fills_the_column and not starts_a_word else f" {cell}")
    return "".join(parts)


def _fold_tips(marks: Marks, error: Error, shown: dict[tuple[str, ...], range]) -> None:
    """Fold general advice that was given before, and a known identifier above it, which alone is too short."""
    cells = error.wording
    starts = [at for at in range(error.message_length, len(cells)) if cells[at].startswith(("🪪", "💡"))]
    has_advice = any(_is_advice(cell) for cell in cells[error.message_length :])
    for at, end in pairwise([*starts, len(cells)]):
        note, span = cells[at:end], range(error.start + at, error.start + end)
        first = shown.setdefault(note, span)
        if first is not span and has_advice and (note[0].startswith("🪪") or any(map(_is_advice, note))):
            marks.retold(span.start, span.stop, "repeated tip", first)


def _is_advice(cell: str) -> bool:
    """Other tips speak of the error at hand, and a marker could not say which of them it stands for."""
    return any(sign in cell for sign in _ADVICE)


def _rank_file(marks: Marks, lines: Lines, report: FileReport) -> None:
    """A long report never fits a budget, but its files say what to analyse again."""
    if report.file and report.file in lines[report.header.start]:
        marks.quote(report.header.start, report.file)
    else:
        marks.rank(Tier.NAME, report.header)
    for index in report.loose:
        marks.rank(Tier.MESSAGE, (*report.header, index))


def _loose_errors(lines: Lines, report: FileReport) -> Iterator[Problem]:
    """No number shows where one of them starts, but each is a sentence that starts a row."""
    cells = {index: cell for index in report.loose if (cell := lines[index].strip())}
    width = max(map(len, cells.values()), default=0)
    errors: list[list[int]] = []
    has_ended = True
    for index, cell in cells.items():
        if not errors or (has_ended and cell[0].isupper() and not cell.startswith(_GOES_ON)):
            errors.append([])
        errors[-1].append(index)
        has_ended = cell.endswith(".") or cell.startswith(("https://", "🪪"))
    for rows in errors:
        message = _unwrapped([cells[index] for index in rows], width)
        yield Problem(ERROR, range(rows[0], rows[-1] + 1), message, rows, file=report.file)
