"""go test: the rows of `-v`, repeated failures, library frames, and goroutines that are alike."""

from __future__ import annotations

from collections.abc import Iterator

from fonn.adapters.go import gotestsum_summary
from fonn.adapters.go.go_entries import ENTRY
from fonn.adapters.go.go_results import CRASH, Row, mark_package, read_row, take_in_results
from fonn.adapters.go.goroutines import mark_goroutines
from fonn.adapters.grammar import Grammar
from fonn.adapters.marks import Lines, Marks, Tier
from fonn.adapters.shared.failures import Failure, Role, mark_failures

CUES = ("\n=== RUN   ", "--- FAIL: ", "--- PASS: ", "\ngoroutine ", "\n=== FAIL: ", "\n=== SKIP: ", "\n=== Errors\n")

_PACKAGE = ("ok  \t", "FAIL\t")
# gotestsum prints a failing test's log in one piece, and then one of these.
_GOTESTSUM_TEST = Grammar(
    r"(?:PASS|FAIL|SKIP) (?:(\S+?)\.)?((?:Test|Example|Fuzz|Benchmark)\S*+)(?: \(re-run \d++\))? \(-?[\d.]++s\)"
)
_GOTESTSUM_PACKAGE = Grammar(r"(?:PASS|FAIL|EMPTY|[✓✖∅✅❌➖] ) [\w./@~-]++(?: \([^()]++\))*")
_ASKS_FOR_GOROUTINES = ("GOTRACEBACK=all", "GOTRACEBACK=system", "GOTRACEBACK=crash")


def mark(marks: Marks, lines: Lines, words: frozenset[str]) -> None:
    failures: list[Failure] = []
    start = 0
    for summary in gotestsum_summary.summaries(lines):
        counted = len(marks.problems)
        run = _Run(marks, lines, range(start, summary.start), is_gotestsum=True)
        failures += run.failures
        told = gotestsum_summary.Told(lines, run.span, run.rows, run.failures, marks.problems[counted:])
        failures += gotestsum_summary.mark_summary(marks, lines, summary, told)
        start = summary.stop
    failures += _Run(marks, lines, range(start, len(lines)), is_gotestsum=False).failures
    mark_failures(marks, lines, failures)
    _rank_later_entries(marks, lines, failures)
    if words.isdisjoint(_ASKS_FOR_GOROUTINES):
        mark_goroutines(marks, lines)


class _Run:
    """What was printed while the tests ran."""

    def __init__(self, marks: Marks, lines: Lines, span: range, *, is_gotestsum: bool) -> None:
        self.span = span
        self.rows: list[Row] = []
        self.failures: list[Failure] = []
        self._marks = marks
        self._lines = lines
        self._is_gotestsum = is_gotestsum
        self._open: list[Row] = []
        self._start = span.start
        self._parents: set[str] = set()
        entry_indent = ""
        for index in span:
            line = lines[index]
            # The later lines of a log entry are indented further than its first, and may quote another run.
            quoted = entry_indent and line.startswith(entry_indent + "    ")
            if not quoted:
                entry_indent = _entry_indent(line)
            if not quoted and line and (row := read_row(index, line)):
                self._open.append(row)
            else:
                self._read_other(index, line)
        self._close(span.stop, "" if is_gotestsum else None)

    def _read_other(self, index: int, line: str) -> None:
        if line.startswith(_PACKAGE):
            self._marks.rank(Tier.SUMMARY if line[0] == "F" else Tier.REST, (index,))
            self._close(index, line.split("\t")[1].partition(" ")[0])
        elif line.startswith(("PASS ", "FAIL ", "SKIP ")) and (test := _GOTESTSUM_TEST(line)):
            self._is_gotestsum = True
            failures = self._close(index, test[1] or "")
            if line.startswith("FAIL "):
                self._parents.add(test[2].rpartition("/")[0])
                self._marks.quote(index, test[2])
                if failures and failures[-1].title == test[2]:
                    take_in_results(self._lines, failures[-1], index + 1)
        elif self._is_gotestsum and _GOTESTSUM_PACKAGE(line):
            self._close(index, "")
            if line.startswith(("FAIL", "✖", "❌")):
                self._marks.rank(Tier.REST, (index,))
        elif self._open and self._open[-1].stop == index and line not in ("PASS", "FAIL"):
            self._open[-1].stop += 1
        if line.startswith(CRASH):
            self._marks.rank(Tier.MESSAGE, (index,))

    def _close(self, stop: int, package: str | None) -> list[Failure]:
        failures = mark_package(self._marks, self._lines, range(self._start, stop), self._open, package, self._parents)
        self.failures += failures
        self.rows += self._open
        self._open, self._start = [], stop + 1
        return failures


def _entry_indent(line: str) -> str:
    if line.startswith("    ") and ".go:" in line and (entry := ENTRY(line)):
        return entry[1]
    return ""


def _openings(failure: Failure) -> Iterator[range]:
    """The first lines of each log entry's message."""
    for part in failure.parts:
        if part.role is Role.MESSAGE:
            yield range(part.start, min(part.stop, part.start + 3))


def _rank_later_entries(marks: Marks, lines: Lines, failures: list[Failure]) -> None:
    """A Go test goes on after an error, so it may have many messages."""
    seen: set[tuple[str, ...]] = set()
    for failure in failures:
        for opening in _openings(failure):
            if (text := tuple(lines[opening.start : opening.stop])) not in seen:
                seen.add(text)
                marks.rank(Tier.MESSAGE, (failure.start, *opening))
