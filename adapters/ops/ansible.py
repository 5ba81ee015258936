"""`ansible-playbook`: the rows of hosts on which a task changed nothing, and a failure that several hosts share."""

from __future__ import annotations

import re

from fonn.adapters.grammar import Grammar
from fonn.adapters.marks import Lines, Marks, Tier
from fonn.adapters.shared.rows import is_blank
from fonn.adapters.shared.steps import Steps

CUES = ("\nTASK [", "\nPLAY RECAP *")

_HOST = r"\[[^\]]++\]"
# A row with a result after it (`=> {`) is what `debug` or `-v` asked for.
_ITEM = r"(?: => \(item=(?:(?!\) ++=> ).)*\))?"
_TASK = Grammar(r"(?:TASK|RUNNING HANDLER) \[(?P<task>.*)\] \*++")
_OK = Grammar(rf"ok: {_HOST}{_ITEM}")
_SKIPPING = Grammar(rf"skipping: {_HOST}{_ITEM}")
_INCLUDED = Grammar(rf"included: \S++ for [\w.-]++(?>(?:, [\w.-]++)*){_ITEM}")
_PROGRESS = Grammar(_TASK, _OK, _SKIPPING, _INCLUDED)
_RECAP = Grammar(r"\S++ ++: ok=\d++ ++changed=\d++ ++unreachable=\d++ ++failed=\d++(?>(?: ++\w++=\d++)*)")
_FAILED = re.compile(r"(?:fatal|failed): \[([^\]]+)\]").match
_TIMING = re.compile(r'"(?:delta|start|end)": "[\d :.-]+"')
_SKIPPED_TASKS_LISTED = 10


def mark(marks: Marks, lines: Lines, words: frozenset[str]) -> None:
    steps = Steps(lines)
    skipped_tasks: set[int | None] = set()
    failed: dict[int, int | None] = {}
    recap = []
    for index, line in enumerate(lines):
        if _TASK(line):
            steps.add_heading(index, "unchanged tasks")
            skipped_tasks.add(index)
        elif _SKIPPING(line):
            steps.add(index, "skipping rows")
        elif _RECAP(line):
            recap.append(index)
        elif line.startswith("PLAY "):
            steps.heading = None
        elif not is_blank(line):
            skipped_tasks.discard(steps.heading)
            if _OK(line) or _INCLUDED(line):
                steps.add(index, "ok rows")
            else:
                steps.keep_heading()
            if _FAILED(line):
                failed[index] = steps.heading
    _name_skipped_tasks(steps, [index for index in skipped_tasks if index is not None])
    steps.keep_last(recap[-1] if recap else None)
    steps.fold(marks, _PROGRESS)
    _rank_recap(marks, lines, recap)
    _mark_failures(marks, lines, failed)


def _name_skipped_tasks(steps: Steps, headings: list[int]) -> None:
    """A task that ran on no host may be the very one that should have."""
    for index in headings:
        if len(headings) > _SKIPPED_TASKS_LISTED:
            steps.add(index, "skipped tasks")
        else:
            steps.keep(index)


def _rank_recap(marks: Marks, lines: Lines, recap: list[int]) -> None:
    for index in recap:
        is_well = " unreachable=0 " in lines[index] and " failed=0" in lines[index]
        marks.rank(Tier.WARNING if is_well and index != recap[-1] else Tier.SUMMARY, (index,))
        marks.padding(index, index + 1, gaps=True)


def _mark_failures(marks: Marks, lines: Lines, failed: dict[int, int | None]) -> None:
    """`failed` has each failing row with its task's heading. Rows that differ only in host and times are alike."""
    if not failed:
        return
    from fonn.adapters.shared.failures import Failure, mark_failures

    alike: dict[tuple[int | None, str], list[Failure]] = {}
    for index, heading in failed.items():
        host = lines[index].partition("[")[2].partition("]")[0]
        is_ignored = "...ignoring" in lines[index + 1 : index + 2]
        is_whole = not lines[index].rstrip().endswith(("{", "=>"))
        failure = Failure(host, index, index + 2 if is_ignored else index + 1, title=host if is_whole else "")
        if heading is not None:
            marks.rank(Tier.MESSAGE, (heading,))
            failure.label = f"{host} in {lines[heading].partition('[')[2].rpartition(']')[0]}"
        alike.setdefault((heading, _TIMING.sub("", lines[index]).replace(host, "", 1)), []).append(failure)
    for failures in alike.values():
        mark_failures(marks, lines, failures)
