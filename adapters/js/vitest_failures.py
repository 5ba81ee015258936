"""The end of a Vitest run: failed suites, failed tests and unhandled errors, each closed by a rule."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import groupby

from fonn.adapters.grammar import Grammar
from fonn.adapters.js.js_failures import Report, short_labels, split_name
from fonn.adapters.js.js_frames import CALL
from fonn.adapters.marks import Lines, Marks, Twin
from fonn.adapters.problem import ERROR, FAILURE
from fonn.adapters.shared.failures import Failure
from fonn.adapters.shared.rebuilding import follows_from
from fonn.adapters.shared.rows import is_blank
from fonn.adapters.shared.worth import in_pieces

RULE = "⎯⎯"
_HEADER = " FAIL  "
_NUMBERED_RULE = Grammar(r"⎯++\[\d++/\d++\]⎯*+")
_FRAME = Grammar(rf" ❯ {CALL}")
_UNHANDLED = re.compile(r"⎯++ (?:Unhandled (?:Rejection|Error)|Uncaught Exception) ⎯").match
_ERROR = re.compile(r"[\w $]{1,60}: ").match
_MAX_TITLE_LINES = 20


class Detail:
    """One error, under the headers of all the tests that it failed. An unhandled error has a rule for a header."""

    def __init__(self, lines: Lines, start: int, stop: int) -> None:
        self.start = start
        self.stop = stop
        self.names: list[tuple[int, str]] = []
        self.body = start + 1
        for index in range(start, stop):
            if lines[index].startswith(_HEADER):
                self.names.append((index, lines[index][len(_HEADER) :].lstrip()))
                self.body = index + 1
            elif _ERROR(lines[index]):
                # What came since the last header is the rest of a title with newlines in it.
                self.body = index
                break
            elif not self.names or index - self.body > _MAX_TITLE_LINES or _FRAME(lines[index]):
                break


def find_details(lines: Lines, first: int, stop: int) -> Iterator[Detail]:
    start: int | None = None
    follows_rule = is_certain = False
    for index in range(first, stop):
        line = lines[index]
        if not line.startswith((RULE, _HEADER)):
            follows_rule = follows_rule and is_blank(line)
            continue
        if start is not None and _closes(lines, start, index):
            yield Detail(lines, start, index)
            start = None
        elif not is_certain and line.startswith(RULE):
            # In colour, Jest's rows look like these headers.
            start = None
        if start is None and (line.startswith(_HEADER) or _UNHANDLED(line)):
            start, is_certain = index, follows_rule or line.startswith(RULE)
        follows_rule = line.startswith(RULE)
    if start is not None and is_certain:
        yield Detail(lines, start, stop)


def _closes(lines: Lines, start: int, index: int) -> bool:
    if not lines[index].startswith(RULE):
        return False
    if lines[start].startswith(_HEADER):
        return bool(_NUMBERED_RULE(lines[index]))
    return not any(line.startswith("Serialized Error:") for line in lines[index + 1 : index + 2])


def mark_details(marks: Marks, lines: Lines, details: Sequence[Detail]) -> None:
    report = Report(marks, lines)
    labels = short_labels([detail.names[0][1] if detail.names else "" for detail in details], " > ")
    unhandled = 0
    failures = []
    for detail, label in zip(details, labels, strict=True):
        stop = detail.stop
        if not detail.names:
            unhandled += 1
            label = f"unhandled error {unhandled}"
            stop = _before_origin(report, lines, detail)
        failure = Failure(label, detail.start, detail.stop)
        failure.names = [(index, _rerunnable(name)) for index, name in detail.names]
        failure.is_shared = True
        failure.kind = FAILURE if any(" > " in name for _, name in detail.names) else ERROR
        if detail.names and detail.body == detail.start + 1:
            failure.prefix, failure.title = split_name(failure.names[0][1], " > ")
        report.add(failure, detail.body, stop, _FRAME)
        failures.append(failure)
    report.tell_later_errors()
    report.mark()
    for detail, failure in zip(details, failures, strict=True):
        if detail.body == detail.start + len(detail.names):
            _fold_headers(marks, lines, detail, failure.label)


def _fold_headers(marks: Marks, lines: Lines, detail: Detail, label: str) -> None:
    """Tests with one error share it under a header each. One header stays for each suite, and the rest are named."""
    for suite, group in groupby(detail.names, lambda named: split_name(named[1], " > ")[0]):
        runs: list[list[Twin]] = []
        for index, name in group:
            twin = _header_as_twin(index, name)
            can_be_named = twin.name and " | " not in twin.name
            if runs and can_be_named and follows_from(lines, twin, runs[-1][-1]):
                runs[-1].append(twin)
            else:
                runs.append([twin])
        for model, *twins in runs:
            if len(twins) > 1:
                for piece, text in in_pieces(twins, partial(_naming, label, suite.removesuffix(" > "))):
                    marks.like(label, model, piece, text)


def _naming(label: str, suite: str, twins: Sequence[Twin]) -> str:
    verb = "fails" if len(twins) == 1 else "fail"
    where = "" if suite in label else f"; in {suite}"
    return f"{len(twins)} more {verb} like {label}{where}: " + " | ".join(twin.name for twin in twins)


def _header_as_twin(index: int, name: str) -> Twin:
    twin = Twin(range(index, index + 1), "", frozenset())
    twin.name = split_name(name, " > ")[1]
    return twin


def _rerunnable(name: str) -> str:
    """A suite that failed as a whole is printed as `path [ path ]`."""
    return name.partition(" [ ")[0] if name.endswith(" ]") and " > " not in name else name


def _before_origin(report: Report, lines: Lines, detail: Detail) -> int:
    """Where the notes on an unhandled error's origin begin. They name a test, so only their fixed part folds."""
    stop = detail.stop
    for index in range(detail.body, detail.stop):
        if lines[index].startswith("This error originated in "):
            stop = min(stop, index)
            report.advice(index, index + 1)
        elif lines[index].startswith("- The error was thrown, while Vitest") and stop < index < detail.stop - 1:
            report.advice(index, index + 2)
    return stop
