"""The reports of Valgrind's Memcheck, Helgrind and DRD: each paragraph that has a stack."""

from __future__ import annotations

import re
from collections.abc import Iterator

from fonn.adapters.grammar import Grammar
from fonn.adapters.marks import Lines, Marks
from fonn.adapters.native.stack_reports import Report, mark_reports
from fonn.adapters.native.stacks import StackFrame
from fonn.adapters.problem import ERROR, WARNING

_Paragraph = list[tuple[int, str]]
_ROW = Grammar(r"(?:\d++: )?==(?:[\d:.]++ )?(?P<process>\d++)==(?: (?P<text>.*))?")
# Frames, and the lines around a report.
_FRAMES = Grammar(
    r"(?:\d++: )?==(?:[\d:.]++ )?\d++=="
    r"(?: ++(?:at|by) 0x[0-9A-F]++: .*| Thread \d++:| ---(?:Thread-Announcement)?-++|"
    r" \d++ errors in context \d++ of \d++:)?"
)
_FRAME = re.compile(r" ++(?:at|by) 0x([0-9A-F]++): (\?\?\?|.*?)(?: \((?:in )?([^()]++)\))?(?<=[)?])").fullmatch
_LEAK = re.compile(r"([\d,]++ (?:\(.*\) )?bytes) in [\d,]++ blocks are (\w++ \w++) in loss record ").match
_SUBJECT = re.compile(
    r"(?<= is )[\d,]++ bytes \w++ .*|Address 0x\w++ is not stack'd|(?<=region at )address 0x\w++"
).search
_THREAD = re.compile(r"(Thread #\d++) (was created)$").match
_LEAD_IN = re.compile(r"(?:Thread \d++:|---(?:Thread-Announcement)?-++)?").fullmatch
_TOTAL = re.compile(r"ERROR SUMMARY: \d++ errors from (\d{1,9}) contexts").match
_DETAILS_OF_A_MESSAGE = r" at 0x[0-9A-Fa-f]++ by thread .*|(?<= overlap in )(\w++)\(0x.*"
# Valgrind loads shared libraries from here up. With their debugging information, only names tell the C library's.
_SHARED_LIBRARIES = 0x4000000
_C_LIBRARY = re.compile(
    r"__|_IO_|_dl_|_nl_|_itoa|(?:buffered_)?v?(?:f|sn?|as)?(?:printf|scanf)\b|pthread_|(?:str(?:n?dup|to[dfl])|f?puts|"
    r"f(?:open|close|read|write|gets|flush)|get(?:line|delim)|read|write|qsort(?:_r)?|msort_with_tmp|exit|abort|raise|"
    r"clone3?|(?:start|create)_thread|allocate_(?:dtv|stack)|new_do_write|outstring_func|dlopen\w*+)(?:[@.]|$)"
).match


def mark(marks: Marks, lines: Lines, words: frozenset[str]) -> None:
    mark_reports(marks, lines, reports_in(lines), _FRAMES, _ROW)
    # With `-s` a process gives its total twice.
    totals = {}
    for index, line in enumerate(lines):
        if "ERROR SUMMARY" in line and (row := _ROW(line)) and (total := _TOTAL(row["text"] or "")):
            totals[row["process"]] = (index, int(total[1]))
    for index, count in totals.values():
        if count:
            marks.total(index, count, ERROR, WARNING)


def reports_in(lines: Lines) -> list[Report]:
    return [report for process, rows in _paragraphs(lines) if (report := _report(rows, process))]


def _paragraphs(lines: Lines) -> Iterator[tuple[str, _Paragraph]]:
    """Each has the empty row that ends it. Helgrind has one under its rules and inside a race, too."""
    process = ""
    rows: _Paragraph = []
    for index, line in enumerate(lines):
        row = _ROW(line) if "==" in line else None
        text = (row["text"] or "") if row else ""
        if rows and (not row or row["process"] != process or _has_ended(rows, text)):
            yield process, rows
            rows = []
        if row:
            process = row["process"]
            rows.append((index, text))
    yield process, rows


def _has_ended(rows: _Paragraph, next_text: str) -> bool:
    is_under_a_rule = len(rows) == 2 and rows[0][1].startswith("---")
    return not rows[-1][1] and not is_under_a_rule and not next_text.startswith("This conflicts with ")


def _report(rows: _Paragraph, process: str) -> Report | None:
    frames = {index: frame for index, text in rows if (frame := _frame(index, text))}
    if not frames:
        return None
    top = min(frames)
    above = [(index, text) for index, text in rows if index < top and not text.startswith("Locks held: ")]
    heads = [(index, text) for index, text in above if text[:1].strip()][-1:] or above[:1]
    if not heads:
        return None
    head, text = heads[0]
    report = _opened(head, text, process)
    if all(_LEAD_IN(said) for index, said in above if index < head):
        report.start = rows[0][0]
    if " errors in context " in rows[0][1]:
        report.kind, report.remark = "", "listed again"
    elif text.startswith(" "):
        # It only describes a lock, or has lost its first line.
        report.kind = ""
    for index, text in rows[head - rows[0][0] + 1 :]:
        if index in frames:
            report.add_frame(frames[index])
        elif text:
            report.add_text(index, text)
            if not report.subject and (subject := _SUBJECT(text)):
                report.subject = subject[0]
    report.stop = rows[-1][0] + 1
    return report


def _opened(head: int, text: str, process: str) -> Report:
    if leak := _LEAK(text):
        report = Report(head, leak[2], process)
        report.subject = leak[1]
        # By default, Valgrind counts only these two kinds of leak as errors.
        if leak[2] not in ("definitely lost", "possibly lost"):
            report.kind = WARNING
    elif thread := _THREAD(text):
        report = Report(head, thread[2], process)
        report.kind, report.remark = "", thread[1]
    else:
        report = Report(head, re.sub(_DETAILS_OF_A_MESSAGE, r"\1", text.strip()), process)
    return report


def _frame(index: int, text: str) -> StackFrame | None:
    row = _FRAME(text)
    if not row:
        return None
    is_in_the_c_library = int(row[1], 16) >= _SHARED_LIBRARIES and bool(_C_LIBRARY(row[2]))
    frame = StackFrame(index, row[2], row[3] or "", is_in_the_c_library)
    if row[2] == "???":
        # Only its address tells it from others.
        frame.place = f"0x{row[1]}"
    return frame
