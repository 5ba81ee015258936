"""Where a run begins and ends by its own words, beside a view of unknown length."""

from __future__ import annotations

import re

from fonn.adapters.marks import Lines
from fonn.adapters.registry import Formats
from fonn.adapters.shared.rows import is_blank
from fonn.adapters.shared.trouble import mentions_trouble
from fonn.shell.sources import Source

# How the lines start with which runners, builds and checkers close a run.
_TOTALS = re.compile(
    r"[= ✖]*+(?:\d++ (?:pass|fail|skipped|flaky|interrupted|did not run|error|problem|example|tests?, ))|"
    r"[= ]*+[Nn]o tests?\b|[= ]*+\d[\d/]*+ [a-z][^=]{2,300}? in \d++\.\d|"
    r" *+(?:Tests?|Test Suites|Test Files|Snapshots|Time|Duration|Start at):? ++\d|[#ℹ] (?:tests|pass|fail) \d|"
    r"Ran \d++ tests? |OK(?:$| \(|, but)|FAILED \(|test result: |(?:ok  |FAIL)\t|\d++% tests passed|"
    r"Found \d++ error|Success: no issues|All checks passed|(?:\[\w++\] )?BUILD (?:SUCCESS|FAIL)|(?:Passed|Failed)! "
)
# A tool shows which it is in its totals, or just above them.
_LINES_THAT_TELL_THE_TOOL = 30
# Totals may take a few lines, with a rule or a blank line among them.
_WIDEST_GAP_IN_TOTALS = 3
# Code can quote a tool only inside a string or a comment that spans lines. These open or close one.
_QUOTING = re.compile(r"""\"\"\"|'''|`[\s;,)]*$|/\*|\*/|"#|#"|\)";|<<[<~-]?['"]?[A-Z]|^\s*(?:[A-Z_]+|["'])[;,)]*$""")
_CODE_FRAME = re.compile(r"[ >]*\d+ ?[|▕│]")
_DID_NOT_START = re.compile(r"(?i)not found|no such|no module|not recognized|usage:|denied|missing")
_PASSES_ON_THE_STATUS = re.compile(r"make\S*: \*\*\* .* Error \d| ?ELIFECYCLE |error: test failed, to rerun ")
_DIED = re.compile(r"(?:Killed|Terminated|Aborted|Segmentation fault|(?:PHP )?Fatal (?:Python )?error|FATAL ERROR)\b")
_NO_RUN = range(0)


class WholeRuns:
    def __init__(self, lines: Lines, formats: Formats) -> None:
        self._lines = lines
        self._formats = formats

    def last_in(self, region: range, run: Source, after_code: bool) -> range:
        """The run that ends the region, after a view."""
        totals = self._totals(region)
        if run.may_be_skipped or not totals:
            return _NO_RUN
        last_totals = totals[-1]
        if banners := self._banners(run, region):
            # A run that leaves no line for the view is the view.
            has_room = any(not is_blank(self._lines[index]) for index in range(region.start, banners[-1]))
            # A failure may print a whole run, and then that one's totals and its own both follow the banner.
            is_quoted = len(banners) > 1 and len(totals) > 1 and totals[-2].start > banners[-1]
            start = banners[-1] + 1 if has_room and not is_quoted else region.stop
        elif after_code and len(totals) == 1:
            quoting = self._quoting_lines(region)
            start = self._first_cue(range(quoting[-1] + 1 if quoting else region.start, last_totals.stop))
        else:
            return _NO_RUN
        if start > last_totals.start or self._has_a_failed_start(range(last_totals.stop, region.stop)):
            return _NO_RUN
        return range(start, region.stop)

    def first_in(self, region: range, run: Source, before_code: bool) -> range:
        """The run that starts the region, before a view."""
        totals = self._totals(region)
        if run.may_be_skipped or run.may_be_unfinished or not totals:
            return _NO_RUN
        span = range(region.start, totals[0].stop)
        if any(_DIED.search(self._lines[index][:1000]) for index in span):
            return _NO_RUN
        banners = self._banners(run, span)
        if len(banners) == 1 and all(is_blank(self._lines[index]) for index in range(region.start, banners[0])):
            return span
        if before_code and len(totals) == 1 and not self._quoting_lines(span):
            return span
        return _NO_RUN

    def _totals(self, region: range) -> list[range]:
        """Each block of totals, in order."""
        blocks: list[range] = []
        for index in region:
            if not _TOTALS.match(self._lines[index]):
                continue
            if blocks and index - blocks[-1].stop <= _WIDEST_GAP_IN_TOTALS:
                blocks[-1] = range(blocks[-1].start, index + 1)
            else:
                blocks.append(range(index, index + 1))
        return blocks

    def _banners(self, run: Source, region: range) -> list[int]:
        if not run.banner:
            return []
        search = re.compile(run.banner).search
        return [index for index in region if search(self._lines[index][-200:].rstrip("\r"))]

    def _quoting_lines(self, region: range) -> list[int]:
        lines = self._lines
        return [
            index for index in region if _QUOTING.search(lines[index][-200:]) and not _CODE_FRAME.match(lines[index])
        ]

    def _first_cue(self, region: range) -> int:
        """The first line that has a cue of the tool whose totals end the region, or else the region's end."""
        lines = self._lines
        tools = self._formats.suggested_by([lines[index] for index in region[-_LINES_THAT_TELL_THE_TOOL:]])
        cues = [cue for tool in tools for cue in self._formats.cues.get(tool, ())]
        return next((index for index in region if any(cue in f"\n{lines[index]}\n" for cue in cues)), region.stop)

    def _has_a_failed_start(self, rest: range) -> bool:
        """Then the run that was found is in the view, and the real one is only this complaint.

        Only Maven goes on after its totals with errors of its own, under their levels.
        """
        lines = (self._lines[index][:1000] for index in rest)
        is_maven = self._lines[rest.start - 1].startswith("[INFO] BUILD ")
        return any(
            (mentions_trouble(line) or _DID_NOT_START.search(line)) and not _PASSES_ON_THE_STATUS.match(line)
            for line in lines
            if not (is_maven and line.startswith(("[INFO] ", "[WARNING] ", "[ERROR] ")))
        )
