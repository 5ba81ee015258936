"""The reports of AddressSanitizer and its kin, in the runtimes of gcc and clang."""

from __future__ import annotations

import re

from fonn.adapters.grammar import Grammar
from fonn.adapters.marks import Lines, Marks
from fonn.adapters.native.stack_reports import Report, mark_reports
from fonn.adapters.native.stacks import StackFrame

# `ctest -V` puts the test's number before each line.
_MARGIN = r"(?:\d++:(?: |$))?"
_HEAD = rf"{_MARGIN}(?:==(?P<process>\d++)== ?)?(?:ERROR|WARNING): (?P<message>\w++(?<=Sanitizer): .+)"
_LEAK = rf"{_MARGIN}(?P<kind>(?:Direct|Indirect) leak) of (?P<size>\d++ byte\(s\)) in \d++ object\(s\) allocated from:"
# Go's programs log such a line too, and with no column.
_SOURCE = r"\S{1,500}?(?:(?<!\.go):\d++:\d++|\.(?:[ch](?:pp|xx)?|cc|hh|mm?):\d++)"
_UNDEFINED = rf"{_MARGIN}(?P<place>{_SOURCE}): (?P<error>runtime error: .+)"
_OPENING = Grammar(_HEAD, _LEAK, _UNDEFINED)
_FRAME = Grammar(rf"{_MARGIN} ++#\d++ (?P<rest>0x[0-9a-f]++ .*(?::\d++|\)|\.[a-zA-Z]{{1,3}})|\S.*\+0x[0-9a-f]++\).*)")
_FRAMES = Grammar(_FRAME, rf"{_MARGIN}=*+(?<=.)")
_ROWS = Grammar(
    _OPENING,
    _FRAMES,
    rf"{_MARGIN}(?:SUMMARY: \w++: .*|\w++ can not provide additional info\.)?(?<=.)",
    rf"{_MARGIN}(?:==\d++==)?(?:(?:HINT|Hint): |The signal is caused by | *+\(longjmp and C\+\+ exceptions ).*",
    rf"{_MARGIN}(?:(?:READ|WRITE) of size \d|(?:Address )?0x[0-9a-f]++(?: is located|: note:) ).*",
    rf"{_MARGIN}(?:(?:previously )?allocated|freed|Thread T\d++.* created) by .* here:",
    rf"{_MARGIN}  (?:(?:Previous )?(?:[Aa]tomic )?(?:[Rr]ead|[Ww]rite) of size \d|(?:Thread T|Mutex M)\d).*",
    rf"{_MARGIN}  (?:Location is |Cycle in lock order graph: |Hint: |As if synchronized via sleep:).*",
    rf"{_MARGIN}  (?:Uninitialized value was |This frame has \d|  \[\d++, \d++\) ').*",
)
_UNNUMBERED = re.compile(rf"{_MARGIN}(.*)", re.DOTALL).match
_DETAILS_OF_A_MESSAGE = r" (?:on (?:unknown )?(?:address )?0x|\(pid=\d|in thread T\d).*|: (?:memory ranges )?[\[(]0x.*"
_SUBJECT = re.compile(
    r"(?<= is located )\d++ bytes .*?(?= [\[(]0x| defined in |$)|(?<=^  Location is ).*?(?= at 0x|\.?$)|"
    r"'[^']++'(?: \(line \d++\))?(?= <== Memory access at offset \d++ (?:partially )?(?:overflows|is inside))"
).search
_ACCESS = re.compile(r"(?:READ|WRITE) of size \d++").match
_APPENDIX = re.compile(r"Shadow byte|(?:  |=>)0x[0-9a-f]++:|  [A-Z][\w ]++: ++[0-9a-f]{2}\b|==\d++==ABORTING$").match
_END_OF_A_FRAME = r"(?: \(BuildId: [0-9a-f]++\))?$"
# Without debugging information, nothing but its name shows that the runtime was linked in for this function.
_INTERCEPTED = re.compile(
    r"(?:[mc]|re)alloc$|free$|operator (?:new|delete)|mem(?:cpy|move|set|cmp)$|str(?:n?(?:cpy|cat|cmp|dup|len))$|"
    r"pthread_|v?(?:f|sn?)?printf(?:_common|$)"
).match
_MOST_LINES_WITHOUT_A_FRAME = 40


