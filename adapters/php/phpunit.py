"""PHPUnit, ParaTest: progress, passing rows, vendor frames, repeated failures.

It reads versions 9 to 12, plain and TestDox. The rows of `--debug` stay.
"""

from __future__ import annotations

import re

from fonn.adapters.grammar import Grammar
from fonn.adapters.marks import Lines, Marks, Tier
from fonn.adapters.php import phpunit_testdox
from fonn.adapters.php.phpunit_lists import BANNER, VERDICT, fold_triggers, mark_list, starts_list
from fonn.adapters.problem import FAILURE
from fonn.adapters.shared.rows import fold_rows
from fonn.adapters.shared.totals import COUNT, read_total

CUES = (" by Sebastian Bergmann", ", Assertions: ", " assertions)\n", ", Memory: ", "%)\n.", "Test::test")

_COUNTER = r" +\d+ / \d+ \( {0,2}\d+%\)"
_PROGRESS = Grammar(rf"[.FEWRSIDN]{{0,1000}}{_COUNTER}")
_PASSING = Grammar(rf"\.{{1,1000}}{_COUNTER}")
_COUNT = re.compile(r"(?:OK \(|Tests: )(\d{1,9})").search
_TIME = re.compile(r"Time: [^,]{1,30}, Memory: ").match


class _Run:
    """The stretches of one run that lie outside its lists of defects."""

    def __init__(self, start: int, has_banner: bool) -> None:
        self.start = start
        self.recognised = has_banner
        self.stretches: list[tuple[int, int]] = []

    def pause(self, stop: int, resume: int) -> None:
        self.stretches.append((self.start, stop))
        self.start = resume

    def finish(self, marks: Marks, lines: Lines, stop: int, has_totals: bool) -> None:
        self.pause(stop, stop)
        counted = _COUNT(" ".join(lines[stop : stop + 2])) if has_totals else None
        total = int(counted[1]) if counted else None
        for start, end in self.stretches:
            # Without totals, the letters in the rows are the only word of what went wrong and how far it got.
            rows, keep_last = (_PROGRESS, 0) if has_totals else (_PASSING, 1)
            fold_rows(marks, lines, start, end, rows, "progress rows", keep_last)
            if self.recognised or has_totals:
                phpunit_testdox.mark_report(marks, lines, start, end, total)


def mark(marks: Marks, lines: Lines, words: frozenset[str]) -> None:
    # `tail` may have left only the end of a "Triggered by" list.
    index = fold_triggers(marks, lines, 0, len(lines))
    run = _Run(index, has_banner=False)
    while index < len(lines):
        line = lines[index]
        following = index + 1
        if not line or line[0] == " ":
            pass
        elif line.startswith(("PHPUnit ", "ParaTest ")) and BANNER in line:
            run.finish(marks, lines, index, has_totals=False)
            run = _Run(following, has_banner=True)
        elif starts_list(lines, index):
            following = mark_list(marks, lines, index)
            run.pause(index, following)
            run.recognised = True
        elif VERDICT(line):
            run.finish(marks, lines, index, has_totals=True)
            if following < len(lines) and lines[following].startswith("Tests: "):
                following += 1
            marks.rank(Tier.SUMMARY, range(index, following))
            read_total(marks, lines, following - 1, rf", (?:Errors|Failures): {COUNT}", FAILURE)
            run = _Run(following, has_banner=False)
        elif _TIME(line):
            run.recognised = True
        index = following
    run.finish(marks, lines, len(lines), has_totals=False)
