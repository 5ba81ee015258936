"""PHPStan's errors, whatever format they came in, as diagnostics whose places are line numbers under a file's name."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from itertools import groupby, pairwise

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
    """The errors of one file. `header` holds its name; `loose` rows have no line number."""

    def __init__(self, file: str, header: range) -> None:
        self.file = file
        self.header = header
        self.errors: list[Error] = []
        self.loose: list[int] = []


def mark_reports(marks: Marks, lines: Lines, reports: list[FileReport]) -> None:
    for run in _runs(reports):
        seen: set[tuple[str, ...]] = set()
        named = zip(run, _file_names(run), strict=True)
        found = [one for report, file_name in named for one in _diagnostics(report, file_name, seen)]
        mark_diagnostics(marks, lines, found, _ROWS)
    tips: dict[tuple[str, ...], range] = {}
    for report in reports:
        _rank_file(marks, lines, report)
        for error in report.errors:
            _fold_tips(marks, error, tips)


def _runs(reports: list[FileReport]) -> Iterator[list[FileReport]]:
    """In another run, the same line numbers may mean other errors. Nor can a table with no file be pointed at."""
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


def _diagnostics(report: FileReport, file_name: str, seen: set[tuple[str, ...]]) -> Iterator[Diagnostic]:
    """Errors on one source line stay or fold together, so that "no. 2" means the second that the reader sees."""
    errors_on_line = Counter(error.number for error in report.errors)
    for number, group in groupby(report.errors, lambda error: error.number):
        errors = list(group)
        # In the raw format, a file's first error is also its heading.
        all_stay = errors[0].start in report.header or any(error.wording not in seen for error in errors)
        for error in errors:
            one = Diagnostic(error.start, number, "error", " ".join(error.cells[: error.message_length]), error.kind)
            one.stop = error.stop
            one.dedup_key += error.wording[error.message_length :]
            one.headline = sorted({*report.header, *range(error.start, error.start + error.message_length)})
            one.path = report.file.partition(" (in context")[0]
            is_scattered = len(errors) < errors_on_line[number]
            if is_scattered or (all_stay and error.wording in seen):
                one.dedup_key.append(f"row {error.start}")
            else:
                seen.add(error.wording)
            yield one


def _file_names(reports: list[FileReport]) -> list[str]:
    """Each file's base name, or all of its heading where two share one."""
    names = [report.file.partition(" (in context")[0].replace("\\", "/").rpartition("/")[2] for report in reports]
    files: dict[str, set[str]] = {}
    for name, report in zip(names, reports, strict=True):
        files.setdefault(name, set()).add(report.file)
    return [name if len(files[name]) == 1 else report.file for name, report in zip(names, reports, strict=True)]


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
    if report.loose:
        message = "\n".join(lines[index].strip() for index in report.loose)
        span = range(report.loose[0], report.loose[-1] + 1)
        marks.problems.append(Problem(ERROR, span, message, report.loose, file=report.file))
