"""Where a run begins and ends by its own words, beside a view of unknown length."""

from __future__ import annotations

import re
from collections.abc import Sequence

from fonn.adapters import registry
from fonn.adapters.marks import Lines, Marks, Tier
from fonn.adapters.shared.rows import is_blank
from fonn.adapters.shared.trouble import mentions_trouble
from fonn.engine.parts.recognised import marked_spans
from fonn.shell.sources import Source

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
    def __init__(self, lines: Lines, format_marks: Sequence[Marks]) -> None:
        self._lines = lines
        self._format_marks = format_marks

    def last_in(self, region: range, run: Source, after_code: bool) -> range:
        """The run that ends the region, after a view."""
        totals = self._totals(region)
        if run.may_be_skipped or not totals:
            return _NO_RUN
        last_totals, marks = totals[-1]
        if banners := self._banners(run, region):
            # A run that leaves no line for the view is the view.
            has_room = any(not is_blank(self._lines[index]) for index in range(region.start, banners[-1]))
            start = banners[-1] + 1 if has_room else region.stop
        elif after_code and len(totals) == 1:
            quoting = self._quoting_lines(region)
            cues = self._cue_lines(marks, range(quoting[-1] + 1 if quoting else region.start, region.stop))
            start = cues[0] if cues else region.stop
        else:
            return _NO_RUN
        if start > last_totals.start or self._is_followed_by_a_failed_start(marks, region):
            return _NO_RUN
        return range(start, region.stop)

    def first_in(self, region: range, run: Source, before_code: bool) -> range:
        """The run that starts the region, before a view."""
        totals = self._totals(region)
        if run.may_be_skipped or run.may_be_unfinished or not totals:
            return _NO_RUN
        first_totals = totals[0][0]
        span = range(region.start, first_totals.stop)
        if any(_DIED.search(self._lines[index][:1000]) for index in span):
            return _NO_RUN
        banners = self._banners(run, span)
        if len(banners) == 1 and all(is_blank(self._lines[index]) for index in range(region.start, banners[0])):
            return span
        if before_code and len(totals) == 1 and not self._quoting_lines(span):
            return span
        return _NO_RUN

    def _totals(self, region: range) -> list[tuple[range, Marks]]:
        """Each block of lines that an adapter takes for its tool's totals, in order."""
        blocks: list[tuple[range, Marks]] = []
        for marks in self._format_marks:
            ranked = {line for tier, unit in marks.ranks if tier is Tier.SUMMARY for line in unit if line in region}
            for line in sorted(ranked):
                if blocks and blocks[-1][1] is marks and line - blocks[-1][0].stop <= _WIDEST_GAP_IN_TOTALS:
                    blocks[-1] = (range(blocks[-1][0].start, line + 1), marks)
                else:
                    blocks.append((range(line, line + 1), marks))
        return sorted(blocks, key=lambda block: block[0].start)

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

    def _cue_lines(self, marks: Marks, region: range) -> list[int]:
        """The lines by which the adapter knows its tool."""
        cues = registry.CUES.get(marks.adapter, ())
        first_marked = min(
            (span.start for span in marked_spans(marks) if span.stop > region.start), default=region.stop
        )
        candidates = range(max(first_marked, region.start), region.stop)
        return [index for index in candidates if any(cue in f"\n{self._lines[index]}\n" for cue in cues)]

    def _is_followed_by_a_failed_start(self, marks: Marks, region: range) -> bool:
        """Then the run that was found is in the view, and the real one is only this complaint."""
        marked_until = max(span.stop for span in marked_spans(marks) if span.start < region.stop)
        rest = (self._lines[index][:1000] for index in range(marked_until, region.stop))
        return any(
            (mentions_trouble(line) or _DID_NOT_START.search(line)) and not _PASSES_ON_THE_STATUS.match(line)
            for line in rest
        )
