"""PHPStan's errors, whatever format they came in: which repeat an earlier one, and how a marker says so."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterator
from itertools import groupby, pairwise

from fonn.adapters.marks import Grammar, Lines, Marks, Tier

# Numbers and file names are dear in tokens, so a marker must replace this many times its own length.
_WORTHWHILE = 1.7
_ADVICE = ("https://phpstan.org/", "Because the type is coming from a PHPDoc", "You can fix 3rd party PHPDoc")
_MARKER_FRAME = len("[fonn: , lines 100-200]")


def is_link(cell: str) -> bool:
    """An editor's link, or in JetBrains' terminal the plain `at FILE:LINE`."""
    return cell.startswith("✏") or (cell.startswith("at ") and cell.rpartition(".php:")[2].isdigit())


class Error:
    """The cells of one error: its message, then any identifier, tip and editor link."""

    def __init__(self, number: str, start: int, column: int) -> None:
        self.number = number
        self.start = start
        self.column = column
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
    """The errors of one file. `header` holds its name; `loose` rows have no line number."""

    def __init__(self, file: str, header: range) -> None:
        self.file = file
        self.header = header
        self.errors: list[Error] = []
        self.loose: list[int] = []


class _Shown:
    """An error that stays, and what markers call it from inside and outside its file."""

    def __init__(self, error: Error, report: FileReport, file_name: str, place: str) -> None:
        self.error = error
        self.report = report
        self.file_name = file_name
        self.place = place

    def name_from(self, report: FileReport) -> str:
        return self.place if report is self.report else f"{self.file_name}:{self.place.lstrip(':')}"


def mark_reports(marks: Marks, lines: Lines, reports: list[FileReport]) -> None:
    shown: dict[tuple[str, ...], _Shown] = {}
    notes: dict[tuple[str, ...], int] = {}
    files: set[str] = set()
    for report, file_name in zip(reports, _file_names(reports), strict=True):
        if report.file and report.file in files:
            # Another run, in which the same line numbers may mean other errors.
            shown, files = {}, set()
        files.add(report.file)
        # With no file to name, these errors cannot be pointed at from another table.
        known = shown if file_name else {}
        repeats: list[tuple[Error, _Shown]] = []
        errors_on_line = Counter(error.number for error in report.errors)
        for same_line in _by_line(report):
            if same_line[0].start not in report.header and all(error.wording in known for error in same_line):
                repeats += [(error, known[error.wording]) for error in same_line]
                continue
            _fold_repeats(marks, lines, report, repeats)
            repeats = []
            for position, error in enumerate(same_line, 1):
                if error.wording not in known and len(same_line) == errors_on_line[error.number]:
                    place = error.number if len(same_line) == 1 else f"{error.number} (no. {position})"
                    known[error.wording] = _Shown(error, report, file_name, place)
                _fold_tips(marks, error, notes)
        _fold_repeats(marks, lines, report, repeats)
    _rank(marks, lines, reports)


def _by_line(report: FileReport) -> Iterator[list[Error]]:
    """Errors on one source line stay or fold together, so that "no. 2" means the second that the reader sees."""
    return (list(errors) for _, errors in groupby(report.errors, lambda error: error.number))


def _file_names(reports: list[FileReport]) -> list[str]:
    """Each file's base name, or all of its heading where two share one."""
    names = [report.file.partition(" (in context")[0].replace("\\", "/").rpartition("/")[2] for report in reports]
    files: dict[str, set[str]] = {}
    for name, report in zip(names, reports, strict=True):
        files.setdefault(name, set()).add(report.file)
    return [name if len(files[name]) == 1 else report.file for name, report in zip(names, reports, strict=True)]


def _fold_repeats(marks: Marks, lines: Lines, report: FileReport, repeats: list[tuple[Error, _Shown]]) -> None:
    if not repeats:
        return
    numbers: dict[_Shown, list[str]] = {}
    for error, first in repeats:
        numbers.setdefault(first, []).append(error.number)
    label = "; ".join(f"{','.join(these)} same as {first.name_from(report)}" for first, these in numbers.items())
    hidden = sum(len(line.strip()) for line in lines[repeats[0][0].start : repeats[-1][0].stop])
    if hidden > _WORTHWHILE * (len(label) + _MARKER_FRAME):
        cells = {cell for first in numbers for cell in first.error.wording}
        cells.update(cell for error, _ in repeats for cell in error.cells[len(error.wording) :])
        rows = _cells_among(cells, {error.column for error, _ in repeats})
        marks.context(repeats[0][0].start, repeats[-1][0].stop, label, rows, (first.error.start for first in numbers))


def _fold_tips(marks: Marks, error: Error, shown: dict[tuple[str, ...], int]) -> None:
    """Fold general advice that was given before, and a known identifier above it, which alone is too short."""
    cells = error.wording
    starts = [at for at in range(error.message_length, len(cells)) if cells[at].startswith(("🪪", "💡"))]
    has_advice = any(_is_advice(cell) for cell in cells[error.message_length :])
    for at, end in pairwise([*starts, len(cells)]):
        note, start = cells[at:end], error.start + at
        first = shown.setdefault(note, start)
        if first < start and has_advice and (note[0].startswith("🪪") or any(map(_is_advice, note))):
            marks.context(start, error.start + end, "repeated tip", _cells_among(note, {error.column}), (first,))


def _is_advice(cell: str) -> bool:
    """Other tips speak of the error at hand, and a marker could not say which of them it stands for."""
    return any(sign in cell for sign in _ADVICE)


def _cells_among(cells: Collection[str], columns: set[int]) -> Grammar:
    return lambda line: any(line[column:].rstrip() in cells for column in columns)


def _rank(marks: Marks, lines: Lines, reports: list[FileReport]) -> None:
    """A long report never fits. One error of each kind and the files to analyse again say more than its start does."""
    kinds: set[str] = set()
    messages: set[tuple[str, ...]] = set()
    for report in reports:
        if report.file and report.file in lines[report.header.start]:
            marks.quote(report.header.start, report.file)
        else:
            marks.rank(Tier.NAME, report.header)
        for index in report.loose:
            marks.rank(Tier.MESSAGE, (*report.header, index))
        for error in report.errors:
            message = tuple(error.cells[: error.message_length])
            if message not in messages:
                tier = Tier.LESSER_MESSAGE if error.kind in kinds else Tier.MESSAGE
                marks.rank(tier, (*report.header, *range(error.start, error.start + len(message))))
            messages.add(message)
            kinds.add(error.kind)