def mark(marks: Marks, lines: Lines, words: frozenset[str]) -> None:
    mark_reports(marks, lines, reports_in(lines), _FRAMES, _ROWS)


def without_details(message: str) -> str:
    """A report's first line, less its addresses, registers and process id."""
    return re.sub(_DETAILS_OF_A_MESSAGE, "", message)


def reports_in(lines: Lines) -> list[Report]:
    heads = {
        index: head
        for index, line in enumerate(lines)
        if ("Sanitizer: " in line or " leak of " in line or "runtime error: " in line) and (head := _OPENING(line))
    }
    reports = []
    process = ""
    for (index, head), limit in zip(heads.items(), [*list(heads)[1:], len(lines)], strict=False):
        process = head["process"] or process
        if head["kind"]:
            report = Report(index, head["kind"], process)
            report.subject = head["size"]
        elif head["error"]:
            report = Report(index, head["error"], process)
            report.own_place = head["place"]
        elif head["message"].endswith("detected memory leaks"):
            continue
        else:
            process = head["process"] or head["message"].rpartition("(pid=")[2]
            report = Report(index, without_details(head["message"]), process)
            report.subject = "".join(re.findall(r"unknown address 0x\w++", head["message"])[:1])
        if head["message"]:
            _read_to_the_summary(report, lines, limit)
        else:
            _read_one_stack(report, lines, limit)
        reports.append(report)
    return reports


def _read_to_the_summary(report: Report, lines: Lines, limit: int) -> None:
    """With no summary, as after `head`, it ends at its last frame."""
    waiting: list[tuple[int, str]] = []
    for index in range(report.head + 1, limit):
        text, frame = unnumbered(lines[index]), _frame_at(lines, index)
        if not frame and text:
            waiting.append((index, text))
        if frame or text.startswith("SUMMARY: "):
            for line, said in waiting:
                report.add_text(line, said)
                if not report.subject and (subject := _SUBJECT(said)):
                    report.subject = subject[0]
                if line == report.head + 1 and (access := _ACCESS(said)):
                    report.told[line] = access[0]
            waiting.clear()
        if frame:
            report.add_frame(frame)
        elif text.startswith("SUMMARY: ") or len(waiting) > _MOST_LINES_WITHOUT_A_FRAME:
            break
    _take_in_rules(report, lines, limit)
    report.appendix_stop = report.stop
    while report.appendix_stop < limit and _APPENDIX(unnumbered(lines[report.appendix_stop])):
        report.appendix_stop += 1


def _take_in_rules(report: Report, lines: Lines, limit: int) -> None:
    """ThreadSanitizer has one of its own on either side of a report."""
    rule = "=" * 18
    if report.head and unnumbered(lines[report.head - 1]) == rule:
        report.start -= 1
        if report.stop < limit - 1 and unnumbered(lines[report.stop]) == rule:
            report.stop += 1


def _read_one_stack(report: Report, lines: Lines, limit: int) -> None:
    while report.stop < limit and (frame := _frame_at(lines, report.stop)):
        report.add_frame(frame)
    if report.stacks and report.stop < limit and not unnumbered(lines[report.stop]):
        report.stop += 1
    if report.own_place and report.stop < limit and unnumbered(lines[report.stop]).startswith("SUMMARY: Undefined"):
        report.add_text(report.stop, unnumbered(lines[report.stop]))


def unnumbered(line: str) -> str:
    text = _UNNUMBERED(line)
    return (text[1] if text else line).rstrip()


def _frame_at(lines: Lines, index: int) -> StackFrame | None:
    """`0x55 in f a.c:3:9`, `0x55 in f (bin+0x55)` or ThreadSanitizer's `f a.c:3 (bin+0x55)`."""
    row = _FRAME(lines[index])
    if not row:
        return None
    rest = re.sub(rf"^0x[0-9a-f]++ (?:in )?|{_END_OF_A_FRAME}", "", row["rest"])
    function, _, place = rest.rpartition(" ")
    if place.endswith(")"):
        name, _, source = function.removesuffix(" <null>").rpartition(" ")
        if source.rpartition(":")[2].isdigit():
            return StackFrame(index, name, source)
        function = function.removesuffix(" <null>").strip()
        return StackFrame(index, function, place.strip("()"), bool(_INTERCEPTED(function)))
    return StackFrame(index, function, place)
